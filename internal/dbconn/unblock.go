package dbconn

import (
	"context"
	"fmt"
	"time"
)

// unblockEvery is how long a call to PostgreSQL may take before it looks what holds it up.
const unblockEvery = 500 * time.Millisecond

// endSilent ends the sessions of Syncline, under this user, that have locked rows which another of its sessions
// waits for, and have themselves been waiting for their process for some milliseconds.
const endSilent = `WITH ours AS (
		SELECT * FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user AND application_name LIKE 'syncline%%')
	SELECT pg_terminate_backend(pid) FROM ours
	WHERE pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM ours WHERE wait_event_type = 'Lock')
		AND backend_xid IS NOT NULL AND wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '%d ms'`

// Unblock keeps a frozen process from holding up a call to PostgreSQL, until stop is called. The server's own
// time-outs do not cover one that froze while it sent a statement or read a result.
// Exec must use another connection than the call.
func Unblock(ctx context.Context, silence time.Duration, exec func(context.Context, string) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	// Nearly every call is over before this starts.
	timer := time.AfterFunc(unblockEvery, func() {
		defer close(done)
		for ctx.Err() == nil {
			_ = exec(ctx, fmt.Sprintf(endSilent, silence.Milliseconds())) // The call has a time-out of its own, and reports that.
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
