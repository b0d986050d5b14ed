package postgres

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"github.com/syncline/syncline/internal/store"
)

// heldLocks lists the advisory locks of this database, each with its holder.
const heldLocks = `(SELECT pid, classid::bigint << 32 | objid::bigint AS key FROM pg_locks
	WHERE locktype = 'advisory' AND objsubid = 1 AND granted
	AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) AS locks`

// A lease is a connection that holds two advisory locks. The key is that of the lease's name.
// The token is random and tells this holder from all others, which a process id would not do across
// a restart of the server.
type lease struct {
	db         *DB
	conn       *pgx.Conn
	key, token int64
}

// Acquire takes an advisory lock named for the lease.
func (db *DB) Acquire(ctx context.Context, name string, shared bool) (store.HeldLease, error) {
	try := "pg_try_advisory_lock"
	if shared {
		try += "_shared"
	}
	l := &lease{db: db, key: db.lockKey("lease " + name), token: rand.Int64()}
	var got bool
	err := db.call(ctx, func(ctx context.Context) error {
		// A pooled connection, so that asking again and again for a taken lease opens none.
		pooled, err := db.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer pooled.Release()
		err = pooled.QueryRow(ctx, "SELECT CASE WHEN "+try+"($1) THEN pg_try_advisory_lock_shared($2) ELSE false END", l.key, l.token).Scan(&got)
		if err != nil {
			db.disconnect(pooled.Hijack()) // It may have the lock all the same.
		} else if got {
			l.conn = pooled.Hijack()
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case !got:
		return nil, store.ErrLeaseTaken
	default:
		return l, nil
	}
}

// lockKey includes the schema, since advisory locks are those of a whole database.
func (db *DB) lockKey(name string) int64 { return int64(xxhash.Sum64String(db.schema + "\x00" + name)) }

// Check asks the server, since this process may not have heard yet that its connection is gone.
// The lease may still end before the commit. But the next holder starts with a transaction, which waits
// for this one and so sees all that it did.
func (l *lease) Check(ctx context.Context, tx store.Runner, _ store.Fence) error {
	held := false
	err := tx.Run(ctx, store.Statement{
		SQL:  "SELECT pid FROM " + heldLocks + " WHERE key IN (?, ?) GROUP BY pid HAVING count(*) = 2",
		Args: []any{l.key, l.token},
	}, func(store.Scan) error {
		held = true
		return nil
	})
	if err == nil && !held {
		return l.db.explain(store.ErrLeaseLost)
	}
	return err
}

func (l *lease) Watch(ctx context.Context) error {
	// Nothing is notified on this connection, so only its end or that of ctx ends the wait.
	if _, err := l.db.receive(ctx, l.conn); ctx.Err() == nil {
		return l.db.explain(fmt.Errorf("%w: %w", store.ErrLeaseLost, err))
	}
	return ctx.Err()
}

func (l *lease) Holders(ctx context.Context) (int, error) {
	var n int64
	err := l.db.Run(ctx, store.Statement{SQL: "SELECT count(*) FROM " + heldLocks + " WHERE key = ?", Args: []any{l.key}},
		func(scan store.Scan) error { return scan(&n) })
	return max(int(n), 1), err
}

func (l *lease) Release() { l.db.disconnect(l.conn) }
