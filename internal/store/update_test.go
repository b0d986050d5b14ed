package store_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

var errRefused = errors.New("refused")

// create returns an update that makes a record, and then ends with err.
func create(id model.RecordID, err error) func(context.Context, *store.Tx) error {
	return func(ctx context.Context, tx *store.Tx) error {
		return errors.Join(tx.Save(ctx, creating(record(id, marked(1, golden.Due)))), err)
	}
}

func (f *fixture) wantRecords(want ...model.RecordID) {
	f.t.Helper()
	got(f.RecordIDs(f.t.Context(), 0, 0, 99)).want(f.t, want)
	got(f.Marked(f.t.Context(), golden.Mark{Mapping: 1, State: golden.Due}, 0, 99)).want(f.t, want)
}

func wantError(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

func TestWhatIsCommittedIsThereAfterReopening(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.update(func(ctx context.Context, tx *store.Tx) error {
			tx.Head.Config = 1<<64 - 1
			return create(1, nil)(ctx, tx)
		})
		check(t, f.Close())

		f = f.another()
		f.wantRecords(1)
		got(f.ReadHead(t.Context())).want(t, store.Head{Tick: 1, NextPosition: 1, Config: 1<<64 - 1})
	})
}

func TestAnUpdateThatFailsOrWritesNothingLeavesNoTrace(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		before, changed := got(f.ReadHead(t.Context())).must(t), f.Changed()
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()

		wantError(t, f.Update(t.Context(), create(1, errRefused)), errRefused)
		wantError(t, f.Update(cancelled, create(2, nil)), context.Canceled)
		f.save(golden.Decision{NextID: 99})
		f.update(func(ctx context.Context, tx *store.Tx) error { return tx.DropRereads(ctx, nil, 0) })

		f.wantRecords()
		got(f.ReadHead(t.Context())).want(t, before)
		equal(t, isClosed(changed), false)
	})
}

func TestAnUpdateThatHasBegunIsNotCancelled(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		check(t, f.Update(ctx, func(ctx context.Context, tx *store.Tx) error {
			cancel()
			return create(1, nil)(ctx, tx)
		}))
		f.wantRecords(1)
	})
}

func TestOnlyAnUpdateSeesItsWritesBeforeTheCommit(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		var inside, outside result[int]
		f.update(func(ctx context.Context, tx *store.Tx) error {
			err := create(1, nil)(ctx, tx)
			inside, outside = got(tx.CountRecords(ctx, 1)), got(f.CountRecords(ctx, 1))
			return err
		})
		inside.want(t, 1)
		outside.want(t, 0)
	})
}

func TestWritersInSeveralProcessesTakeTurns(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		const each = 20
		other := f.another()
		var wg sync.WaitGroup
		for _, s := range []*fixture{f, f, other, other} {
			wg.Go(func() {
				for range each {
					wantError(t, s.Update(t.Context(), func(ctx context.Context, tx *store.Tx) error {
						return tx.ChangeState(ctx, 1, func(s *store.MappingState) { s.Asked++ })
					}), nil)
				}
			})
		}
		wg.Wait()

		o := got(f.Overview(t.Context())).must(t)
		equal(t, o.Mappings[1].Asked, 4*each)
		equal(t, o.Head.Tick, 4*each)
	})
}

func TestChangedHearsOfEveryProcess(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		changed := f.Changed()
		f.update(create(1, nil))
		equal(t, isClosed(changed), true)
		equal(t, isClosed(f.Changed()), false)

		// A commit that comes before Watch has begun must not be missed either.
		other := f.another()
		changed = f.Changed()
		other.update(create(2, nil))
		ctx, stop := context.WithCancel(t.Context())
		var watching sync.WaitGroup
		watching.Go(func() { f.Watch(ctx) })
		defer watching.Wait()
		defer stop()
		<-changed

		changed = f.Changed()
		other.update(create(3, nil))
		<-changed
		f.wantRecords(1, 2, 3)
	})
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func TestAnOpenStoreStopsWritingWhenItIsNoLongerUsable(t *testing.T) {
	for statement, want := range map[string]string{
		"INSERT INTO " + store.MigrationsTable + " (version_id, is_applied) VALUES (99, true)": "newer Syncline",
		"DELETE FROM head": "the head row is missing",
	} {
		t.Run(want, func(t *testing.T) {
			onEachBackend(t, func(t *testing.T, f *fixture) {
				other, err := f.open()
				if err != nil {
					t.Fatal(err)
				}
				tx, err := other.Begin(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				if err := errors.Join(tx.Run(t.Context(), store.Statement{SQL: statement}, nil), tx.Commit(t.Context()), other.Close()); err != nil {
					t.Fatal(err)
				}
				err = f.Update(t.Context(), func(context.Context, *store.Tx) error { return errors.New("the update ran") })
				if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "store ") {
					t.Errorf("got %v", err)
				}
			})
		})
	}
}
