package sqldb

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
)

// takeChildren moves the values of the stand-ins from the request to ch.children.
// It refuses what it can before anything is written, for the sake of tables that cannot roll back.
func (ch *change) takeChildren(l *layout) error {
	if len(l.children) == 0 || ch.Op != connector.Create && ch.Op != connector.Update {
		return nil
	}
	if want := len(l.values) + len(l.children); len(ch.Values) != want {
		return fmt.Errorf("the request has %d values for %d columns", len(ch.Values), want)
	}
	for _, cl := range l.children {
		v := ch.Values[cl.child.slot]
		if err := cl.validate(v); err != nil {
			return fmt.Errorf("table %q: %w", cl.name, err)
		}
		ch.children = append(ch.children, v)
	}
	ch.Values = withoutChildren(ch.Values, each(l.children, func(cl *childLayout) *child { return cl.child }))
	return nil
}

func (cl *childLayout) validate(v connector.Value) error {
	if !v.IsAbsent() && v.Kind() != connector.KindRows {
		return refusal("it takes a list of rows")
	}
	if n := len(v.Rows()); n > cl.child.limit {
		return refusalf("%d children are more than the limit of %d", n, cl.child.limit)
	}
	mapped := *cl.layout
	mapped.values = cl.values[:len(cl.child.spec.Columns)]
	named := map[connector.Key]bool{}
	for _, row := range v.Rows() {
		if row.Key != "" && named[row.Key] {
			return refusalf("the child %q is named twice", row.Key)
		}
		named[row.Key] = true
		if _, _, err := mapped.assignments(newParams(cl.dialect), row.Values); err != nil {
			return err
		}
	}
	return nil
}

// testChildren gives a verdict to an update if the children that it states cannot replace those that are there.
func (tx *transaction) testChildren(st *step) {
	for i, v := range st.children {
		if v.IsAbsent() {
			continue
		}
		cl, held := tx.children[i], tx.held[i][st.Key]
		keys, err := cl.distinct(held)
		if len(held) > cl.child.limit {
			err = refusalf("the row has more than %d children in table %q", cl.child.limit, cl.name)
		}
		switch {
		case err != nil:
			st.verdict = connector.Receipt{Status: connector.Refused, Reason: err.Error()}
		case slices.ContainsFunc(v.Rows(), func(row connector.Row) bool { return row.Key != "" && !keys[row.Key] }):
			st.verdict = connector.Receipt{Status: connector.Stale, Reason: fmt.Sprintf("a child in table %q is gone", cl.name)}
		}
	}
}

// distinct returns the keys of siblings, and fails unless each has one to itself.
func (cl *childLayout) distinct(siblings []cells) (map[connector.Key]bool, error) {
	keys := make(map[connector.Key]bool, len(siblings))
	for _, row := range each(siblings, cl.childRow) {
		switch {
		case row.Key == "":
			return nil, refusalf("a child in table %q has no key", cl.name)
		case keys[row.Key]:
			return nil, refusalf("several children in table %q share the key %q", cl.name, row.Key)
		}
		keys[row.Key] = true
	}
	return keys, nil
}

// clearing returns the statements that delete the children of the rows to be deleted.
func (tx *transaction) clearing(steps []*step) ([]statement, error) {
	var statements []statement
	for i, cl := range slices.Backward(tx.children) {
		for _, st := range steps {
			if st.Op != connector.Delete {
				continue
			}
			for _, parent := range cl.spellings(tx.held[i][st.Key]) {
				deletion, err := cl.delete(cl.parent, parent)
				if err != nil {
					return nil, err
				}
				statements = append(statements, deletion)
			}
		}
	}
	return statements, nil
}

// spellings returns one of siblings for each way in which they spell their parent's key.
func (cl *childLayout) spellings(siblings []cells) []cells {
	var found []cells
	for _, row := range siblings {
		parent := cl.pick(row, cl.parent)
		if !slices.ContainsFunc(found, func(f cells) bool { return slices.EqualFunc(cl.pick(f, cl.parent), parent, connector.Value.Equal) }) {
			found = append(found, row)
		}
	}
	return found
}

// writeChildren follows the writes of the parents, which are now found under keys.
func (tx *transaction) writeChildren(ctx context.Context, steps []*step, keys []connector.Key) error {
	// A key is text, but a child is given the very values that its parent holds.
	keyed := *tx.layout
	keyed.selectRows = tx.selecting(slices.Concat(tx.key, tx.key))
	found, err := keyed.lookUp(keys, "").run(ctx, tx.session)
	if err != nil {
		return err
	}
	parents := groupByKey(found)

	var moves, edits []statement
	traces := make([][]trace, len(tx.children))
	for i, cl := range tx.children {
		for n, st := range steps {
			if st.children == nil || len(parents[keys[n]]) != 1 {
				continue // Reading back will refuse a row that is missing or has a twin.
			}
			f := family{childLayout: cl, parentKey: parents[keys[n]][0].Values}
			if st.Op == connector.Update {
				f.held = tx.held[i][st.Key]
			}
			if st.Op == connector.Update && keys[n] != st.Key {
				moves = append(moves, f.follow()...)
			}
			if v := st.children[i]; !v.IsAbsent() {
				if f.traced = st.Op == connector.Create && cl.child.unordered && !cl.opaque() && len(v.Rows()) > 1; f.traced {
					traces[i] = append(traces[i], trace{st, len(edits), len(edits) + len(v.Rows())})
				}
				edits = append(edits, f.replace(v.Rows())...)
			}
			if f.err != nil {
				return refusalf("table %q: %v", cl.name, f.err)
			}
		}
	}
	g := tx.dialect.grammar()
	opening := append(commands(g.beforeWrites), moves...)
	results, err := tx.session.run(ctx, slices.Concat(opening, edits, commands(g.afterWrites))...)
	if err != nil {
		return err
	}
	for i, edit := range edits {
		if edit.counted && results[len(opening)+i].affected == 0 {
			return refusal(reasonSwallowed)
		}
	}
	return tx.traceChildren(ctx, traces, results[len(opening):])
}

// readBackChildren puts the children, as they now are, into the verdicts.
func (tx *transaction) readBackChildren(ctx context.Context, steps []*step) error {
	if len(tx.children) == 0 {
		return nil
	}
	lock := ""
	if slices.ContainsFunc(steps, func(st *step) bool { return st.hasTarget() }) {
		lock = tx.lockClause() // Without it MySQL reads from a snapshot that is older than the locks on the children.
	}
	steps = slices.DeleteFunc(slices.Clone(steps), func(st *step) bool { return st.children == nil })
	rows := each(steps, func(st *step) connector.Row { return st.verdict.Row })
	b, err := tx.childrenOf(ctx, tx.session, rows, lock)
	if err != nil {
		return err
	}
	for n, st := range steps {
		for i, sent := range st.sent {
			b[i][rows[n].Key] = tx.children[i].inOrderSent(b[i][rows[n].Key], sent)
		}
	}
	for n, row := range tx.attach(rows, b) {
		steps[n].verdict.Row = row
		for i, v := range steps[n].children {
			if _, err := tx.children[i].distinct(b[i][row.Key]); err != nil && !v.IsAbsent() {
				return err
			}
		}
	}
	return nil
}
