package postgres_test

import (
	"context"
	"errors"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
)

// impatient is the option that makes a silence end soon, yet leaves a busy machine time to connect.
const impatient = "?timeout=3s&connect_timeout=4"

func TestAFrozenWriterLosesTheLockButNotItsLease(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	other := open(t, d.DSN)
	frozen := open(t, d.DSN+impatient)
	acquire(t, frozen, false)
	tx, err := frozen.Begin(t.Context())
	check(t, err)
	check(t, tx.Run(t.Context(), store.Statement{SQL: "UPDATE head SET tick = 99"}, nil))

	check(t, store.New(other).Update(t.Context(), queueJob))
	wantMessage(t, tx.Commit(t.Context()), "the connection was lost")
	wantAnswer(t, d, "SELECT tick FROM syncline_store.head", "1")
	if _, err := other.Acquire(t.Context(), "crm", false); !errors.Is(err, store.ErrLeaseTaken) {
		t.Errorf("got %v, want the lease to be taken", err)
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
