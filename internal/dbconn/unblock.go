package dbconn

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// unblockEvery is how long a call to PostgreSQL may take before it looks what holds it up.
const unblockEvery = 500 * time.Millisecond

// endSilent ends the sessions of Syncline, under this user, that have locked rows, are ahead of one session in the queue
// for them, and have been waiting for their process for some milliseconds. Those in the way of other sessions are left
// to these, which may be more patient.
const endSilent = `WITH RECURSIVE queue (pid) AS (SELECT %d UNION SELECT ahead FROM queue, unnest(pg_blocking_pids(pid)) AS ahead)
	SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN queue USING (pid)
	WHERE pid <> %[1]d AND datname = current_database() AND usename = session_user AND application_name LIKE 'syncline%%'
		AND backend_xid IS NOT NULL AND wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '%d ms'`

// Unblock keeps a frozen process from holding up a call on a connection, until stop is called. The server's own
// time-outs do not cover one that froze while it sent a statement or read a result.
// Exec must use another connection than the call.
func Unblock(ctx context.Context, conn *pgconn.PgConn, silence time.Duration, exec func(context.Context, string) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done, pid := make(chan struct{}), conn.PID()
	// Nearly every call is over before this starts.
	timer := time.AfterFunc(unblockEvery, func() {
		defer close(done)
		for ctx.Err() == nil {
			_ = exec(ctx, fmt.Sprintf(endSilent, pid, silence.Milliseconds())) // The call has a time-out of its own, and reports that.
			select {
			case <-ctx.Done():
			case <-time.After(unblockEvery):
			}
		}
	})
	return func() {
		if cancel(); !timer.Stop() {
			<-done
		}
	}
}
