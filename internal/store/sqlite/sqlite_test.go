package sqlite_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "hub.db") }

func open(t *testing.T, path string) *sqlite.DB {
	t.Helper()
	db, err := sqlite.Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

func begin(t *testing.T, db *sqlite.DB) store.Transaction {
	t.Helper()
	tx, err := db.Begin(t.Context())
	check(t, err)
	t.Cleanup(func() { tx.Rollback(context.WithoutCancel(t.Context())) })
	return tx
}

// ask returns the one value that a statement yields.
func ask(t *testing.T, r store.Runner, sql string) (value string) {
	t.Helper()
	check(t, r.Run(t.Context(), store.Statement{SQL: sql}, func(scan store.Scan) error { return scan(&value) }))
	return value
}

func wantMessage(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func queueJob(ctx context.Context, tx *store.Tx) error {
	return tx.PutJob(ctx, store.Job{Kind: store.Resend})
}

func TestTheWriterIsDurableAndOverwritesWhatItDeletes(t *testing.T) {
	path := newPath(t)
	for _, about := range []string{"new", "reopened"} {
		t.Run(about, func(t *testing.T) {
			tx := begin(t, open(t, path))
			for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "secure_delete": "1"} {
				if got := ask(t, tx, "PRAGMA "+pragma); got != want {
					t.Errorf("%s is %s, want %s", pragma, got, want)
				}
			}
		})
	}
}

func TestReadersCannotWrite(t *testing.T) {
	wantMessage(t, open(t, newPath(t)).Run(t.Context(), store.Statement{SQL: "DELETE FROM head"}, nil), "readonly")
}

func TestAPathIsTakenAsItIsSpelled(t *testing.T) {
	for _, path := range []string{"my hub.db", "a?mode=memory", "a#b.db", "100%.db", "a%20b.db", "Ångström.db", "file:hub.db", ":memory:"} {
		t.Run(path, func(t *testing.T) {
			t.Chdir(t.TempDir())
			db := open(t, path)
			check(t, store.New(db).Update(t.Context(), queueJob))
			check(t, db.Close())

			_, err := os.Stat(path)
			check(t, err)
			if got := ask(t, open(t, path), "SELECT count(*) FROM jobs"); got != "1" {
				t.Errorf("%s jobs after reopening", got)
			}
		})
	}
}

func TestAFullDiskKeepsNothingAndIsOutlasted(t *testing.T) {
	db := open(t, newPath(t))
	s := store.New(db)
	limit := func(pages string) {
		tx, err := db.Begin(t.Context())
		check(t, err)
		ask(t, tx, "PRAGMA max_page_count = "+pages)
		check(t, tx.Commit(t.Context()))
	}
	grow := func(ctx context.Context, tx *store.Tx) error {
		if err := queueJob(ctx, tx); err != nil {
			return err
		}
		return tx.ChangeState(ctx, 1, func(s *store.MappingState) { s.Cursor = make([]byte, 100_000) })
	}

	limit("1")
	wantMessage(t, s.Update(t.Context(), grow), "hub.db", "disk has room")
	if got := ask(t, db, "SELECT count(*) FROM jobs"); got != "0" {
		t.Errorf("%s jobs were kept", got)
	}
	limit("1000")
	check(t, s.Update(t.Context(), grow))
}

func TestStoresInMemoryAreApart(t *testing.T) {
	for range 2 {
		db, err := sqlite.OpenMemory(t.Context())
		check(t, err)
		t.Cleanup(func() { check(t, db.Close()) })
		s := store.New(db)
		lease, err := s.Acquire(t.Context(), "crm", false)
		check(t, err)
		check(t, s.Update(t.Context(), func(ctx context.Context, tx *store.Tx) error {
			return errors.Join(tx.CheckLease(ctx, lease), queueJob(ctx, tx))
		}))
		if got := ask(t, db, "SELECT tick FROM head"); got != "1" {
			t.Errorf("the tick is %s after one update", got)
		}
	}
}

func TestAFileThatWasReplacedIsNotWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hub.db")
	db := open(t, path)
	if err := errors.Join(os.Rename(path, path+".old"), os.WriteFile(path, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	tx, err := db.Begin(t.Context())
	if err == nil {
		tx.Rollback(t.Context())
	}
	if err == nil || !strings.Contains(err.Error(), "removed or replaced") {
		t.Errorf("got %v", err)
	}
}
