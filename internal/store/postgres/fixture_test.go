package postgres_test

import (
	"context"
	"log"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
)

var servers dbtest.Shared

func TestMain(m *testing.M) {
	m.Run()
	if err := servers.Close(); err != nil {
		log.Fatal(err)
	}
}

func newDatabase(t *testing.T) *dbtest.Database {
	t.Helper()
	return servers.Postgres(t).NewDatabase(t)
}

func open(t *testing.T, dsn string) *postgres.DB {
	t.Helper()
	db, err := postgres.Open(t.Context(), dsn)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

func acquire(t *testing.T, db *postgres.DB, shared bool) store.HeldLease {
	t.Helper()
	lease, err := db.Acquire(t.Context(), "crm", shared)
	check(t, err)
	t.Cleanup(lease.Release)
	return lease
}

func queueJob(ctx context.Context, tx *store.Tx) error {
	return tx.PutJob(ctx, store.Job{Kind: store.Resend})
}

// ask returns the one value of a query.
func ask(t *testing.T, d *dbtest.Database, query string) (value string) {
	t.Helper()
	check(t, d.DB.QueryRowContext(t.Context(), query).Scan(&value))
	return value
}

func wantAnswer(t *testing.T, d *dbtest.Database, query, want string) {
	t.Helper()
	if got := ask(t, d, query); got != want {
		t.Errorf("%s: got %s, want %s", query, got, want)
	}
}

func wantMessage(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }
