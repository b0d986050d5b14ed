package e2e_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"testing"
)

// A gate holds each commit to a store in PostgreSQL until the test lets it pass.
//
// The hub commits before it writes to a source, and again to note the reply. So to kill it at each commit,
// once with that commit landing and once without, is to kill it on both sides of every write.
type gate struct {
	store *database
	// conn holds the lock for which the next commit waits.
	conn *sql.Conn
}

func newGate(t *testing.T) *gate {
	store := newPostgres(t)
	check(t, hubStore{t, "postgres", store.dsn}.open(store.dsn).Close())
	store.exec(`CREATE SEQUENCE commits;
		CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS
			$$BEGIN PERFORM pg_advisory_xact_lock_shared(0, nextval('public.commits')::int); RETURN NULL; END$$;
		CREATE CONSTRAINT TRIGGER gate AFTER UPDATE ON syncline_store.head INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION gate()`)
	conn, err := store.db.Conn(t.Context())
	check(t, err)
	t.Cleanup(func() { check(t, conn.Close()) })
	return &gate{store, conn}
}

// A fate is what becomes of a commit at the gate.
type fate string

const (
	passes       fate = ""
	killedBefore fate = "before"
	killedAfter  fate = "after"
)

// sync runs a sync, and asks for the fate of each of its commits, counted from 1. It reports whether one was fatal.
func (g *gate) sync(h *hub, judge func(commit int) fate) (killed bool) {
	t := h.t
	t.Helper()
	g.exec("SELECT setval('commits', 1, false), pg_advisory_lock(0, 1)")
	defer g.exec("SELECT pg_advisory_unlock_all()")

	ctx, kill := context.WithTimeout(t.Context(), patience)
	defer kill()
	var output bytes.Buffer
	cmd := h.command(ctx, "sync")
	cmd.Stdout, cmd.Stderr = &output, &output
	check(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()

	for commit := 1; ; commit++ {
		backend, waits := g.waiting(commit)
		for ; !waits; backend, waits = g.waiting(commit) {
			if len(ended) > 0 {
				if err := <-ended; err != nil {
					t.Fatalf("sync: %v\n%s", err, &output)
				}
				return false
			}
		}
		if f := judge(commit); f != passes {
			kill()
			<-ended
			g.finish(backend, f)
			return true
		}
		g.exec("SELECT pg_advisory_lock(0, $1::int + 1), pg_advisory_unlock(0, $1::int)", commit)
	}
}

// waiting returns the server's process in which a commit waits, if it has come. It pauses first, so it can be polled.
func (g *gate) waiting(commit int) (backend int, ok bool) {
	err := g.conn.QueryRowContext(g.store.t.Context(), `
		SELECT l.pid FROM pg_sleep(0.005), pg_locks l JOIN pg_database d ON d.oid = l.database
		WHERE datname = current_database() AND locktype = 'advisory' AND NOT granted AND (classid, objid::int) = (0, $1)`, commit).Scan(&backend)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, false
	}
	check(g.store.t, err)
	return backend, true
}

// finish deals with the commit that a dead hub has left waiting, and returns once the server has freed its leases.
func (g *gate) finish(backend int, f fate) {
	const hubs = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'syncline store'"
	if f == killedAfter {
		g.exec("SELECT pg_advisory_unlock_all()")
	} else {
		g.exec("SELECT pg_terminate_backend($1)", backend)
	}
	g.store.wantSoon("SELECT pid " + hubs)
}

func (g *gate) exec(statement string, args ...any) {
	g.store.t.Helper()
	_, err := g.conn.ExecContext(g.store.t.Context(), statement, args...)
	check(g.store.t, err)
}
