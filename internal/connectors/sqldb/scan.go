package sqldb

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

const (
	pageRows = 1000
	// unindexedRows is how many rows a scan reads at a time if each read may sort the whole table.
	unindexedRows = 20 * pageRows
)

// Scan implements [connector.Table]. It holds no connection while the caller works on a page.
func (t *table) Scan(ctx context.Context) iter.Seq2[[]connector.Row, error] {
	return func(yield func([]connector.Row, error) bool) {
		sc := scan{table: t}
		for !sc.done {
			rows, err := withSession(ctx, t.dialect, func(s *session) ([]connector.Row, error) { return sc.next(ctx, s) })
			if err != nil {
				yield(nil, err)
				return
			}
			for page := range pages(rows) {
				if !yield(page, nil) {
					return
				}
			}
		}
	}
}

// A scan is the progress of one pass over a table.
type scan struct {
	table *table
	// layout is nil until the first read. It then stays, since the bounds depend on it.
	layout *layout
	after  bound
	// size is that of the last range, which its children may have made small. It is zero at first.
	size int
	done bool
}

// next returns the next range of rows, with those that share a key side by side.
func (sc *scan) next(ctx context.Context, s *session) (_ []connector.Row, err error) {
	if sc.layout == nil {
		if sc.layout, err = sc.table.layout(ctx, s); err != nil {
			return nil, err
		}
	}
	l := sc.layout
	pg := pager{layout: l, order: l.keyOrder(), size: pageRows}
	if l.unique == nil {
		pg.size = unindexedRows
	}
	pg.regrow(sc.size)
	rows, upTo, err := pg.readRows(ctx, s, sc.after)
	if err != nil {
		return nil, err
	}
	sc.after, sc.size, sc.done = upTo, pg.size, upTo == nil

	if columns := nullable(pg.order); sc.done && len(columns) > 0 {
		isNull := each(columns, func(c *column) string { return c.sql + " IS NULL" })
		keyless, err := s.query(ctx, l.selectRows+" WHERE "+strings.Join(isNull, " OR "))
		if err != nil {
			return nil, err
		}
		rows = append(rows, l.attach(each(keyless, l.row), nil)...)
	}
	if l.mayHaveTwins() {
		gatherTwins(rows)
	}
	return rows, nil
}

// gatherTwins moves each row up to the first that has its key. The database's order is not enough:
// a collation that ignores case may put "A" between two rows of "a".
func gatherTwins(rows []connector.Row) {
	first := make(map[connector.Key]int, len(rows))
	for i, row := range slices.Backward(rows) {
		first[row.Key] = i
	}
	if len(first) < len(rows) {
		slices.SortStableFunc(rows, func(a, b connector.Row) int { return cmp.Compare(first[a.Key], first[b.Key]) })
	}
}

// pages cuts rows into pages, but never between two that share a key.
func pages(rows []connector.Row) iter.Seq[[]connector.Row] {
	return func(yield func([]connector.Row) bool) {
		for len(rows) > 0 {
			n := min(pageRows, len(rows))
			for n < len(rows) && rows[n].Key != "" && rows[n].Key == rows[n-1].Key {
				n++
			}
			if !yield(rows[:n:n]) {
				return
			}
			rows = rows[n:]
		}
	}
}
