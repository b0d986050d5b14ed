package dry

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
)

// A feed has the changes of the real table, and the recorded writes among them.
type feed struct {
	r    *Recorder
	real connector.Feed
}

// Position implements [connector.Feed].
func (f feed) Position(ctx context.Context) (connector.Cursor, error) {
	f.r.mu.Lock()
	echoed := len(f.r.journal.touched)
	f.r.mu.Unlock()
	at, err := f.real.Position(ctx)
	return joinCursor(at, echoed), err
}

// Changes implements [connector.Feed]. Of a row that was written to it gives only the key, which leaves the rest to Get.
func (f feed) Changes(ctx context.Context, after connector.Cursor) (connector.Page, error) {
	at, echoed := splitCursor(after)
	page, err := f.real.Changes(ctx, at)
	if err != nil {
		return connector.Page{}, err
	}
	f.r.mu.Lock()
	defer f.r.mu.Unlock()
	j := f.r.journal
	from, to := min(echoed, len(j.touched)), min(echoed+pageSize, len(j.touched))
	shown := connector.Page{
		Touched: slices.Concat(page.Touched, j.touched[from:to]),
		Next:    joinCursor(page.Next, to), CaughtUp: page.CaughtUp && to == len(j.touched),
	}
	for _, row := range page.Rows {
		if j.decides(row.Key) {
			shown.Touched = append(shown.Touched, row.Key)
		} else {
			shown.Rows = append(shown.Rows, row)
		}
	}
	slices.Sort(shown.Touched)
	shown.Touched = slices.Compact(shown.Touched)
	// The hub gets a row that is said to be gone too, and only this way learns of a merge.
	shown.Gone = page.Gone
	for _, gone := range page.Gone {
		if i, twice := slices.BinarySearch(shown.Touched, gone.Key); twice {
			shown.Touched = slices.Delete(shown.Touched, i, i+1)
		}
	}
	return shown, nil
}

// cursorMark tells the cursors of a dry run from those of the real table, with which it starts.
const cursorMark = "\x00dry "

// joinCursor adds to a cursor of the real table how many of the recorded writes have been shown.
func joinCursor(at connector.Cursor, echoed int) connector.Cursor {
	return connector.Cursor(cursorMark+strconv.Itoa(echoed)+" ") + at
}

func splitCursor(c connector.Cursor) (at connector.Cursor, echoed int) {
	joined, marked := strings.CutPrefix(string(c), cursorMark)
	count, rest, _ := strings.Cut(joined, " ")
	if echoed, err := strconv.Atoi(count); marked && err == nil {
		return connector.Cursor(rest), echoed
	}
	return c, 0
}
