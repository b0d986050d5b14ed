package sqlite

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/syncline/syncline/internal/store"
)

// Acquire locks a file named for the lease.
func (db *DB) Acquire(_ context.Context, name string, shared bool) (store.Lease, error) {
	if db.path == "" {
		return freeLease{}, nil
	}
	lock, err := db.lockFile(name)
	if err != nil {
		return nil, db.explain(err)
	}
	try := lock.TryLock
	if shared {
		try = lock.TryRLock
	}
	if got, err := try(); err != nil {
		return nil, db.explain(err)
	} else if !got {
		return nil, store.ErrLeaseTaken
	}
	l := &fileLease{lock: lock}
	if l.file, err = os.Stat(lock.Path()); err != nil {
		l.Release()
		return nil, db.explain(err)
	}
	return l, nil
}

func (db *DB) lockFile(name string) (*flock.Flock, error) {
	dir := db.path + "-locks"
	return flock.New(filepath.Join(dir, url.QueryEscape(name))), os.MkdirAll(dir, 0o750)
}

type fileLease struct {
	lock *flock.Flock
	file os.FileInfo
}

// Check notices a lock file that was removed, since another process could lock a new one.
func (l *fileLease) Check(context.Context, store.Runner) error {
	now, err := os.Stat(l.lock.Path())
	if err != nil || !os.SameFile(l.file, now) || !l.lock.Locked() && !l.lock.RLocked() {
		return store.ErrLeaseLost
	}
	return nil
}

func (l *fileLease) Release() { _ = l.lock.Close() } // The process's end frees it at the latest.

// freeLease is a lease on a store that no other process can see.
type freeLease struct{}

func (freeLease) Check(context.Context, store.Runner) error { return nil }
func (freeLease) Release()                                  {}
