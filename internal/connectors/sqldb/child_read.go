package sqldb

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
)

// pageChildren is the most children that a page holds, unless they belong to one parent.
const pageChildren = 20 * pageRows

// A census says how many children some parents have in each child table. It comes before the children
// are read, so that neither a page nor a parent brings more of them into memory than it may.
type census []map[connector.Key]int

// A brood holds the children of some parents, for each child table.
type brood []map[connector.Key][]cells

// consistently runs read in one snapshot, if it takes several tables to make a row.
func (l *layout) consistently(ctx context.Context, s *session, read func() error) error {
	if len(l.children) == 0 {
		return read()
	}
	defer s.rollback(ctx)
	if _, err := s.run(ctx, commands(l.dialect.grammar().snapshot...)...); err != nil {
		return err
	}
	return read()
}

// readRows returns the rows in the range that follows after, with their children, and the range's end.
// It lowers the pager's size until the children fit a page.
func (pg *pager) readRows(ctx context.Context, s *session, after bound) (rows []connector.Row, upTo bound, err error) {
	l := pg.layout
	err = l.consistently(ctx, s, func() error {
		for {
			var found [][]connector.Value
			if found, upTo, err = pg.read(ctx, s, l.selectRows, after); err != nil {
				return err
			}
			rows = each(found, l.row)
			counts, err := l.countChildren(ctx, s, rows)
			if err != nil {
				return err
			}
			if n := l.fitting(rows, counts); n < len(rows) && pg.size > 1 {
				pg.size = min(n, pg.size-max(pg.size/8, 1)) // Rows that tie can make a range longer than its size.
				continue
			}
			b, err := l.readChildren(ctx, s, rows, counts, "")
			rows = l.attach(rows, b)
			return err
		}
	})
	return rows, upTo, err
}

// regrow keeps the pager near the size of the last range, if there was one, so that a run of large
// families is not counted anew for each page.
func (pg *pager) regrow(last int) {
	if last > 0 && last < pg.size {
		pg.size = min(pg.size, 2*last)
	}
}

// fitting returns how many of the first rows make a page. One always does.
func (l *layout) fitting(rows []connector.Row, counts census) int {
	total := 0
	for n, row := range rows {
		for i, cl := range l.children {
			total += min(counts[i][row.Key], cl.child.limit+1)
		}
		if total > pageChildren && n > 0 {
			return n
		}
	}
	return len(rows)
}

// childrenOf reads the children of rows, with lock at the end of each query.
func (l *layout) childrenOf(ctx context.Context, s *session, rows []connector.Row, lock string) (brood, error) {
	counts, err := l.countChildren(ctx, s, rows)
	if err != nil {
		return nil, err
	}
	return l.readChildren(ctx, s, rows, counts, lock)
}

func (l *layout) countChildren(ctx context.Context, s *session, rows []connector.Row) (census, error) {
	counts := make(census, len(l.children))
	for i, cl := range l.children {
		joined := cl.joined(l, "LEFT JOIN", "count(c."+cl.parent[0].sql+")")
		found, err := joined.lookUp(keysOf(rows), " GROUP BY "+columnList(joined.key)).run(ctx, s)
		if err != nil {
			return nil, err
		}
		counts[i] = make(map[connector.Key]int, len(found))
		for _, row := range found {
			counts[i][row.Key] = count(row.Values[0])
		}
		for _, key := range keysOf(rows) {
			if _, counted := counts[i][key]; counted {
				continue
			}
			if !l.mayHaveTwins() {
				return nil, fmt.Errorf("row %q of table %q cannot be found by its key, so its children are unknown", key, l.name)
			}
			counts[i][key] = cl.child.limit + 1 // The collation has grouped it with a near match.
		}
	}
	return counts, nil
}

// readChildren reads the children of all rows together. Only a parent past the limit has a query of its own, to cut it short.
func (l *layout) readChildren(ctx context.Context, s *session, rows []connector.Row, counts census, lock string) (brood, error) {
	b := make(brood, len(l.children))
	for i, cl := range l.children {
		joined := cl.joined(l, "JOIN", l.readList(aliased("c", cl.values)))
		orderBy, most := " ORDER BY "+columnList(aliased("c", cl.order())), cl.child.limit+1
		var lookups []lookup
		var within []connector.Key
		for _, key := range keysOf(rows) {
			if counts[i][key] < most {
				within = append(within, key)
			} else {
				lookups = append(lookups, joined.lookUp([]connector.Key{key}, fmt.Sprintf("%s LIMIT %d%s", orderBy, most, lock)))
			}
		}
		b[i] = make(map[connector.Key][]cells, len(rows))
		for _, lk := range append(lookups, joined.lookUp(within, orderBy+lock)) {
			found, err := lk.run(ctx, s)
			if err != nil {
				return nil, err
			}
			for _, row := range found {
				if len(b[i][row.Key]) < most {
					b[i][row.Key] = append(b[i][row.Key], row.Values)
				}
			}
		}
		for key, twins := range groupByKey(rows) {
			if len(twins) > 1 && len(b[i][key]) < most { // The join has yielded each child once for each twin.
				b[i][key] = slices.CompactFunc(b[i][key], func(a, b cells) bool { return slices.EqualFunc(a, b, connector.Value.Equal) })
			}
		}
	}
	return b, nil
}

// attach returns rows with their children in the places of the stand-ins. A nil brood gives them none.
func (l *layout) attach(rows []connector.Row, b brood) []connector.Row {
	if len(l.children) == 0 {
		return rows
	}
	return each(rows, func(row connector.Row) connector.Row {
		for i, cl := range l.children {
			var children []cells
			if b != nil {
				children = b[i][row.Key]
			}
			row.Values = slices.Insert(slices.Clip(row.Values), cl.child.slot, connector.Rows(each(children, cl.childRow)))
		}
		return row
	})
}

// keysOf returns each key that rows have, once.
func keysOf(rows []connector.Row) []connector.Key {
	keys := each(rows, func(row connector.Row) connector.Key { return row.Key })
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key connector.Key) bool { return key == "" })
}
