package postgres

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/syncline/syncline/internal/store"
)

var errStalled = errors.New("this process was frozen, or the server does not answer in time")

// A presence is the one connection that holds all leases of a process. The server ends it once it has been
// silent for the term of a lease, so the process keeps speaking on it, and no work of its own can hold that up.
type presence struct {
	db *DB
	// token is an advisory lock that tells this connection from all others, which a process id would not do
	// across a restart of the server.
	token int64
	// spoke is when the last exchange that was answered began. The server has heard the process since.
	spoke atomic.Pointer[time.Time]
	// life ends with the reason why the leases have.
	life    context.Context
	end     context.CancelCauseFunc
	beating sync.WaitGroup

	mu   sync.Mutex
	conn *pgx.Conn
	// held has the leases, since the server grants a connection any lock that it has already.
	held map[*lease]bool
}

// present returns the presence of the process, or a new one if that has ended.
func (db *DB) present(ctx context.Context) (*presence, error) {
	db.arriving.Lock()
	defer db.arriving.Unlock()
	if p := db.presence; p != nil && p.err() == nil {
		return p, nil
	}
	db.leave()
	p := &presence{db: db, token: rand.Int64(), held: map[*lease]bool{}}
	if err := db.call(ctx, p.connect); err != nil {
		return nil, err
	}
	p.life, p.end = context.WithCancelCause(context.WithoutCancel(ctx))
	p.beating.Go(p.beat)
	db.presence = p
	return p, nil
}

// leave ends all leases of the process. It needs db.arriving.
func (db *DB) leave() {
	if p := db.presence; p != nil {
		p.end(db.explain(store.ErrLeaseLost))
		p.beating.Wait()
	}
}

func (p *presence) connect(ctx context.Context) (err error) {
	if p.conn, err = p.db.connect(ctx); err != nil {
		return err
	}
	p.spoke.Store(new(time.Now()))
	_, err = p.conn.Exec(ctx, "SELECT set_config('idle_session_timeout', $1, false), pg_advisory_lock_shared($2)",
		strconv.FormatInt(p.db.term.Milliseconds(), 10), p.token)
	if err != nil {
		p.db.disconnect(p.conn)
	}
	return err
}

// beat speaks whenever nothing else has for a while, and closes the connection at the end.
func (p *presence) beat() {
	for p.life.Err() == nil {
		if rest := p.db.beatEvery() - time.Since(*p.spoke.Load()); rest > 0 {
			select {
			case <-p.life.Done():
			case <-time.After(rest):
			}
			continue
		}
		_ = p.exchange(p.conn.Ping) // A failure ends its life.
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.db.disconnect(p.conn)
}

// exchange uses the connection, and ends the presence if that fails. No caller can cut it short, which would close the connection.
func (p *presence) exchange(use func(context.Context) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.err(); err != nil {
		return err
	}
	began := time.Now()
	ctx, cancel := context.WithDeadline(context.WithoutCancel(p.life), p.deadline())
	defer cancel()
	if err := use(ctx); err != nil {
		p.lose(err)
		p.db.pool.Reset() // Its connections have most likely gone the same way.
	}
	if err := p.err(); err != nil {
		return err
	}
	p.spoke.Store(&began)
	return nil
}

// deadline is a little before the server can give the leases to another.
func (p *presence) deadline() time.Time { return p.spoke.Load().Add(p.db.term - p.db.beatEvery()) }

// err returns why the leases have ended, or nil.
func (p *presence) err() error {
	if p.life.Err() == nil && time.Now().After(p.deadline()) {
		p.lose(errStalled)
	}
	return context.Cause(p.life)
}

func (p *presence) lose(reason error) {
	p.end(p.db.explain(fmt.Errorf("%w: %w", store.ErrLeaseLost, reason)))
}
