package search_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/connectors/sqldb"
	"github.com/syncline/syncline/internal/dbtest"
	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
	"github.com/syncline/syncline/internal/search"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
	"github.com/syncline/syncline/internal/store/sqlite"
)

const worldConfig = `
version: 1
store: %[1]s
domains:
  account:
    fields: {name: text}
  contact:
    title: [name]
    fields:
      name: text
      email: email
      credit: {type: decimal, search: %[2]t}
      seen: {type: datetime, search: %[2]t}
      country: {type: enum, values: [DE, SE, US], search: true}
      secret: {type: text, masked: true, search: true}
      visits: integer
      account: {type: ref, to: account}
      phones: {type: collection, key: [kind], search: %[2]t, fields: {kind: text, number: text}}
    tags: {nordic: "country == 'SE'", hushed: "secret == 'Berg'"}
    match: [{exact: [email]}]
sources:
  crm:
    connector: sqlite
    dsn: crm.db
    mappings:
      account: {table: account, key: id}
      contact: &contact
        table: contact
        key: id
        brake: {at_least: 1000, at_most: 1000}
        fields: {name: name, email: email, credit: credit, seen: seen, country: country, secret: secret, visits: visits, account: account, phones: {table: phone, parent: contact}}
  erp:
    connector: sqlite
    dsn: erp.db
    mappings:
      account: {table: account, key: id}
      contact: {<<: *contact, when_deleted: unlink}
`

const worldSchema = `
PRAGMA synchronous = OFF;
CREATE TABLE account (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT);
CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, credit TEXT, seen TEXT, country TEXT, secret TEXT, visits INTEGER, account INTEGER);
CREATE TABLE phone (id INTEGER PRIMARY KEY AUTOINCREMENT, contact INTEGER, kind TEXT, number TEXT);
INSERT INTO account (name) VALUES ('Acme');`

// A world is a real hub between two systems, with a way into its store.
type world struct {
	t       *testing.T
	rand    *rand.Rand
	dir     string
	where   string
	systems map[string]*sql.DB
	store   *store.Store
	hub     *hub.Hub
	close   func()
}

func onBothStores(t *testing.T, test func(t *testing.T, newStore func() string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, func() string { return filepath.Join(t.TempDir(), "hub.db") }) })
	t.Run("postgres", func(t *testing.T) {
		dsn, stores := dbtest.Postgres(t).NewDatabase(t).DSN, 0
		test(t, func() string {
			stores++
			return fmt.Sprintf("%s?sslmode=disable&schema=store%d", dsn, stores)
		})
	})
}

func newWorld(t *testing.T, where string, seed uint64) *world {
	w := &world{t: t, rand: rand.New(rand.NewPCG(seed, 8)), dir: t.TempDir(), where: where, systems: map[string]*sql.DB{}, close: func() {}}
	for _, name := range []string{"crm", "erp"} {
		db := must(sql.Open("sqlite", filepath.Join(w.dir, name+".db")))
		db.SetMaxOpenConns(1)
		t.Cleanup(func() { must(0, db.Close()) })
		w.systems[name] = db
		w.exec(name, worldSchema)
	}
	w.configure(true)
	if strings.HasPrefix(where, "postgres") {
		w.store = store.New(must(postgres.Open(t.Context(), where)))
	} else {
		w.store = store.New(must(sqlite.Open(t.Context(), where)))
	}
	t.Cleanup(func() {
		w.close()
		must(0, w.store.Close())
	})
	return w
}

// configure opens the hub anew, with more or fewer fields in the index.
func (w *world) configure(more bool) {
	w.close()
	path := filepath.Join(w.dir, "syncline.yaml")
	must(0, os.WriteFile(path, fmt.Appendf(nil, worldConfig, w.where, more), 0o600))
	cfg := must(config.Load(path, config.Parts{Connectors: map[string]connector.Connector{"sqlite": sqldb.SQLite}}, os.LookupEnv))
	w.hub = must(hub.Open(w.t.Context(), cfg, hub.ToWrite, slog.New(slog.DiscardHandler)))
	w.close = func() { must(0, errors.Join(w.hub.Close(), cfg.Close())) }
}

func (w *world) exec(system, statement string, args ...any) {
	must(w.systems[system].ExecContext(w.t.Context(), statement, args...))
}

// sync holds the lease of the index meanwhile, so that only the test feeds it.
func (w *world) sync() {
	lease := must(w.store.Acquire(w.t.Context(), "hub:index", false))
	defer lease.Release()
	must(w.hub.Sync(w.t.Context(), hub.SyncOptions{}))
}

func (w *world) reader() *query.Reader { return must(w.hub.Query(w.t.Context())) }

func (w *world) model() *model.Model {
	q := w.reader()
	m := &model.Model{Domains: []*model.Domain{must(q.Domain("account")), must(q.Domain("contact"))}}
	for _, mp := range m.Domains[0].Mappings {
		m.Sources = append(m.Sources, mp.Source)
	}
	return m
}

// A leaseFunc is a lease that is held for as long as it returns nil.
type leaseFunc func() error

func (f leaseFunc) Check(context.Context, store.Runner, store.Fence) error { return f() }

func (w *world) feed(segmentSize int) {
	f := search.NewFeeder(w.store, leaseFunc(func() error { return nil }), w.model())
	f.SetSizes(segmentSize, 1)
	must(0, f.CatchUp(w.t.Context()))
}

// compile returns a search of contacts that takes nothing for a key, and masks nothing.
func (w *world) compile(q search.Query) *search.Search {
	m := w.model()
	return must(search.Compile(search.Scope{
		Model: m, Domain: m.Domain("contact"), Sees: func(*model.Field) bool { return true },
		Named: func(_ *model.Domain, text string) ([]model.RecordID, error) {
			if id, ok := model.ParseRecordID(text); ok {
				return []model.RecordID{id}, nil
			}
			return nil, nil
		},
	}, q))
}

func (w *world) records(domain string) (all []query.Record) {
	q := w.reader()
	for rec, err := range q.Records(w.t.Context(), must(q.Domain(domain)), true) {
		all = append(all, must(rec, err))
	}
	return all
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
