package pglog

import (
	"cmp"
	"database/sql"
	"errors"
	"log"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/dbtest"
)

// The tests run one at a time, since an open transaction in any database holds up the making of a slot.
var servers dbtest.Shared

func TestMain(m *testing.M) {
	m.Run()
	if err := servers.Close(); err != nil {
		log.Fatal(err)
	}
}

// A rig is a database with the tables a and b, and a user's own connection to it.
type rig struct {
	*testing.T
	db  *dbtest.Database
	dsn string
}

func newRig(t *testing.T) *rig { return rigOn(t, servers.Postgres(t)) }

func rigOn(t *testing.T, server *dbtest.Server) *rig {
	db := server.NewDatabase(t)
	db.Exec(t, "CREATE TABLE a (id int PRIMARY KEY, note text)", "CREATE TABLE b (id int PRIMARY KEY, note text)")
	return &rig{T: t, db: db, dsn: db.DSN}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) exec(statements ...string) {
	r.Helper()
	r.db.Exec(r, statements...)
}

// ask returns the one value of a query, in which SLOT stands for the slot's row.
func (r *rig) ask(query string) string {
	r.Helper()
	var value sql.NullString
	query = strings.ReplaceAll(query, "SLOT", "pg_replication_slots WHERE database = current_database()")
	r.must(r.db.DB.QueryRowContext(r.Context(), query).Scan(&value))
	return value.String
}

func (r *rig) want(query, want string) {
	r.Helper()
	if got := r.ask(query); got != want {
		r.Fatalf("%s gives %q, want %q", query, got, want)
	}
}

// until waits for the server to get to a state.
func (r *rig) until(condition string) {
	r.Helper()
	r.await(condition, func() bool { return r.ask(condition) == "true" })
}

// await has a limit only to bound a test that fails.
func (r *rig) await(what string, done func() bool) {
	r.Helper()
	if ok, _ := await(r.Context(), time.Minute, func() (bool, error) { return done(), nil }); !ok {
		r.Fatalf("waited in vain for: %s", what)
	}
}

const published = "SELECT string_agg(tablename, ' ' ORDER BY tablename) FROM pg_publication_tables"

// hub starts a process with a feed for each of some tables, whose key is id.
func (r *rig) hub(tables ...string) []*reader {
	config, err := pgx.ParseConfig(r.dsn)
	r.must(err)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "syncline")
	pool := stdlib.OpenDB(*config)
	s := New(Options{
		Name: "syncline_" + r.db.Name, Connect: pool.Conn, Config: &config.Config,
		Value: func(_ uint32, cell []byte) connector.Value { return connector.Text(string(cell)) },
		Key:   func(cells []connector.Value) connector.Key { return connector.Key(cells[0].Text()) },
	})
	r.Cleanup(func() {
		s.Close()
		r.must(pool.Close())
	})
	readers := make([]*reader, len(tables))
	for i, name := range tables {
		readers[i] = &reader{rig: r, Feed: s.Follow(Table{Name: name, Key: []string{"id"}})}
	}
	return readers
}

// A reader plays the hub for one mapping.
type reader struct {
	*rig
	*Feed
	cursor connector.Cursor
}

// start takes a position and confirms it, as a full comparison does.
func (rd *reader) start() *reader {
	rd.Helper()
	var err error
	rd.cursor, err = rd.Position(rd.Context())
	rd.must(err)
	rd.store()
	return rd
}

func (rd *reader) store() { rd.must(rd.Confirm(rd.Context(), rd.cursor)) }

// rest makes it long ago that the reader stored a cursor.
func (rd *reader) rest() {
	st := rd.slot.stream.Load()
	st.mu.Lock()
	defer st.mu.Unlock()
	st.queues[rd.Feed].storedAt = time.Now().Add(-idleAfter)
}

// watch starts a watcher that is quick to look, and that ends with the test.
func (rd *reader) watch(wake func()) {
	rd.slot.limits.tendEvery = 10 * time.Millisecond
	var watcher sync.WaitGroup
	watcher.Go(func() { rd.Watch(rd.Context(), wake) })
	rd.Cleanup(watcher.Wait)
}

// after gives the reader the cursor of another, as the store does.
func (rd *reader) after(other *reader) *reader {
	rd.cursor = other.cursor
	return rd
}

func (rd *reader) read() (keys []string, _ error) {
	for {
		page, err := rd.Changes(rd.Context(), rd.cursor)
		if err != nil {
			return nil, err
		}
		for _, key := range page.Keys {
			keys = append(keys, string(key))
		}
		if rd.cursor = page.Next; page.CaughtUp {
			return keys, nil
		}
	}
}

// sees requires exactly these keys, parted by spaces, from one read.
func (rd *reader) sees(want string) {
	rd.Helper()
	keys, err := rd.read()
	rd.must(err)
	if !slices.Equal(keys, strings.Fields(want)) {
		rd.Fatalf("the feed has the keys %v, want [%s]", keys, want)
	}
}

func (rd *reader) isLost() {
	rd.Helper()
	if keys, err := rd.read(); !errors.Is(err, connector.ErrCursorLost) {
		rd.Fatalf("the feed has the keys %v and the error %v, want a lost cursor", keys, err)
	}
}

func (rd *reader) at() string {
	c, err := parseCursor(rd.cursor)
	rd.must(err)
	return "'" + c.at.String() + "'"
}

// obstacle returns the one problem that Check finds, and requires Position to fail with it.
func (rd *reader) obstacle(words string) connector.Problem {
	rd.Helper()
	problems, err := rd.Check(rd.Context())
	rd.must(err)
	problems = slices.DeleteFunc(problems, func(p connector.Problem) bool { return p.Warning })
	if len(problems) != 1 || !strings.Contains(problems[0].Error(), words) {
		rd.Fatalf("the check finds %+v, want one problem with %q", problems, words)
	}
	if _, err := rd.Position(rd.Context()); err == nil || err.Error() != problems[0].Error() {
		rd.Fatalf("Position fails with %v, want %v", err, &problems[0])
	}
	return problems[0]
}

func (rd *reader) warns(words string) bool {
	rd.Helper()
	problems, err := rd.Check(rd.Context())
	rd.must(err)
	return slices.ContainsFunc(problems, func(p connector.Problem) bool { return p.Warning && strings.Contains(p.What, words) })
}
