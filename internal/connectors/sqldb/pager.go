package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// A pager reads a table in ranges of some columns' values, with no lock or snapshot between them.
//
// It first looks ahead for a bound, and then reads everything up to it. Whatever the bound is, each row
// is either at most that or beyond it. So the ranges miss no row and repeat none, even where the order
// has ties or mixes types, and rows that tie stay together. LIMIT alone could promise neither.
type pager struct {
	layout *layout
	// order holds the columns. Rows with a null in any of them are left out.
	order []*column
	// size is the number of rows to aim for.
	size int
	// filter returns a further condition, if it is set.
	filter func(*params) (string, error)
}

// A bound has a value for each column of a pager's order. The nil bound is either end of the table.
type bound []connector.Value

// read runs a query, given as far as its FROM, on the range that follows after, and returns its end.
func (pg pager) read(ctx context.Context, s *session, selecting string, after bound) ([][]connector.Value, bound, error) {
	upTo, err := pg.lookAhead(ctx, s, after)
	if err != nil {
		return nil, nil, err
	}
	p := newParams(pg.layout.dialect)
	clause, err := pg.between(p, after, upTo)
	if err != nil {
		return nil, nil, err
	}
	rows, err := s.query(ctx, selecting+clause+pg.orderBy(after), p.args...)
	return rows, upTo, err
}

// lookAhead returns the end of the range that follows after. Its OFFSET only sizes that range:
// rows that come or go meanwhile cannot shift another row out of sight.
func (pg pager) lookAhead(ctx context.Context, s *session, after bound) (bound, error) {
	p := newParams(pg.layout.dialect)
	clause, err := pg.between(p, after, nil)
	if err != nil {
		return nil, err
	}
	text := fmt.Sprintf("%s%s%s LIMIT 1 OFFSET %d", pg.layout.selecting(pg.order), clause, pg.orderBy(after), pg.size-1)
	rows, err := s.query(ctx, text, p.args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	if upTo := rows[0]; pg.usable(upTo) && !slices.EqualFunc(upTo, after, connector.Value.Equal) {
		return upTo, nil
	}
	// The value does not survive the trip here and back, so the rest is read in one piece.
	return nil, nil
}

func (pg pager) orderBy(after bound) string {
	if pg.filter != nil && after == nil {
		// To spare itself a sort, SQLite would walk a whole index that it could search by the filter.
		// Read as expressions, the columns offer no such bargain.
		return " ORDER BY " + pg.layout.readList(pg.order)
	}
	return " ORDER BY " + columnList(pg.order)
}

// usable reports whether the database can compare rows with b.
func (pg pager) usable(b bound) bool {
	_, err := pg.bind(b)
	return err == nil && !slices.ContainsFunc(b, isNothing)
}

func (pg pager) bind(b bound) ([]any, error) {
	if len(b) != len(pg.order) {
		return nil, fmt.Errorf("a bound has %d values for %d columns", len(b), len(pg.order))
	}
	args := make([]any, len(b))
	for i, c := range pg.order {
		var err error
		if args[i], err = pg.layout.dialect.bind(c, b[i]); err != nil {
			return nil, err
		}
	}
	return args, nil
}

// between returns the WHERE clause for a range.
func (pg pager) between(p *params, after, upTo bound) (string, error) {
	conditions := each(nullable(pg.order), func(c *column) string { return c.sql + " IS NOT NULL" })
	for _, side := range []struct {
		bound        bound
		strict, last string
	}{{after, ">", ">"}, {upTo, "<", "<="}} {
		if side.bound == nil {
			continue
		}
		args, err := pg.bind(side.bound)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, pg.compare(p, pg.order, args, side.strict, side.last))
	}
	if pg.filter != nil {
		condition, err := pg.filter(p)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, condition)
	}
	return where(conditions), nil
}

// compare orders columns against args as a dictionary does: by strict, and in the last column by last.
func (pg pager) compare(p *params, columns []*column, args []any, strict, last string) string {
	c := columns[0]
	switch {
	case len(columns) == 1:
		return c.sql + " " + last + " " + p.compared(c, args[0])
	case pg.layout.dialect.grammar().rowValues:
		operands := make([]string, len(columns))
		for i, c := range columns {
			operands[i] = p.compared(c, args[i])
		}
		return fmt.Sprintf("(%s) %s (%s)", columnList(columns), last, strings.Join(operands, ", "))
	default:
		return fmt.Sprintf("(%s %s %s OR %s = %s AND %s)",
			c.sql, strict, p.compared(c, args[0]), c.sql, p.compared(c, args[0]),
			pg.compare(p, columns[1:], args[1:], strict, last))
	}
}

func nullable(columns []*column) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.NotNull })
}
