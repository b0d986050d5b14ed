package store_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

func TestASearchFindsTheCasesThatALookAtEachWould(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		dice := rand.New(rand.NewPCG(1, 2))
		var all []*golden.Case
		for id := range model.CaseID(60) {
			all = append(all, &golden.Case{
				ID: id + 1, Opened: noon, Cause: []golden.Cause{golden.Approval, golden.Oversize, golden.OversizeEvent}[dice.IntN(3)],
				Domain: model.DomainID(1 + dice.IntN(2)), Mapping: model.MappingID(dice.IntN(2)), Record: model.RecordID(dice.IntN(3)),
			})
		}
		f.save(golden.Decision{Cases: all})
		for _, c := range all {
			if dice.IntN(2) == 0 {
				c.Outcome, c.Closed = golden.Dismiss, noon
			}
		}
		f.save(golden.Decision{Cases: all})

		for _, s := range []store.CaseSearch{
			{Picks: func(k store.CaseKind) bool { return k.Open }},
			{Picks: func(k store.CaseKind) bool { return !k.Open && k.Domain == 2 }, Backward: true},
			{Picks: func(k store.CaseKind) bool { return k.Cause == golden.Oversize && k.Mapping == 0 }},
			{Picks: func(store.CaseKind) bool { return true }, Record: 2, Backward: true},
		} {
			want := slices.DeleteFunc(slices.Clone(all), func(c *golden.Case) bool {
				return !s.Picks(store.KindOf(c)) || s.Record != 0 && c.Record != s.Record
			})
			if s.Backward {
				slices.Reverse(want)
			}
			for page := range slices.Chunk(want, 7) {
				got(f.FindCases(t.Context(), s, 7)).want(t, page)
				s.Past = page[len(page)-1].ID
			}
			got(f.FindCases(t.Context(), s, 7)).want(t, nil)

			tallies, err := f.TallyCases(t.Context(), s.Record, s.Picks)
			total := 0
			for _, tally := range tallies {
				total += tally.Cases
			}
			got(total, err).want(t, len(want))
		}
	})
}
