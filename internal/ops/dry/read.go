package dry

import (
	"context"
	"iter"
	"slices"

	"github.com/syncline/syncline/connector"
)

// pageSize is the most recorded rows or keys in a page of a scan or feed.
const pageSize = 1000

type reader struct{ r *Recorder }

// Scan implements [connector.Table]. A row that was written to comes in the place of the real one, so that
// it comes once whenever the write is made. The created rows come last.
func (t reader) Scan(ctx context.Context) iter.Seq2[[]connector.Row, error] {
	return func(yield func([]connector.Row, error) bool) {
		for rows, err := range t.r.real.Scan(ctx) {
			if err == nil {
				rows, err = t.r.overlay(rows)
			}
			if !yield(rows, err) || err != nil {
				return
			}
		}
		for from := 0; ; from += pageSize {
			rows, more, err := t.r.created(from)
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if len(rows) > 0 && !yield(rows, nil) || !more {
				return
			}
		}
	}
}

// overlay returns what has become of some real rows.
func (r *Recorder) overlay(rows []connector.Row) ([]connector.Row, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	shown := make([]connector.Row, 0, len(rows))
	for _, row := range rows {
		if n, written := r.journal.had[row.Key]; written {
			c, err := r.journal.read(n)
			if err != nil {
				return nil, err
			}
			if c.After.Key != "" {
				shown = append(shown, c.After)
			}
		} else if !r.journal.decides(row.Key) {
			shown = append(shown, row)
		}
	}
	return shown, nil
}

// created returns the created rows among a page of those that were written to.
func (r *Recorder) created(from int) (rows []connector.Row, more bool, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for n := from; n < min(from+pageSize, len(r.journal.spans)); n++ {
		if !r.journal.spans[n].created {
			continue
		}
		c, err := r.journal.read(n)
		if err != nil {
			return nil, false, err
		}
		if c.After.Key != "" {
			rows = append(rows, c.After)
		}
	}
	return rows, from+pageSize < len(r.journal.spans), nil
}

// Get implements [connector.Table].
func (t reader) Get(ctx context.Context, keys []connector.Key) ([]connector.Row, error) {
	rows, err := t.r.getReal(ctx, keys)
	if err != nil {
		return nil, err
	}
	t.r.mu.Lock()
	defer t.r.mu.Unlock()
	j := t.r.journal
	rows = slices.DeleteFunc(rows, func(row connector.Row) bool { return j.decides(row.Key) })
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if n, written := j.has[key]; written {
			c, err := j.read(n)
			if err != nil {
				return nil, err
			}
			rows = append(rows, c.After)
		}
	}
	return rows, nil
}

// getReal asks the real table for those of some keys that have not been written to. The lock is free meanwhile.
func (r *Recorder) getReal(ctx context.Context, keys []connector.Key) ([]connector.Row, error) {
	r.mu.Lock()
	keys = slices.DeleteFunc(slices.Clone(keys), r.journal.decides)
	r.mu.Unlock()
	if len(keys) == 0 {
		return nil, ctx.Err()
	}
	return r.real.Get(ctx, keys)
}
