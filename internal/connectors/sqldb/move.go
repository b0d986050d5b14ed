package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// A move is an update that gives a parent another key. A foreign key without ON UPDATE CASCADE lets neither
// the parent nor its children go first, and each database has its own way round that.
type move struct {
	*layout
	update statement
	// from is the old key, as keyArgs gives it.
	from [][]any
	// families has the children in each table, with the new key as the request spells it.
	families []*family
}

// An escort is the statement of a step, with those that must surround it.
type escort struct {
	before []statement
	main   statement
	after  []statement
}

// escorts returns one for each step. Children that an escort leaves at the old key follow later.
func (tx *transaction) escorts(ctx context.Context, steps []*step) ([]escort, error) {
	escorts := make([]escort, len(steps))
	for i, st := range steps {
		m := tx.moveOf(st)
		if escorts[i].main = st.statement; len(m.families) == 0 {
			continue
		}
		var err error
		if escorts[i], err = tx.dialect.escort(ctx, tx.session, m); err != nil {
			return nil, err
		}
		for _, f := range m.families {
			if f.err != nil {
				return nil, refusalf("table %q: %v", f.name, f.err)
			}
		}
	}
	return escorts, nil
}

// moveOf returns a move without families unless the step changes the key of a row that has children.
func (tx *transaction) moveOf(st *step) move {
	if st.Op != connector.Update || st.newKey == "" || tx.opaque() {
		return move{}
	}
	m := move{layout: tx.layout, update: st.statement}
	m.from, _ = tx.keyArgs(st.Key) // The row has been found by it.
	for i, cl := range tx.children {
		if held := tx.held[i][st.Key]; len(held) > 0 && !cl.opaque() {
			m.families = append(m.families, &family{childLayout: cl, parentKey: tx.keyCells(st.change), held: held})
		}
	}
	return m
}

// escort puts off the foreign keys until the commit. The children go first, out of reach of ON UPDATE SET NULL.
func (*sqliteDialect) escort(_ context.Context, _ *session, m move) (escort, error) {
	e := escort{before: commands("PRAGMA defer_foreign_keys = ON"), main: m.update}
	for _, f := range m.families {
		e.before = append(e.before, f.follow()...)
	}
	return e, nil
}

// escort moves all in one statement, since PostgreSQL tests foreign keys at the end of each.
func (*postgresDialect) escort(_ context.Context, _ *session, m move) (escort, error) {
	p := &params{numbered: true, args: slices.Clone(m.update.args)}
	old := *m.layout
	old.key = aliased("p", m.key)
	var followers strings.Builder
	for i, f := range m.families {
		if !slices.EqualFunc(m.key, f.parent, func(a, b *column) bool { return a.Type == b.Type }) {
			continue // No foreign key joins such columns, and one may not be assignable to the other.
		}
		// The parent, read as p, still has its old key for all of the statement.
		key, held := f.pairing(old.key)
		fmt.Fprintf(&followers, ", syncline_%d AS (UPDATE %s AS c SET (%s) = ROW(%s) FROM syncline_moved AS m, %s AS p%s AND (%s) = (%s))",
			i, f.sql, columnList(f.parent), columnList(aliased("m", m.key)), m.sql, old.exactly(p, m.from), key, held)
	}
	return escort{main: p.query("WITH syncline_moved AS (" + m.update.sql + ")" + followers.String() + " TABLE syncline_moved")}, nil
}

// mysqlHolders finds the columns of a table whose foreign keys do not cascade updates.
const mysqlHolders = `
	SELECT k.column_name FROM information_schema.key_column_usage k
	JOIN information_schema.referential_constraints r ON r.constraint_name = k.constraint_name
	WHERE k.table_schema = ? AND k.table_name = ? AND r.constraint_schema = ? AND r.table_name = ? AND r.update_rule <> 'CASCADE'`

// escort takes the children out of the way while the parent moves, and puts them back, since InnoDB tests
// foreign keys row by row. Only that detour goes unchecked. The parent's move and the children's final one
// are checked, so they cascade to other tables or are refused for them, even ones that this user cannot see.
func (d *mysqlDialect) escort(ctx context.Context, s *session, m move) (escort, error) {
	var away, back []statement
	for _, f := range m.families {
		name, err := d.qualify(f.name)
		if err != nil {
			return escort{}, err
		}
		holders, err := s.names(ctx, mysqlHolders, name.schema, name.table, name.schema, name.table)
		if err != nil {
			return escort{}, err
		}
		if m.undoable() && slices.ContainsFunc(f.parent, func(c *column) bool { return slices.Contains(holders, c.Name) }) {
			home := f.pick(f.held[0], f.parent)
			away = append(away, f.follow()...)
			f.parentKey = home
			back = append(back, f.follow()...)
		}
	}
	return escort{before: d.unchecked(away), main: m.update, after: d.unchecked(back)}, nil
}

func (d *mysqlDialect) unchecked(statements []statement) []statement {
	if len(statements) == 0 {
		return nil
	}
	return slices.Concat(commands("SET foreign_key_checks = 0"), statements, commands("SET "+mysqlChecked))
}
