package store_test

import (
	"context"
	"testing"

	"github.com/syncline/syncline/internal/store"
)

const alone, shared = false, true

func (f *fixture) acquire(name string, shared bool) store.HeldLease {
	f.t.Helper()
	lease := got(f.Acquire(f.t.Context(), name, shared)).must(f.t)
	f.t.Cleanup(lease.Release)
	return lease
}

func (f *fixture) wantTaken(name string, shared bool) {
	f.t.Helper()
	_, err := f.Acquire(f.t.Context(), name, shared)
	wantError(f.t, err, store.ErrLeaseTaken)
}

func (f *fixture) checkLease(l store.Lease) error {
	return f.Update(f.t.Context(), func(ctx context.Context, tx *store.Tx) error { return tx.CheckLease(ctx, l) })
}

func TestALeaseHasOneHolderUntilItIsReleased(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		other := f.another()
		lease := f.acquire("crm", alone)
		f.wantTaken("crm", alone)
		other.wantTaken("crm", alone)
		other.wantTaken("crm", shared)
		check(t, f.checkLease(lease))

		lease.Release()
		check(t, other.checkLease(other.acquire("crm", alone)))
		wantError(t, f.checkLease(lease), store.ErrLeaseLost)
	})
}

func TestASharedLeaseEndsWithItsLastHolder(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		other := f.another()
		first, second := f.acquire("config", shared), other.acquire("config", shared)
		first.Release()
		check(t, other.checkLease(second))
		f.wantTaken("config", alone)

		second.Release()
		check(t, f.checkLease(f.acquire("config", alone)))
	})
}

func TestEachNameIsALeaseOfItsOwn(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		for _, name := range []string{"crm", "CRM", ".", "..", "a/b", "a%2Fb", "hub:config", "migration", "Müller & Söhne"} {
			check(t, f.checkLease(f.acquire(name, alone)))
			f.wantTaken(name, alone)
		}
	})
}

func TestWatchingALeaseLeavesItHeld(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		lease := f.acquire("crm", alone)
		ctx, stop := context.WithCancel(t.Context())
		watched := make(chan error)
		go func() { watched <- lease.Watch(ctx) }()
		got(lease.Holders(ctx)).want(t, 1)
		stop()
		wantError(t, <-watched, context.Canceled)
		check(t, f.checkLease(lease))
	})
}
