package sqlite_test

import (
	"errors"
	"os"
	"testing"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

func acquire(t *testing.T, db *sqlite.DB) store.Lease {
	t.Helper()
	lease, err := db.Acquire(t.Context(), "crm", false)
	check(t, err)
	t.Cleanup(lease.Release)
	return lease
}

func wantTaken(t *testing.T, db *sqlite.DB) {
	t.Helper()
	if _, err := db.Acquire(t.Context(), "crm", false); !errors.Is(err, store.ErrLeaseTaken) {
		t.Errorf("got %v, want the lease to be taken", err)
	}
}

func TestAKilledProcessLeavesItsCommitsAndFreesItsLease(t *testing.T) {
	path := newPath(t)
	other := startProcess(t, path)
	other.do(t, "open", "lease", "write")
	db := open(t, path)
	wantTaken(t, db)

	other.kill()
	acquire(t, db)
	if got := ask(t, db, "SELECT count(*) FROM jobs"); got != "1" {
		t.Errorf("%s jobs are left", got)
	}
}

func TestALeaseIsLostWithItsFile(t *testing.T) {
	path := newPath(t)
	db := open(t, path)
	first := acquire(t, db)
	check(t, os.RemoveAll(path+"-locks"))
	check(t, acquire(t, db).Check(t.Context(), db, 0))

	if err := first.Check(t.Context(), db, 0); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("got %v, want the lease to be lost", err)
	}
}

func TestALinkToAStoreLeadsToItsLeases(t *testing.T) {
	path, link := newPath(t), newPath(t)
	check(t, os.Symlink(path, link))
	// The link leads nowhere until the store is made through it.
	acquire(t, open(t, link))
	wantTaken(t, open(t, path))
	wantTaken(t, open(t, link))
}
