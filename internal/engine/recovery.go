package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// BeginRecovery prepares a store that has been loaded from a backup to take the place of the one that had a head,
// which is zero if that is not known. It returns the mappings that the recovery does not wait for.
//
// Such a store has forgotten what the hub has done since. So each mapping goes through the stages of [store.Stage],
// all in step, and nothing is written until they are through.
func BeginRecovery(ctx context.Context, s *store.Store, spec *model.Model, replaced store.Head, epoch int64) (paused []string, err error) {
	err = s.Update(ctx, func(ctx context.Context, tx *store.Tx) error {
		catalog, _, err := tx.Catalog(ctx)
		if err != nil {
			return err
		}
		// The config may have gained mappings since, and the hub will have written to those too.
		bound, catalog := spec.Bind(catalog)
		for i := range catalog.Mappings {
			m := bound.MappingByID(model.MappingID(i + 1))
			if err := tx.ChangeState(ctx, model.MappingID(i+1), func(s *store.MappingState) {
				if m != nil && (m.Paused || s.ReadsPaused) {
					paused = append(paused, m.String())
				}
				rewind(s, model.RecordID(tx.Head.NextID))
			}); err != nil {
				return err
			}
		}
		// Ids include the time, but a clock can be wrong.
		tx.Head.NextID, tx.Head.Tick = max(tx.Head.NextID, replaced.NextID), max(tx.Head.Tick, replaced.Tick+1)
		return tx.SetEpoch(ctx, epoch)
	})
	return paused, err
}

// rewind has a mapping compared whole. A source may have discarded the changes after an old cursor without a word.
func rewind(s *store.MappingState, firstNew model.RecordID) {
	s.Cursor, s.ComparedAt, s.Behind, s.ReadFailure, s.WriteFailure = nil, time.Time{}, true, nil, nil
	if s.Recovery.Stage == 0 {
		s.Recovery.FirstNew = firstNew
	}
	s.Recovery.Stage = store.Comparing
}

// Stage returns how far a mapping has got in its recovery, or zero if it needs none.
func (v View) Stage(m *model.Mapping) store.Stage { return v.Mappings[m.ID].Recovery.Stage }

// Recovering lists the mappings for whose recovery all writes wait, the one that is furthest behind first.
// One that is paused is left out, and recovers when it is resumed.
//
// Within a stage, domains come after those that they refer to, since a row is also known by its references. And
// mappings that go both ways come first, since their rows are the likeliest to be current.
func (v View) Recovering() []*model.Mapping {
	list := slices.DeleteFunc(v.Model.Mappings(), func(m *model.Mapping) bool { return v.Stage(m) == 0 || v.ReadsPaused(m) })
	slices.SortStableFunc(list, func(a, b *model.Mapping) int {
		return cmp.Or(cmp.Compare(v.Stage(a), v.Stage(b)), cmp.Compare(v.depth(a.Domain), v.depth(b.Domain)), cmp.Compare(a.Direction, b.Direction))
	})
	return list
}

// depth counts the domains that one refers to, directly or not, and itself.
func (v View) depth(d *model.Domain) int {
	reached := []*model.Domain{d}
	for i := 0; i < len(reached); i++ {
		for _, m := range reached[i].Mappings {
			for _, e := range m.Entries {
				for _, ref := range e.Refs() {
					if to := v.Model.Domain(ref.Field.To); !slices.Contains(reached, to) {
						reached = append(reached, to)
					}
				}
			}
		}
	}
	return len(reached)
}

// MayRecover reports whether it is a mapping's turn to do a stage that follows the comparison.
func (v View) MayRecover(m *model.Mapping) bool {
	return v.Stage(m) > store.Comparing && !v.ReadsPaused(m) && v.Recovering()[0] == m
}

// postponeWork hides the work that a mapping's recovery deals with, or that must wait for its end.
func postponeWork(o store.Overview) {
	for id, m := range o.Mappings {
		if m.Recovery.Stage != 0 {
			o.Mappings[id] = store.MappingOverview{MappingState: m.MappingState}
		}
	}
}

// Recall is Observe for a mapping in a stage of its recovery. What is read after the comparison would slip past the
// stages that are done, and so is only noted to be read again.
func (p *Port) Recall(ctx context.Context, run *Run, stage store.Stage, in Intake) error {
	return p.update(ctx, func(ctx context.Context, t *txn) error {
		m := t.model.MappingByID(run.Mapping)
		if _, err := t.decide(ctx, run, func(s *golden.Set) error {
			for _, obs := range in.Observations {
				if stage == store.Comparing {
					s.Recall(m, obs)
				} else if obs.Presence != golden.Keyless {
					s.Refresh(golden.RowKey{Mapping: m.ID, Key: obs.Key})
				}
			}
			return nil
		}); err != nil || in.Note == nil {
			return err
		}
		return t.ChangeState(ctx, m.ID, in.Note)
	})
}

// Reconcile does the stage of Weighing or Concluding, for a mapping and all of its domain that are as far.
func (p *Port) Reconcile(ctx context.Context, v View, m *model.Mapping) error {
	stage, run := v.Stage(m), &Run{Kind: store.UpkeepRun}
	var mappings []model.MappingID
	for _, other := range v.Recovering() {
		if other.Domain == m.Domain && v.Stage(other) == stage {
			mappings = append(mappings, other.ID)
		}
	}
	if err := p.eachRecord(ctx, m.Domain, func(rec *golden.Record) bool { return rec.IsUnreconciled(mappings) },
		func(ctx context.Context, t *txn, ids []model.RecordID) error {
			return t.forEach(ctx, run, ids, func(s *golden.Set, id model.RecordID) { s.Reconcile(id, mappings, stage == store.Concluding) })
		}); err != nil {
		return err
	}
	return p.EndStage(ctx, mappings...)
}

// EndStage takes mappings to the next stage of their recovery, or out of the last.
func (p *Port) EndStage(ctx context.Context, ids ...model.MappingID) error {
	return p.update(ctx, func(ctx context.Context, t *txn) error {
		for _, id := range ids {
			if err := t.ChangeState(ctx, id, func(s *store.MappingState) {
				if s.WriteFailure = nil; s.Recovery.Stage == store.Concluding {
					s.Recovery = store.Recovery{}
				} else {
					s.Recovery.Stage++
				}
			}); err != nil {
				return err
			}
		}
		return nil
	})
}

// Pair links the unknown rows of the run's mapping to the records that lack a row there. Began is the tick from
// before they were read. Since the best fit must win, it holds the outlines of all such records at once.
func (p *Port) Pair(ctx context.Context, v View, run *Run, rows []golden.Observation, began golden.Tick) error {
	m, recovery := v.Model.MappingByID(run.Mapping), v.Mappings[run.Mapping].Recovery
	var outlines []golden.Outline
	if err := p.eachRecord(ctx, m.Domain, func(rec *golden.Record) bool { return rec.WantsRow(m) },
		func(ctx context.Context, t *txn, ids []model.RecordID) error {
			known := len(outlines)
			_, err := t.decide(ctx, run, func(s *golden.Set) error {
				outlines = append(outlines[:known], s.Outlines(t.model.MappingByID(m.ID), ids, recovery.FirstNew)...)
				return nil
			})
			return err
		}); err != nil {
		return err
	}
	for strays := range slices.Chunk(golden.PairRows(m, rows, outlines, recovery.Stage == store.PairingAgain), BatchSize) {
		keys := make([]golden.RowKey, len(strays))
		for i, stray := range strays {
			keys[i] = golden.RowKey{Mapping: m.ID, Key: stray.Key}
		}
		if err := p.update(ctx, func(ctx context.Context, t *txn) error {
			if err := t.DropRereads(ctx, keys, began); err != nil {
				return err
			}
			_, err := t.decide(ctx, run, func(s *golden.Set) error {
				for _, stray := range strays {
					s.Rejoin(t.model.MappingByID(m.ID), stray)
				}
				return nil
			})
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// eachRecord calls do in a transaction for each batch of the records of a domain that are wanted.
func (p *Port) eachRecord(ctx context.Context, d *model.Domain, wanted func(*golden.Record) bool, do func(context.Context, *txn, []model.RecordID) error) error {
	for after := model.RecordID(0); ; {
		page, err := p.store.RecordPage(ctx, d.ID, after, BatchSize)
		if err != nil || len(page) == 0 {
			return err
		}
		after = page[len(page)-1].ID
		var ids []model.RecordID
		for _, rec := range page {
			if wanted(rec) {
				ids = append(ids, rec.ID)
			}
		}
		if len(ids) == 0 {
			continue
		}
		if err := p.update(ctx, func(ctx context.Context, t *txn) error { return do(ctx, t, ids) }); err != nil {
			return err
		}
	}
}
