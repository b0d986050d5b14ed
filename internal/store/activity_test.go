package store_test

import (
	"context"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

func TestActivityCountsARangeOfIDs(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		const far = 1 << 58 // Real ids are this large.
		f.update(func(ctx context.Context, tx *store.Tx) error {
			return tx.AddToRun(ctx,
				store.Run{ID: far, Mapping: 1, Changed: 2}, store.Run{ID: far + 1, Changed: 30}, store.Run{ID: far + 9, Mapping: 1, Changed: 400})
		})
		f.save(golden.Decision{Cases: []*golden.Case{
			{ID: far + 2, Cause: golden.BadValue, Opened: noon, Mapping: 1, Key: "a"},
			{ID: far + 3, Cause: golden.BadValue, Opened: noon, Mapping: 2, Key: "b", Outcome: golden.Reject, Closed: noon},
		}})

		ctx := t.Context()
		got(f.Activity(ctx, far, far+9, nil, 9)).want(t, store.Activity{Changed: 32, Cases: 2, OpenCases: 1})
		got(f.Activity(ctx, far, far+9, []model.MappingID{1}, 9)).want(t, store.Activity{Changed: 2, Cases: 1, OpenCases: 1})
		got(f.Activity(ctx, far, far+9, []model.MappingID{}, 9)).want(t, store.Activity{})
		got(f.Activity(ctx, 0, far, nil, 9)).want(t, store.Activity{})
	})
}

func TestActivityEstimatesTheRunsBeyondItsReach(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		// Each run has four entries, of which two are changes. Every other run is of mapping 1.
		var runs []store.Run
		for i := range 10 {
			first := golden.Position(1 + 4*i)
			runs = append(runs, store.Run{ID: model.RunID(1 + i), Mapping: model.MappingID(i % 2), Changed: 2, First: first, Last: first + 3})
		}
		f.update(func(ctx context.Context, tx *store.Tx) error { return tx.AddToRun(ctx, runs...) })

		ctx := t.Context()
		got(f.Activity(ctx, 1, 11, nil, 10)).want(t, store.Activity{Changed: 20})
		got(f.Activity(ctx, 1, 11, nil, 4)).want(t, store.Activity{Changed: 20, Estimated: true})
		got(f.Activity(ctx, 1, 9, []model.MappingID{1}, 4)).want(t, store.Activity{Changed: 8, Estimated: true})
	})
}
