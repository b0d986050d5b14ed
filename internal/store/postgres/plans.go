package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// A plan that suits a small table may go through the whole of a large one, and a first load outgrows it long
// before the server takes new statistics. So a connection forgets its plans once this process has written planRows,
// and after planLife for the sake of what others write.
const (
	planRows = 2000
	planLife = 5 * time.Second
)

// planned is when a connection last forgot its plans.
type planned struct {
	at      time.Time
	written int64
}

// acquire returns a pooled connection that has no outgrown plan.
func (db *DB) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	conn, err := db.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	const key = "planned"
	notes, now := conn.Conn().PgConn().CustomData(), planned{time.Now(), db.written.Load()}
	last, used := notes[key].(planned)
	if used && now.written-last.written < planRows && now.at.Sub(last.at) < planLife {
		return conn, nil
	}
	if notes[key] = now; !used {
		return conn, nil
	}
	if _, err := conn.Exec(ctx, "DISCARD PLANS"); err != nil {
		conn.Release()
		return nil, err
	}
	return conn, nil
}
