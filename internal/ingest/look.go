package ingest

import (
	"context"
	"iter"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// LookAt returns one observation for each key, as a worker would make it, for a caller that only looks.
// Its errors are the source's.
func LookAt(ctx context.Context, table connector.Table, m *model.Mapping, keys []connector.Key) ([]golden.Observation, error) {
	return (&intake{table: table, mapping: m}).get(ctx, keys, 0)
}

// LookThrough is like LookAt for all rows of a table, page by page. It does not tell which of them share a key.
func LookThrough(ctx context.Context, table connector.Table, m *model.Mapping) iter.Seq2[[]golden.Observation, error] {
	return func(yield func([]golden.Observation, error) bool) {
		for rows, err := range table.Scan(ctx) {
			if err != nil {
				yield(nil, &engine.SourceError{Err: err})
				return
			}
			page := make([]golden.Observation, len(rows))
			for i, row := range rows {
				if err := checkShape(m, row); err != nil {
					yield(nil, err)
					return
				}
				if page[i] = golden.Seen(m, row, 0); row.Key == "" {
					page[i] = golden.Unusable(row, golden.Keyless, 0)
				}
			}
			if !yield(page, nil) {
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(nil, err)
		}
	}
}
