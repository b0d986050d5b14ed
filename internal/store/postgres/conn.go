package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/syncline/syncline/internal/dbconn"
)

// relistenAfter is how long Watch waits after it has lost its connection.
const relistenAfter = 500 * time.Millisecond

// Watch listens on the channel that each commit notifies.
func (db *DB) Watch(ctx context.Context, changed func()) {
	for {
		_ = db.listen(ctx, changed) // Whoever uses the store meets the same failure, and reports it.
		select {
		case <-ctx.Done():
			return
		case <-time.After(relistenAfter):
		}
	}
}

func (db *DB) listen(ctx context.Context, changed func()) error {
	var conn *pgx.Conn
	err := db.call(ctx, func(ctx context.Context) (err error) {
		if conn, err = db.connect(ctx); err == nil {
			_, err = conn.Exec(ctx, "LISTEN "+quote(db.schema))
		}
		return err
	})
	if conn != nil {
		defer db.disconnect(conn)
	}
	if err != nil {
		return err
	}
	// The server has kept nothing of what was notified before now.
	changed()
	for {
		n, err := db.receive(ctx, conn)
		if err != nil {
			return err
		}
		if n.Payload != db.id {
			changed()
		}
	}
}

// receive waits for a notification. It fails at once if the server closes the connection, and soon
// if the server falls silent.
func (db *DB) receive(ctx context.Context, conn *pgx.Conn) (*pgconn.Notification, error) {
	for {
		quiet, cancel := context.WithTimeout(ctx, db.pingEvery())
		n, err := conn.WaitForNotification(quiet)
		cancel()
		if !pgconn.Timeout(err) || ctx.Err() != nil {
			return n, err
		}
		answered, cancel := context.WithTimeout(ctx, db.pingEvery())
		err = conn.Ping(answered)
		cancel()
		if err != nil {
			return nil, err
		}
	}
}

// unblocking takes the head's lock from a process that has been silent for the term of a lease, until stop is called.
func (db *DB) unblocking(ctx context.Context, waiting *pgconn.PgConn) (stop func()) {
	return dbconn.Unblock(ctx, waiting, db.term, func(ctx context.Context, sql string) error {
		// The pool may have no connection to spare until the wait is over.
		conn, err := pgx.ConnectConfig(ctx, db.config.ConnConfig)
		if err != nil {
			return err
		}
		_, err = conn.Exec(ctx, sql)
		return errors.Join(err, conn.Close(ctx))
	})
}

// connect takes a connection out of the pool for good.
func (db *DB) connect(ctx context.Context) (*pgx.Conn, error) {
	pooled, err := db.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return pooled.Hijack(), nil
}

// disconnect closes a connection, and frees its locks.
func (db *DB) disconnect(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), db.beatEvery())
	defer cancel()
	// Closing frees them whether or not these succeed, but only some time after it has returned.
	_, _ = conn.Exec(ctx, "SELECT pg_advisory_unlock_all()")
	_ = conn.Close(ctx)
}
