package sqlite_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

// execute runs a statement as some other program would.
func execute(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.ExecContext(t.Context(), statement)
	check(t, errors.Join(err, db.Close()))
}

func TestAFileThatIsNoUsableStoreIsLeftAsItIs(t *testing.T) {
	tests := []struct {
		about   string
		prepare func(t *testing.T, path string)
		want    string
	}{
		{"a newer store", func(t *testing.T, path string) {
			check(t, open(t, path).Close())
			execute(t, path, fmt.Sprintf("INSERT INTO %s (version_id, is_applied) VALUES (%d, 1)", store.MigrationsTable, store.Format+1))
		}, "use the newer Syncline"},
		{"a user's database", func(t *testing.T, path string) {
			execute(t, path, "CREATE TABLE customer (name); INSERT INTO customer VALUES ('Ada')")
		}, "some other database"},
		{"another program's empty file", func(t *testing.T, path string) {
			execute(t, path, "PRAGMA application_id = 7")
		}, "some other database"},
		{"no database", func(t *testing.T, path string) {
			check(t, os.WriteFile(path, bytes.Repeat([]byte("id,name\n"), 100), 0o600))
		}, "is no store"},
	}
	for _, tt := range tests {
		t.Run(tt.about, func(t *testing.T) {
			path := newPath(t)
			tt.prepare(t, path)
			before, err := os.ReadFile(path)
			check(t, err)

			_, err = sqlite.Open(t.Context(), path)
			wantMessage(t, err, "hub.db", tt.want)
			if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
				t.Errorf("the file has changed (%v)", err)
			}
		})
	}
}

func TestAPathThatCanHoldNoFileIsExplained(t *testing.T) {
	dir := t.TempDir()
	_, err := sqlite.Open(t.Context(), filepath.Join(dir, "typo", "hub.db"))
	wantMessage(t, err, "typo", "make its folder")
	_, err = sqlite.Open(t.Context(), dir)
	wantMessage(t, err, "it must be a file")
	if made, err := os.ReadDir(dir); err != nil || len(made) > 0 {
		t.Errorf("made %v (%v)", made, err)
	}
}

func TestProcessesThatStartAtOnceMigrateOnce(t *testing.T) {
	for range 5 {
		path := newPath(t)
		var others []*process
		for range 4 {
			others = append(others, startProcess(t, path))
		}
		for _, p := range others {
			_, err := io.WriteString(p.in, "open\n")
			check(t, err)
		}
		for _, p := range others {
			p.awaitOK(t)
			p.kill()
		}
		got := ask(t, open(t, path), "SELECT count(*) FROM "+store.MigrationsTable+" WHERE version_id > 0")
		if got != strconv.Itoa(store.Format) {
			t.Errorf("%s migrations were run", got)
		}
	}
}
