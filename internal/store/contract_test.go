package store_test

import (
	"context"
	"log"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/dbtest"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
	"github.com/syncline/syncline/internal/store/sqlite"
)

// The tests of this package are the contract of a store, and each runs on all of these.
var backends = []struct {
	name string
	// create makes room for an empty store.
	create func(testing.TB) opener
}{
	{"sqlite", func(t testing.TB) opener {
		path := filepath.Join(t.TempDir(), "hub.db")
		return func() (store.Backend, error) { return sqlite.Open(t.Context(), path) }
	}},
	{"postgres", func(t testing.TB) opener {
		url := servers.Postgres(t).NewDatabase(t).DSN
		return func() (store.Backend, error) { return postgres.Open(t.Context(), url) }
	}},
}

var servers dbtest.Shared

func TestMain(m *testing.M) {
	m.Run()
	if err := servers.Close(); err != nil {
		log.Fatal(err)
	}
}

// An opener opens the same store at each call, as another process would.
type opener func() (store.Backend, error)

// A fixture is an open store, and the test that uses it.
type fixture struct {
	*store.Store
	t    testing.TB
	open opener
}

func onEachBackend(t *testing.T, test func(*testing.T, *fixture)) {
	t.Parallel()
	for _, b := range backends {
		t.Run(b.name, func(t *testing.T) {
			test(t, (&fixture{t: t, open: b.create(t)}).another())
		})
	}
}

// another opens the store once more.
func (f *fixture) another() *fixture {
	f.t.Helper()
	return f.through(func(b store.Backend) store.Backend { return b })
}

// through opens the store once more, with something laid over its back end.
func (f *fixture) through(wrap func(store.Backend) store.Backend) *fixture {
	f.t.Helper()
	b, err := f.open()
	check(f.t, err)
	s := store.New(wrap(b))
	f.t.Cleanup(func() { check(f.t, s.Close()) })
	return &fixture{Store: s, t: f.t, open: f.open}
}

func (f *fixture) update(do func(context.Context, *store.Tx) error) {
	f.t.Helper()
	check(f.t, f.Update(f.t.Context(), do))
}

func (f *fixture) save(d golden.Decision) {
	f.t.Helper()
	f.update(func(ctx context.Context, tx *store.Tx) error { return tx.Save(ctx, d) })
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A result is what a reading method returned.
type result[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) result[T] { return result[T]{value, err} }

func (r result[T]) must(t testing.TB) T {
	t.Helper()
	check(t, r.err)
	return r.value
}

func (r result[T]) want(t testing.TB, want T) {
	t.Helper()
	equal(t, r.must(t), want)
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.Comparer(model.Value.Identical)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// noon is a time as exact as a store keeps it.
var noon = time.Date(2024, 2, 29, 12, 0, 0, 123456000, time.UTC)

// awkwardKeys are in the order of their bytes. A text column would refuse some, and take others for equal.
var awkwardKeys = []connector.Key{"", "\x00", " ", "007", "7", "7.0", ":", "A", "a", "a\x00", "a\x00b", "a ", "e\u0301", "é", "\xff\xfe"}

func record(id model.RecordID, x golden.Index) *golden.Record {
	return &golden.Record{ID: id, Domain: 1, Version: 1, Created: noon, Fields: []golden.Field{{Value: model.Text(id.String())}}, Index: x}
}

// creating returns the decision that makes new records.
func creating(records ...*golden.Record) golden.Decision {
	var d golden.Decision
	for _, rec := range records {
		d.Records = append(d.Records, golden.Revision{After: rec})
	}
	return d
}

func revising(before, after *golden.Record) golden.Decision {
	return golden.Decision{Records: []golden.Revision{{Before: before, After: after}}}
}

func row(m model.MappingID, k connector.Key) golden.RowKey { return golden.RowKey{Mapping: m, Key: k} }

func linked(k golden.RowKey, id model.RecordID) golden.KeyChange {
	return golden.KeyChange{RowKey: k, KeyState: golden.KeyState{Known: true, Record: id, Linked: true, Digest: ^golden.Digest(id)}}
}

func marked(m model.MappingID, state golden.MarkState) golden.Index {
	return golden.Index{Marks: []golden.Mark{{Mapping: m, State: state}}}
}
