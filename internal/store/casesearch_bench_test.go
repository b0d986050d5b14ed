package store_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// BenchmarkCaseSearch has 50,000 open cases after 500,000 closed ones, of five causes in eight mappings.
// Only the very first has a sixth cause.
func BenchmarkCaseSearch(b *testing.B) {
	const closed, open, batch, page = 500_000, 50_000, 10_000, 500
	isOpen, isClosed := func(k store.CaseKind) bool { return k.Open }, func(k store.CaseKind) bool { return !k.Open }
	for _, backend := range backends {
		b.Run(backend.name, func(b *testing.B) {
			f, dice := (&fixture{t: b, open: backend.create(b)}).another(), rand.New(rand.NewPCG(1, 2))
			var d golden.Decision
			for id := model.CaseID(1); id <= closed+open; id++ {
				c := &golden.Case{
					ID: id, Opened: noon, Cause: golden.Causes()[dice.IntN(5)], Reason: strings.Repeat("words ", 30),
					Domain: 1, Mapping: model.MappingID(1 + dice.IntN(8)), Record: model.RecordID(1 + id%100_000),
				}
				if id <= closed {
					c.Outcome = golden.Dismiss
				}
				if id == 1 {
					c.Cause = golden.Brake
				}
				if d.Cases = append(d.Cases, c); len(d.Cases) == batch {
					f.save(d)
					d.Cases = nil
				}
			}
			for _, s := range []struct {
				name string
				store.CaseSearch
				want int
			}{
				{"open", store.CaseSearch{Picks: isOpen}, page},
				{"closed", store.CaseSearch{Picks: isClosed, Backward: true}, page},
				{"rare", store.CaseSearch{Picks: func(k store.CaseKind) bool { return k.Cause == golden.Brake }, Backward: true}, 1},
				{"record", store.CaseSearch{Picks: isClosed, Record: 7, Backward: true}, 5},
			} {
				b.Run(s.name, func(b *testing.B) {
					for b.Loop() {
						if found, err := f.FindCases(b.Context(), s.CaseSearch, page); err != nil || len(found) != s.want {
							b.Fatalf("found %d cases (%v), want %d", len(found), err, s.want)
						}
					}
				})
			}
			b.Run("count", func(b *testing.B) {
				for b.Loop() {
					_, err := f.TallyCases(b.Context(), 0, isOpen)
					check(b, err)
				}
			})
		})
	}
}
