package sqldb

import (
	"context"
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
)

// feedRows is larger than a scan's page, because few stamp columns have an index.
const feedRows = 5 * pageRows

// A stampedTable has a column that says when each row last changed.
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
	pg := pager{
		layout: l,
		order:  append([]*column{l.stamp}, l.keyOrder()...),
		size:   feedRows,
		filter: func(p *params) (string, error) { return t.dialect.since(p, l.stamp, w) },
	}
	after, err := pos.bound(pg)
	if err != nil {
		return connector.Page{}, err
	}

	page, upTo, err := readChanges(ctx, s, pg, after)
	if err != nil {
		return connector.Page{}, err
	}
	page.CaughtUp = upTo == nil
	page.Next, err = pos.advance(pg, upTo).cursor()
	return page, err
}

// readChanges yields only keys where a changed row may have a twin that did not change.
func readChanges(ctx context.Context, s *session, pg pager, after bound) (connector.Page, bound, error) {
	l := pg.layout
	if l.mayHaveTwins() {
		cells, upTo, err := pg.read(ctx, s, l.selecting(l.key), after)
		keys := slices.DeleteFunc(each(cells, keyOf), func(key connector.Key) bool { return key == "" })
		slices.Sort(keys)
		return connector.Page{Touched: slices.Compact(keys)}, upTo, err
	}
	cells, upTo, err := pg.read(ctx, s, l.selectRows, after)
	rows := slices.DeleteFunc(each(cells, l.row), func(row connector.Row) bool { return row.Key == "" })
	return connector.Page{Rows: rows}, upTo, err
}
