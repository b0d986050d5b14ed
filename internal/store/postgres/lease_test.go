package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
)

// disconnect has the server end those connections to a database that meet a condition, and waits for that.
func disconnect(t *testing.T, d *dbtest.Database, where string) {
	t.Helper()
	wantAnswer(t, d, "SELECT bool_and(pg_terminate_backend(pid, 60000)) FROM pg_stat_activity WHERE datname = current_database() AND "+where, "true")
}

func writeUnder(ctx context.Context, db *postgres.DB, lease store.Lease) error {
	return store.New(db).Update(ctx, func(ctx context.Context, tx *store.Tx) error {
		return errors.Join(tx.CheckLease(ctx, lease), queueJob(ctx, tx))
	})
}

func checkLease(ctx context.Context, db *postgres.DB, lease store.Lease) error {
	return store.New(db).Update(ctx, func(ctx context.Context, tx *store.Tx) error { return tx.CheckLease(ctx, lease) })
}

func wantLost(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("got %v, want the lease to be lost", err)
	}
}

func TestAHolderWhoseConnectionBrokeCannotCommit(t *testing.T) {
	t.Parallel()
	for about, shared := range map[string]bool{"alone": false, "shared": true} {
		t.Run(about, func(t *testing.T) {
			d := newDatabase(t)
			db := open(t, d.DSN)
			first := acquire(t, db, shared)
			check(t, checkLease(t.Context(), db, first))
			disconnect(t, d, "pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')")
			other := open(t, d.DSN)
			second := acquire(t, other, shared)

			wantLost(t, writeUnder(t.Context(), db, first))
			wantAnswer(t, d, "SELECT count(*) FROM syncline_store.jobs", "0")
			wantLost(t, first.Watch(t.Context()))
			check(t, writeUnder(t.Context(), other, second))
		})
	}
}

func TestTheHoldersOfASharedLeaseAreCounted(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	first, second := acquire(t, open(t, d.DSN), true), acquire(t, open(t, d.DSN), true)
	acquire(t, open(t, newDatabase(t).DSN), true)
	for _, want := range []int{2, 1} {
		if got, err := first.Holders(t.Context()); err != nil || got != want {
			t.Errorf("got %d holders (%v), want %d", got, err, want)
		}
		second.Release()
	}
}

func TestWatchGoesOnAfterItsConnectionBroke(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	db, other := open(t, d.DSN), store.New(open(t, d.DSN))
	changed := make(chan struct{}, 3)
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { db.Watch(ctx, func() { changed <- struct{}{} }) })
	defer watching.Wait()
	defer stop()
	<-changed

	// Nothing is committed, so this wake-up can only be that for whatever may have been missed.
	disconnect(t, d, "query LIKE 'LISTEN%'")
	<-changed
	check(t, other.Update(ctx, queueJob))
	<-changed
}

func TestALeaseIsCheckedWithoutAStatementWhileTheFenceStands(t *testing.T) {
	t.Parallel()
	db := open(t, newDatabase(t).DSN)
	lease := acquire(t, db, false)
	check(t, checkLease(t.Context(), db, lease))
	head, err := store.New(db).ReadHead(t.Context())
	check(t, err)
	check(t, lease.Check(t.Context(), nil, head.Fence))
}

func TestOnlyAHolderThatRanHereIsKnownToBeDead(t *testing.T) {
	t.Parallel()
	lease := acquire(t, open(t, newDatabase(t).DSN), false).(store.ExpiringLease)
	own := strings.Fields(string(lease.Holder()))
	if len(own) < 3 {
		t.Skip("this system does not tell which processes share its ids")
	}
	ended := exec.CommandContext(t.Context(), "true")
	check(t, ended.Run())
	for holder, want := range map[string]bool{
		"":                     false,
		string(lease.Holder()): false,
		fmt.Sprintf("other %d %s", ended.Process.Pid, own[2]): false,
		fmt.Sprintf("other %d %s", os.Getppid(), own[2]):      true,
		fmt.Sprintf("other %d elsewhere", ended.Process.Pid):  true,
		fmt.Sprintf("other %d ", ended.Process.Pid):           true,
	} {
		if got := lease.MayLive(store.Holder(holder)); got != want {
			t.Errorf("%q may live: got %t, want %t", holder, got, want)
		}
	}
}
