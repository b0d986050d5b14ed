package store

import (
	"context"

	"github.com/syncline/syncline/internal/golden"
)

// RecentEntries returns the entry at a position and those before it in its record, up to a limit, oldest first.
func (r Reader) RecentEntries(ctx context.Context, last golden.Position, limit int) ([]golden.Entry, error) {
	const sql = `WITH RECURSIVE bound AS (SELECT CAST(? AS bigint) AS most), chain AS (
		SELECT position, previous, record, run, body, 1 AS depth FROM log WHERE position IN ({rows})
		UNION ALL SELECT log.position, log.previous, log.record, log.run, log.body, chain.depth + 1
		FROM chain JOIN log ON log.position = chain.previous WHERE chain.depth < (SELECT most FROM bound)
	) SELECT position, previous, record, run, body FROM chain ORDER BY position`
	var entries []golden.Entry
	err := r.queryBatch(ctx, sql, []any{int64(limit)}, batchOf([]golden.Position{last}), scanEntry(func(e *golden.Entry) { entries = append(entries, *e) }))
	return entries, err
}
