package store_test

import (
	"context"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

func (f *fixture) changeState(m model.MappingID, change func(*store.MappingState)) {
	f.t.Helper()
	f.update(func(ctx context.Context, tx *store.Tx) error { return tx.ChangeState(ctx, m, change) })
}

func TestAMappingsStateIsWrittenOnlyIfItDiffers(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		want := store.MappingState{
			Loaded: 1<<64 - 1, Cursor: []byte("\x00\xff"), ReadAt: noon, Written: store.Written{Created: 1},
			ReadFailure: &store.Failure{Finding: model.Finding{Problem: connector.Problem{What: "gone"}, Column: "mail"}, Tries: 2, RetryAt: noon},
			Passed:      []golden.Passage{{Tally: golden.Tally{Hazard: golden.Updating, Records: 3}, At: noon}},
		}
		f.changeState(1, func(s *store.MappingState) { *s = want })
		f.changeState(1, func(s *store.MappingState) { s.Written.Created++ })
		f.changeState(1, func(s *store.MappingState) { s.ReadAt = noon })

		want.Written.Created = 2
		o := got(f.Overview(t.Context())).must(t)
		equal(t, o.Mappings[1].MappingState, want)
		equal(t, o.Head.Tick, 2)
	})
}

func TestTheOverviewTellsWhatWaitsForEachMapping(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		got(f.Overview(t.Context())).want(t, store.Overview{Head: store.Head{NextID: 1, NextPosition: 1}})

		want := map[model.MappingID]store.MappingOverview{
			1: {}, 2: {HasDue: true}, 3: {}, 4: {HasDoubts: true}, 5: {HasFlights: true}, 6: {HasFlights: true},
			7: {HasRereads: true}, 8: {HasWaitingLosses: true}, 9: {},
		}
		for m := range want {
			f.changeState(m, func(*store.MappingState) {})
		}
		d := creating(
			record(1, marked(1, golden.Parked)), record(2, marked(2, golden.Due)), record(3, marked(3, golden.Disputed)),
			record(4, marked(4, golden.InDoubt)), record(5, marked(5, golden.Writing)), record(6, marked(6, golden.Creating)),
			record(8, losing(8, golden.Deleting)), record(9, losing(9, golden.Deleting)),
		)
		d.Rereads = []golden.RowKey{row(7, "k")}
		f.save(d)
		f.update(func(ctx context.Context, tx *store.Tx) error { return tx.MoveLosses(ctx, 9, store.Waiting, store.Held) })
		f.putJob(store.Job{Kind: store.Resend})

		got(f.Overview(t.Context())).want(t, store.Overview{Head: got(f.ReadHead(t.Context())).must(t), HasJobs: true, Mappings: want})
	})
}

func TestTheHeadNamesTheCatalogThatStands(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		seen := map[uint64]bool{}
		for i, want := range []model.Catalog{
			{},
			{Domains: []model.KnownDomain{{Name: "contact", Fields: []string{"name"}}}},
			{Mappings: []model.KnownMapping{{Source: "crm", Columns: []connector.Column{{Name: "naïve", MaxLength: 8}}}}},
		} {
			if i > 0 {
				f.update(func(ctx context.Context, tx *store.Tx) error { return tx.SaveCatalog(ctx, want) })
			}
			catalog, revision, err := f.Catalog(t.Context())
			got(catalog, err).want(t, want)
			equal(t, got(f.ReadHead(t.Context())).must(t).Catalog, revision)
			seen[revision] = true
		}
		equal(t, len(seen), 3)
	})
}
