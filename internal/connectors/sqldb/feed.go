package sqldb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
)

// feedRows is larger than a scan's page, because few stamp columns have an index.
const feedRows = 5 * pageRows

// A stampedTable has a column that says when each row last changed, and so has each of its child tables.
//
// A poll reads the rows stamped since the previous poll began, less the overlap. Its position comes
// from the database's clock and never from a stamp, so one in the future cannot carry it away.
// Rows with a null stamp or key are left to the full comparison.
type stampedTable struct {
	*table
}

// Position implements [connector.Feed].
func (t stampedTable) Position(ctx context.Context) (connector.Cursor, error) {
	now, err := withSession(ctx, t.dialect, func(s *session) (time.Time, error) { return t.dialect.settled(ctx, s) })
	if err != nil {
		return "", err
	}
	return position{Since: now}.cursor()
}

// Changes implements [connector.Feed].
func (t stampedTable) Changes(ctx context.Context, after connector.Cursor) (connector.Page, error) {
	pos, err := parseCursor(after)
	if err != nil {
		return connector.Page{}, err
	}
	return withSession(ctx, t.dialect, func(s *session) (connector.Page, error) { return t.poll(ctx, s, pos) })
}

func (t stampedTable) poll(ctx context.Context, s *session, pos position) (connector.Page, error) {
	l, err := t.layout(ctx, s)
	if err != nil {
		return connector.Page{}, err
	}
	if pos.Began.IsZero() {
		// The clock is read before the rows, so that whatever this poll misses is the next one's.
		if pos.Began, err = t.dialect.settled(ctx, s); err != nil {
			return connector.Page{}, err
		}
	}
	w := window{from: pos.Since.Add(-t.spec.Overlap).Truncate(time.Second), now: pos.Began, zone: t.zone}
	if pos.Child < 0 || pos.Child > len(l.children) {
		return connector.Page{}, connector.ErrCursorLost
	}
	for {
		pg := l.stamped(pos.Child, w)
		pg.regrow(pos.Size)
		after, err := pos.bound(pg)
		if err != nil {
			return connector.Page{}, err
		}
		page, upTo, err := readChanges(ctx, s, &pg, after)
		if err != nil {
			return connector.Page{}, err
		}
		pos = pos.advance(pg, upTo)
		// A table without changes is not worth a page, whose cursor the hub would have to store.
		if page.CaughtUp = pos.Began.IsZero(); page.CaughtUp || upTo != nil || len(page.Rows)+len(page.Touched) > 0 {
			page.Next, err = pos.cursor()
			return page, err
		}
	}
}

// stamped returns a pager for the rows that are stamped in w. From 1 on, child picks a child table,
// and the pager is for the other rows that have a child there which is.
func (l *layout) stamped(child int, w window) pager {
	own := func(p *params) (string, error) { return l.dialect.since(p, l.stamp, w) }
	if child == 0 {
		return pager{layout: l, order: append([]*column{l.stamp}, l.keyOrder()...), size: feedRows, filter: own}
	}
	cl := l.children[child-1]
	key, held := cl.pairing(l.key)
	return pager{layout: l, order: l.keyOrder(), size: feedRows, filter: func(p *params) (string, error) {
		ofParent, errParent := own(p)
		ofChild, errChild := l.dialect.since(p, cl.stamp, w)
		condition := fmt.Sprintf("(%s) IS NOT TRUE AND (%s) IN (SELECT %s FROM %s AS c WHERE %s)", ofParent, key, held, cl.sql, ofChild)
		return condition, cmp.Or(errParent, errChild)
	}}
}

// readChanges yields only keys where a changed row may have a twin that did not change.
func readChanges(ctx context.Context, s *session, pg *pager, after bound) (connector.Page, bound, error) {
	l := pg.layout
	if l.mayHaveTwins() {
		cells, upTo, err := pg.read(ctx, s, l.selecting(l.key), after)
		keys := slices.DeleteFunc(each(cells, keyOf), func(key connector.Key) bool { return key == "" })
		slices.Sort(keys)
		return connector.Page{Touched: slices.Compact(keys)}, upTo, err
	}
	rows, upTo, err := pg.readRows(ctx, s, after)
	rows = slices.DeleteFunc(rows, func(row connector.Row) bool { return row.Key == "" })
	return connector.Page{Rows: rows}, upTo, err
}
