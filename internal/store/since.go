package store

import (
	"context"

	"github.com/syncline/syncline/internal/golden"
)

// PositionsByRecord returns the positions of the log from one on. Those of a record are together, and in order.
func (r Reader) PositionsByRecord(ctx context.Context, from golden.Position) ([]golden.Position, error) {
	return integers[golden.Position](ctx, r, "SELECT position FROM log WHERE position >= ? ORDER BY record, position", int64(from))
}
