package postgres_test

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/syncline/syncline/internal/dbtest"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
)

// impatient is the option that makes a silence end soon, yet leaves a busy machine time to connect.
const impatient = "?timeout=3s&connect_timeout=4"

// brief is the option under which a silent process soon loses what it holds. The server's time-out stays out of it.
const brief = "?lease=2s&timeout=1h"

// The server keeps the time of a lease, and rightly ends one whose holder a busy machine has stalled.
// So a lease that is lost too early fails the test only if that happens under the longest term too.
func TestASilentProcessLosesItsLeaseAndOneThatSpeaksKeepsIt(t *testing.T) {
	t.Parallel()
	var err error
	for _, term := range []time.Duration{2 * time.Second, 8 * time.Second, 30 * time.Second} {
		if err = fallSilent(t, term); !errors.Is(err, store.ErrLeaseLost) {
			break
		}
		t.Logf("with a term of %s: %v", term, err)
	}
	check(t, err)
}

// fallSilent fails the test if a lease lasts too long. It returns the error of one that should have been good.
func fallSilent(t *testing.T, term time.Duration) error {
	t.Helper()
	ctx, d := t.Context(), newDatabase(t)
	// Its term is the shorter, so only speaking can keep its lease until the other is free.
	other := open(t, d.DSN+"?lease="+(term*3/4).String())
	kept, err := other.Acquire(ctx, "erp", false)
	if err != nil {
		return err
	}
	r := startRelay(t, d.DSN)
	frozen := open(t, r.dsn+"?lease="+term.String())
	lease, err := acquireAndWrite(ctx, frozen)
	if err != nil {
		return err
	}
	guarded, stop := store.Guard(ctx, lease)
	defer stop()
	if guarded.Err() != nil {
		return context.Cause(guarded)
	}

	r.silent.Store(true)
	awaitFree(t, other)
	if guarded.Err() == nil {
		t.Error("the holder goes on, though its lease is free")
	}
	wantLost(t, context.Cause(guarded))
	successor, err := acquireAndWrite(ctx, other)
	err = cmp.Or(err, writeUnder(ctx, other, kept))
	r.silent.Store(false)
	if err != nil {
		return err
	}

	wantLost(t, writeUnder(ctx, frozen, lease))
	successor.Release()
	awaitFree(t, other)
	return errorOf(acquireAndWrite(ctx, frozen))
}

func acquireAndWrite(ctx context.Context, db *postgres.DB) (store.HeldLease, error) {
	lease, err := db.Acquire(ctx, "crm", false)
	if err != nil {
		return nil, err
	}
	return lease, writeUnder(ctx, db, lease)
}

func awaitFree(t *testing.T, db *postgres.DB) {
	t.Helper()
	await(t, "the lease is free", func() bool {
		leased, err := db.IsLeased(t.Context(), "crm")
		check(t, err)
		return !leased
	})
}

func TestAFrozenWriterLosesTheLockToOneThatWaits(t *testing.T) {
	t.Parallel()
	for name, freeze := range map[string]func(*testing.T, *pgconn.PgConn){
		"between statements": func(*testing.T, *pgconn.PgConn) {},
		"while it sends one": func(t *testing.T, c *pgconn.PgConn) {
			c.Frontend().SendParse(&pgproto3.Parse{Query: "SELECT 1"})
			check(t, c.Frontend().Flush())
		},
		"while it reads a result": func(t *testing.T, c *pgconn.PgConn) {
			c.Frontend().SendQuery(&pgproto3.Query{String: "SELECT repeat('x', 1000) FROM generate_series(1, 100000)"})
			check(t, c.Frontend().Flush())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDatabase(t)
			// Its pool has no connection but the one that waits.
			open(t, d.DSN)
			other := store.New(open(t, d.DSN+brief+"&pool_max_conns=1"))
			freeze(t, lockHead(t, d, "syncline_store", "syncline store"))
			check(t, other.Update(t.Context(), queueJob))
			wantAnswer(t, d, "SELECT tick FROM syncline_store.head", "1")
		})
	}
}

func TestTheSessionOfAnotherProgramIsNeverEnded(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	hub := store.New(open(t, d.DSN+"?lease=1s"))
	person := lockHead(t, d, "syncline_store", "psql")
	updated := make(chan error, 1)
	go func() { updated <- hub.Update(t.Context(), queueJob) }()
	awaitQuery(t, d, "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query_start < now() - interval '2s'")
	check(t, person.Exec(t.Context(), "COMMIT").Close())
	check(t, <-updated)
	wantAnswer(t, d, "SELECT tick FROM syncline_store.head", "100")
}

func TestASlowWriterIsOnlyEndedByAnotherProcessThatItHoldsUp(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	slow, neighbour := open(t, d.DSN+"?lease=1s"), open(t, d.DSN+"?lease=1s&schema=neighbour")
	patient := open(t, d.DSN+"?lease=1h&timeout=1h")
	person := lockHead(t, d, "neighbour", "psql")
	tx, err := slow.Begin(t.Context())
	check(t, err)
	defer tx.Rollback(t.Context())

	// Its own process, a patient one, and an impatient one of another hub that waits for somebody else.
	done := make(chan error, 3)
	for _, db := range []*postgres.DB{slow, patient, neighbour} {
		go func() { done <- store.New(db).Update(t.Context(), queueJob) }()
	}
	awaitQuery(t, d, "SELECT count(*) >= 2 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query_start < now() - interval '2s'")
	check(t, tx.Commit(t.Context()))
	check(t, person.Exec(t.Context(), "COMMIT").Close())
	for range cap(done) {
		check(t, <-done)
	}
}

func TestAWriterThatWasTooSlowIsToldWhatToRaise(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	tx, err := open(t, d.DSN+"?lease=1s").Begin(t.Context())
	check(t, err)
	defer tx.Rollback(t.Context())
	check(t, store.New(open(t, d.DSN+brief)).Update(t.Context(), queueJob))
	wantMessage(t, tx.Commit(t.Context()), "too slow", "raise `lease`")
}

// lockHead returns a connection of some program that has changed the head, and has not committed.
func lockHead(t *testing.T, d *dbtest.Database, schema, program string) *pgconn.PgConn {
	t.Helper()
	c, err := pgconn.Connect(t.Context(), d.DSN+"?application_name="+url.PathEscape(program))
	check(t, err)
	t.Cleanup(func() { _ = c.Conn().Close() })
	check(t, c.Exec(t.Context(), "BEGIN; UPDATE "+schema+".head SET tick = 99").Close())
	return c
}

func awaitQuery(t *testing.T, d *dbtest.Database, condition string) {
	t.Helper()
	await(t, condition, func() bool { return ask(t, d, condition) == "true" })
}

// await waits for what the server gives no signal of.
func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never holds: " + what)
		}
	}
}

func TestNoCallWaitsForEverOnASilentServer(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	open(t, d.DSN)
	r := startRelay(t, d.DSN)
	db := open(t, r.dsn+impatient)
	lease := acquire(t, db, false)
	tx, err := db.Begin(t.Context())
	check(t, err)

	r.silent.Store(true)
	defer r.hangUp()
	calls := map[string]func() error{
		"Commit":  func() error { return tx.Commit(t.Context()) },
		"Run":     func() error { return db.Run(t.Context(), store.Statement{SQL: "SELECT 1"}, nil) },
		"Begin":   func() error { return errorOf(db.Begin(t.Context())) },
		"Acquire": func() error { return errorOf(db.Acquire(t.Context(), "erp", false)) },
		"Watch":   func() error { return lease.Watch(t.Context()) },
		"Open":    func() error { return errorOf(postgres.Open(t.Context(), r.dsn+impatient)) },
	}
	var all sync.WaitGroup
	for name, call := range calls {
		all.Go(func() {
			t.Run(name, func(t *testing.T) { wantMessage(t, call(), d.Name, "does not answer in time", "server is running") })
		})
	}
	all.Wait()
}

// A relay stands between a store and its server. Once silent it drops all data, as a broken network does.
type relay struct {
	dsn    string
	silent atomic.Bool
	// hangUp closes all connections.
	hangUp func()
}

func startRelay(t *testing.T, dsn string) *relay {
	t.Helper()
	u, err := url.Parse(dsn)
	check(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	server := u.Host
	u.Host = listener.Addr().String()

	ctx, hangUp := context.WithCancel(t.Context())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	r := &relay{dsn: u.String(), hangUp: hangUp}
	var copying sync.WaitGroup
	t.Cleanup(copying.Wait)
	copying.Go(func() {
		for {
			in, err := listener.Accept()
			if err != nil {
				return
			}
			out, err := new(net.Dialer).DialContext(ctx, "tcp", server)
			if err != nil {
				_ = in.Close()
				return
			}
			context.AfterFunc(ctx, func() { _, _ = in.Close(), out.Close() })
			copying.Go(func() { r.copy(in, out) })
			copying.Go(func() { r.copy(out, in) })
		}
	})
	return r
}

func (r *relay) copy(to, from net.Conn) {
	for buffer := make([]byte, 4096); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if !r.silent.Load() {
			_, _ = to.Write(buffer[:n]) // The other direction's read fails too.
		}
	}
}
