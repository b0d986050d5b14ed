package store_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

var errPanicked = errors.New("the caller recovered from a panic")

// together runs updates that all wait for the store at once, in this order, and returns their results.
func (f *fixture) together(updates ...func(context.Context, *store.Tx) error) []error {
	errs := make([]error, len(updates))
	begun, queued := make(chan struct{}), make(chan struct{})
	var wg sync.WaitGroup
	start := func(i int, do func(context.Context, *store.Tx) error) {
		wg.Go(func() {
			defer func() {
				if recover() != nil {
					errs[i] = errPanicked
				}
			}()
			errs[i] = f.Update(f.t.Context(), do)
		})
	}
	start(0, func(ctx context.Context, tx *store.Tx) error {
		close(begun)
		<-queued
		return updates[0](ctx, tx)
	})
	<-begun
	for i := 1; i < len(updates); i++ {
		for start(i, updates[i]); f.Queued() < i; {
			runtime.Gosched()
		}
	}
	close(queued)
	wg.Wait()
	return errs
}

// A commitCounter counts the commits of a back end. With a failure, it fails them all.
type commitCounter struct {
	store.Backend
	commits int
	failure error
}

type countedTransaction struct {
	store.Transaction
	counter *commitCounter
}

func (c *commitCounter) Begin(ctx context.Context) (store.Transaction, error) {
	tx, err := c.Backend.Begin(ctx)
	return countedTransaction{tx, c}, err
}

func (tx countedTransaction) Commit(ctx context.Context) error {
	if tx.counter.failure != nil {
		tx.Rollback(ctx)
		return tx.counter.failure
	}
	tx.counter.commits++
	return tx.Transaction.Commit(ctx)
}

func TestWaitingCallersShareACommit(t *testing.T) {
	errDisk := errors.New("the disk is full")
	panics := func(context.Context, *store.Tx) error { panic("a bug") }
	type updates = []func(context.Context, *store.Tx) error
	tests := []struct {
		about    string
		shareFor time.Duration
		failure  error
		updates  updates
		errs     []error
		kept     ids
		commits  int
	}{
		{
			about: "one that fails undoes only itself", shareFor: time.Hour,
			updates: updates{create(1, nil), create(2, errRefused), create(3, nil), create(4, errRefused)},
			errs:    []error{nil, errRefused, nil, errRefused}, kept: ids{1, 3}, commits: 1,
		},
		{
			about: "the first fails", shareFor: time.Hour,
			updates: updates{create(1, errRefused), create(2, nil), create(3, nil)},
			errs:    []error{errRefused, nil, nil}, kept: ids{2, 3}, commits: 1,
		},
		{
			about: "the commit fails", shareFor: time.Hour, failure: errDisk,
			updates: updates{create(1, nil), create(2, errRefused), create(3, nil)},
			errs:    []error{errDisk, errRefused, errDisk},
		},
		{
			about: "one panics", shareFor: time.Hour,
			updates: updates{create(1, nil), create(2, nil), panics, create(4, nil)},
			errs:    []error{errPanicked, store.ErrAbandoned, store.ErrAbandoned, nil}, kept: ids{4}, commits: 1,
		},
		{
			about:   "but not once the time is up",
			updates: updates{create(1, nil), create(2, nil), create(3, nil)},
			errs:    []error{nil, nil, nil}, kept: ids{1, 2, 3}, commits: 3,
		},
	}
	for _, tt := range tests {
		t.Run(tt.about, func(t *testing.T) {
			onEachBackend(t, func(t *testing.T, f *fixture) {
				counter := &commitCounter{failure: tt.failure}
				f = f.through(func(b store.Backend) store.Backend {
					counter.Backend = b
					return counter
				})
				f.ShareFor(tt.shareFor)

				for i, err := range f.together(tt.updates...) {
					wantError(t, err, tt.errs[i])
				}
				f.wantRecords(tt.kept...)
				equal(t, counter.commits, tt.commits)
				equal(t, int(got(f.ReadHead(t.Context())).must(t).Tick), len(tt.kept))
			})
		})
	}
}

// A back end may only meet the failure after the update has returned.
func TestARefusedWriteFailsOnlyItsOwnUpdate(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.ShareFor(time.Hour)
		f.update(create(1, nil))
		var failed []bool
		for _, err := range f.together(create(1, nil), create(2, nil), create(1, nil), create(3, nil)) {
			failed = append(failed, err != nil)
		}
		equal(t, failed, []bool{true, false, true, false})
		f.wantRecords(1, 2, 3)
	})
}

func TestALargeUpdateWaitsForNoLaterOne(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		var counter commitCounter
		f = f.through(func(b store.Backend) store.Backend {
			counter.Backend = b
			return &counter
		})
		f.ShareFor(time.Hour)
		var many []*golden.Record
		for i := range model.RecordID(store.LargeUpdate) {
			many = append(many, record(10+i, golden.Index{}))
		}
		large := func(ctx context.Context, tx *store.Tx) error { return tx.Save(ctx, creating(many...)) }
		check(t, errors.Join(f.together(create(1, nil), large, create(2, nil), create(3, nil))...))
		equal(t, counter.commits, 2)
	})
}
