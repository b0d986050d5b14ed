package store_test

import (
	"context"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

func losing(m model.MappingID, hazards ...golden.Hazard) golden.Index {
	var x golden.Index
	for _, h := range hazards {
		x.Losses = append(x.Losses, golden.Loss{Mapping: m, Hazard: h})
	}
	return x
}

func TestALossKeepsItsStateWhileItsRecordHasIt(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		before := record(1, losing(1, golden.Updating, 3))
		f.save(creating(before, record(2, losing(1, 3)), record(3, losing(2, golden.Deleting))))
		f.update(func(ctx context.Context, tx *store.Tx) error { return tx.MoveLosses(ctx, 1, store.Waiting, store.Held) })
		got(f.TallyLosses(ctx, 1, store.Held)).want(t, []golden.Tally{{Hazard: golden.Updating, Records: 1}, {Hazard: 3, Records: 2}})

		f.save(revising(before, record(1, losing(1, 3, 4))))
		got(f.TallyLosses(ctx, 1, store.Held)).want(t, []golden.Tally{{Hazard: 3, Records: 2}})
		got(f.TallyLosses(ctx, 1, store.Waiting)).want(t, []golden.Tally{{Hazard: 4, Records: 1}})
		got(f.TallyLosses(ctx, 2, store.Waiting)).want(t, []golden.Tally{{Hazard: golden.Deleting, Records: 1}})
	})
}

func TestAPageOfLossesEndsWithAWholeRecord(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		f.save(creating(record(1, losing(1, 5)), record(2, losing(1, 6, 5)), record(3, losing(1, 5))))

		got(f.Losses(ctx, 1, store.Waiting, 0, 2)).want(t, []store.RecordLoss{{Record: 1, Hazard: 5}, {Record: 2, Hazard: 5}, {Record: 2, Hazard: 6}})
		got(f.Losses(ctx, 1, store.Waiting, 2, 2)).want(t, []store.RecordLoss{{Record: 3, Hazard: 5}})
		got(f.Losses(ctx, 1, store.Held, 0, 2)).want(t, nil)
	})
}

// The engine takes a page with fewer records than it asked for to be the last.
func TestAPageOfLossesCountsRecords(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.save(creating(record(1, losing(1, 5, 6)), record(2, losing(1, 5)), record(3, losing(1, 5))))

		got(f.Losses(t.Context(), 1, store.Waiting, 0, 2)).want(t, []store.RecordLoss{{Record: 1, Hazard: 5}, {Record: 1, Hazard: 6}, {Record: 2, Hazard: 5}})
	})
}
