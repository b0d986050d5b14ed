package store

import (
	"context"

	"github.com/syncline/syncline/internal/golden"
)

// OpenCasesOf returns the open cases of a row, oldest first. The empty key has those of the mapping itself.
func (r Reader) OpenCasesOf(ctx context.Context, row golden.RowKey) ([]*golden.Case, error) {
	var cases []*golden.Case
	err := r.query(ctx, "SELECT id, body FROM cases WHERE is_open = 1 AND mapping = ? AND row_key = ? ORDER BY id",
		[]any{int64(row.Mapping), keyBytes(row.Key)}, scanCase(func(c *golden.Case) { cases = append(cases, c) }))
	return cases, err
}
