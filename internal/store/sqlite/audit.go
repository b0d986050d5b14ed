package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/syncline/syncline/internal/store"
)

// CheckFile runs SQLite's integrity check, which stops after a hundred complaints.
func (db *DB) CheckFile(ctx context.Context) ([]string, error) {
	var complaints []string
	err := db.Run(ctx, store.Statement{SQL: "PRAGMA integrity_check"}, func(scan store.Scan) error {
		var line string
		err := scan(&line)
		if line != "ok" {
			complaints = append(complaints, line)
		}
		return err
	})
	if cause, ok := errors.AsType[*driver.Error](err); ok && cause.Code()&0xff == codes.SQLITE_CORRUPT {
		return append(complaints, cause.Error()), nil
	}
	return complaints, err
}

// IsLeased shares the lease's lock for an instant, since nothing else tells whether a file is locked. A process
// that tries for the lease just then gets it at its next try. No file is made.
func (db *DB) IsLeased(_ context.Context, name string) (bool, error) {
	if db.path == "" {
		return false, nil
	}
	path, err := filepath.EvalSymlinks(db.path)
	if err != nil {
		return false, db.explain(err)
	}
	lock := flock.New(filepath.Join(path+"-locks", leaseFile(name)), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, db.explain(errors.Join(err, lock.Close()))
}
