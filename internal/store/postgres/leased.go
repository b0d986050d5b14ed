package postgres

import (
	"context"

	"github.com/syncline/syncline/internal/store"
)

// IsLeased looks the lease up among the server's locks.
func (db *DB) IsLeased(ctx context.Context, name string) (bool, error) {
	var holders int64
	err := db.Run(ctx, store.Statement{SQL: "SELECT count(*) FROM " + heldLocks + " WHERE key = ?", Args: []any{db.leaseKey(name)}},
		func(scan store.Scan) error { return scan(&holders) })
	return holders > 0, err
}
