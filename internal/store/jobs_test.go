package store_test

import (
	"context"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

func (f *fixture) putJob(job store.Job) {
	f.t.Helper()
	f.update(func(ctx context.Context, tx *store.Tx) error { return tx.PutJob(ctx, job) })
}

// drainJobs drops the jobs in their order, and returns them.
func (f *fixture) drainJobs() (jobs []store.Job) {
	f.t.Helper()
	f.update(func(ctx context.Context, tx *store.Tx) error {
		for {
			job, ok, err := tx.NextJob(ctx)
			if err != nil || !ok {
				return err
			}
			jobs = append(jobs, job)
			if err := tx.DropJob(ctx, job); err != nil {
				return err
			}
		}
	})
	return jobs
}

func TestJobsGoByKindAndThereIsOneForASubject(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		want := []store.Job{{Kind: store.RevisitDomain, Subject: 9, After: 500, Run: 7}, {Kind: store.Resend, Subject: 1}, {Kind: store.Resend, Subject: 2}}
		f.putJob(store.Job{Kind: store.Resend, Subject: 2, After: 500, Run: 7})
		f.putJob(store.Job{Kind: store.RevisitDomain, Subject: 9})
		for _, job := range want {
			f.putJob(job)
		}
		equal(t, f.drainJobs(), want)
	})
}

func TestOnlyATargetWithReferrersGetsAJob(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		refers := golden.Index{Targets: []golden.Target{-5, 6}}
		f.save(creating(record(1, refers), record(2, refers)))
		f.save(golden.Decision{Targets: []golden.Target{-5, 7}})

		equal(t, f.drainJobs(), []store.Job{{Kind: store.RevisitReferrers, Subject: -5}})
	})
}

func TestReferrersAreTakenOnceForWholeTargets(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		refers := func(targets ...golden.Target) golden.Index { return golden.Index{Targets: targets} }
		f.save(creating(record(1, refers(5, 6, 7)), record(2, refers(5, 6, 7)), record(3, refers(7))))
		for _, target := range []int64{5, 6, 7, 8} {
			f.putJob(store.Job{Kind: store.RevisitReferrers, Subject: target})
		}
		take := func(limit int) (ids []model.RecordID) {
			f.update(func(ctx context.Context, tx *store.Tx) (err error) {
				ids, _, err = tx.TakeReferrers(ctx, limit)
				return err
			})
			return ids
		}
		equal(t, take(2), []model.RecordID{1, 2})
		equal(t, take(2), nil)
		equal(t, f.drainJobs(), []store.Job{{Kind: store.RevisitReferrers, Subject: 7}, {Kind: store.RevisitReferrers, Subject: 8}})
	})
}
