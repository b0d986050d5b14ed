package engine

import (
	"context"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// RunJob does one chunk of the job whose turn it is, if there is one. Any process may.
func (e *Engine) RunJob(ctx context.Context) error {
	return e.update(ctx, func(ctx context.Context, t *txn) error {
		job, ok, err := t.NextJob(ctx)
		if err != nil || !ok {
			return err
		}
		run := &Run{Kind: store.UpkeepRun, id: job.Run}
		last, err := t.runChunk(ctx, run, job)
		if err != nil {
			return err
		}
		if last == 0 {
			return t.DropJob(ctx, job)
		}
		job.After, job.Run = last, run.id
		return t.PutJob(ctx, job)
	})
}

// runChunk returns the id at which it stopped, or zero if the job is done.
func (t *txn) runChunk(ctx context.Context, run *Run, job store.Job) (int64, error) {
	after, m := model.RecordID(job.After), t.model.MappingByID(model.MappingID(job.Subject))
	var ids []model.RecordID
	var err error
	do := (*golden.Set).Revisit
	switch {
	case job.Kind == store.RevisitDomain:
		ids, err = t.RecordIDs(ctx, model.DomainID(job.Subject), after, BatchSize)
	case job.Kind == store.RevisitReferrers:
		ids, err = t.Referrers(ctx, golden.Target(job.Subject), after, BatchSize)
	case job.Kind == store.ForgetMapping && m == nil:
		return t.closeCases(ctx, run, job)
	case job.Kind == store.ForgetMapping || m == nil:
		return 0, nil // The config has changed again since.
	case job.Kind == store.Resend:
		ids, err = t.RecordIDs(ctx, m.Domain.ID, after, BatchSize)
		do = func(s *golden.Set, id model.RecordID) { s.Resend(m, id, nil) }
	default:
		run.Kind, run.Mapping = store.ReadRun, m.ID
		ids, do, err = t.releasedLosses(ctx, m, job)
	}
	if err != nil {
		return 0, err
	}
	if err := t.forEach(ctx, run, ids, do); err != nil || len(ids) < BatchSize {
		return 0, err
	}
	return int64(ids[len(ids)-1]), nil
}

func (t *txn) releasedLosses(ctx context.Context, m *model.Mapping, job store.Job) ([]model.RecordID, func(*golden.Set, model.RecordID), error) {
	apply, state := job.Kind == store.ApplyLosses, store.ToRevert
	if apply {
		state = store.ToApply
	}
	losses, err := t.Losses(ctx, m.ID, state, model.RecordID(job.After), BatchSize)
	var ids []model.RecordID
	hazards := map[model.RecordID][]golden.Hazard{}
	for _, l := range losses {
		if hazards[l.Record] == nil {
			ids = append(ids, l.Record)
		}
		hazards[l.Record] = append(hazards[l.Record], l.Hazard)
	}
	return ids, func(s *golden.Set, id model.RecordID) { s.Release(m, id, hazards[id], apply) }, err
}

func (t *txn) closeCases(ctx context.Context, run *Run, job store.Job) (int64, error) {
	page, err := t.CasePage(ctx, false, model.CaseID(job.After), BatchSize)
	if err != nil || len(page) == 0 {
		return 0, err
	}
	_, err = t.decide(ctx, run, func(s *golden.Set) error {
		for _, c := range page {
			if int64(c.Mapping) == job.Subject && c.Record == 0 {
				s.CloseCases(golden.RowKey{Mapping: c.Mapping, Key: c.Key})
			}
		}
		return nil
	})
	return int64(page[len(page)-1].ID), err
}
