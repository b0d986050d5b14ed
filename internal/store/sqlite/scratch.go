package sqlite

import (
	"context"
	"errors"

	"github.com/syncline/syncline/internal/store"
)

// OpenScratch is Open for a store that is thrown away when its process ends, and so never waits for the disk.
func OpenScratch(ctx context.Context, path string) (*DB, error) {
	db, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	c, err := db.writer.take(ctx)
	if err == nil {
		err = c.run(ctx, store.Statement{SQL: "PRAGMA synchronous = OFF"}, nil)
		db.writer.put(c)
	}
	if err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	return db, nil
}
