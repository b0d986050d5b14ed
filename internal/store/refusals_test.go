package store_test

import (
	"math"
	"slices"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

func TestRefusalsAreFoundByRunAndMapping(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx, rec := t.Context(), record(1, golden.Index{})
		rec.Domain = 4
		d := creating(rec)
		refused := []golden.Refusal{{Field: 1, Rule: golden.Invalid, Reason: "not a number"}}
		for i, e := range []golden.Entry{
			{Run: 7, Mapping: 1, Refusals: refused},
			{Run: 7, Mapping: 1},
			{Run: 7, Mapping: 2, Refusals: refused},
			{Run: 8, Mapping: 1, Refusals: refused},
			{Run: 9, Refusals: refused},
		} {
			e.Position, e.Previous, e.Record, e.At = golden.Position(i+1), golden.Position(i), rec.ID, noon
			d.Log = append(d.Log, e)
		}
		f.save(d)

		at := func(positions ...int) (entries []store.LogEntry) {
			for _, p := range positions {
				entries = append(entries, store.LogEntry{Entry: d.Log[p-1], Domain: 4})
			}
			return entries
		}
		for _, c := range []struct {
			filter store.RefusalFilter
			want   []int
		}{
			{store.RefusalFilter{}, []int{5, 4, 3, 1}},
			{store.RefusalFilter{Run: 7}, []int{3, 1}},
			{store.RefusalFilter{Mappings: []model.MappingID{1, 2}}, []int{4, 3, 1}},
			{store.RefusalFilter{Run: 8, Mappings: []model.MappingID{2}}, nil},
		} {
			got(f.Refusals(ctx, c.filter, math.MaxInt64, 9)).want(t, at(c.want...))
			for i := range d.Log {
				equal(t, c.filter.Picks(&d.Log[i]), slices.Contains(c.want, i+1))
			}
		}
		got(f.Refusals(ctx, store.RefusalFilter{}, 5, 2)).want(t, at(4, 3))
		got(f.Entries(ctx, []golden.Position{2, 99, 3})).want(t, at(3, 2))
	})
}
