package store_test

import (
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

func (f *fixture) load(needs ...golden.Needs) *golden.Facts {
	f.t.Helper()
	facts := golden.NewFacts()
	for _, n := range needs {
		check(f.t, f.Load(f.t.Context(), facts, n))
	}
	return facts
}

func TestLoadFollowsEachLookupToItsRecords(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		twins := golden.Index{Matches: []golden.MatchKey{-8}}
		want := byID{
			1: record(1, golden.Index{}), 2: record(2, golden.Index{}), 3: record(3, twins), 4: record(4, twins),
			5: record(5, marked(1, golden.Creating)), 6: record(6, marked(1, golden.InDoubt)), 7: record(7, marked(1, golden.Disputed)),
		}
		for _, rec := range want {
			f.save(creating(rec))
		}
		f.save(creating(record(8, marked(1, golden.Writing)), record(9, marked(1, golden.Due)), record(10, marked(2, golden.Creating))))
		key := linked(row(1, "k"), 2)
		f.save(golden.Decision{Keys: []golden.KeyChange{key}})

		equal(t, f.load(golden.Needs{
			Records: ids{1, 1}, Keys: []golden.RowKey{key.RowKey, key.RowKey}, Matches: []golden.MatchKey{-8, -8}, Creates: []model.MappingID{1, 1},
		}), &golden.Facts{
			Records: want, Keys: keyStates{key.RowKey: key.KeyState},
			Matches: map[golden.MatchKey]ids{-8: {3, 4}}, Creates: map[model.MappingID]ids{1: {5, 6, 7}},
		})
	})
}

// Otherwise a decision would ask for the same again, for ever.
func TestLoadNotesWhatDoesNotExist(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		equal(t, f.load(golden.Needs{
			Records: ids{1}, Keys: []golden.RowKey{row(1, "k")}, Matches: []golden.MatchKey{8}, Creates: []model.MappingID{1},
		}), &golden.Facts{
			Records: byID{1: nil}, Keys: keyStates{row(1, "k"): {}},
			Matches: map[golden.MatchKey]ids{8: nil}, Creates: map[model.MappingID]ids{1: nil},
		})
	})
}

func TestARecordIsNotFoundByAMatchKeyThatItHasLost(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		before := record(1, golden.Index{Matches: []golden.MatchKey{1, 2}})
		f.save(creating(before))
		f.save(revising(before, record(1, golden.Index{Matches: []golden.MatchKey{2, 3}})))

		equal(t, f.load(golden.Needs{Matches: []golden.MatchKey{1, 2, 3}}).Matches, map[golden.MatchKey]ids{1: nil, 2: {1}, 3: {1}})
	})
}

func TestLoadGivesEachOpenCaseOnce(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ofRow := &golden.Case{ID: 11, Mapping: 1, Key: "\x00\xff", Candidates: ids{1, 2}}
		ofLink := &golden.Case{ID: 12, Mapping: 1, Key: "b", Record: 2}
		decided := &golden.Case{ID: 13, Mapping: 1, Key: "c", Record: 1}
		unrelated := &golden.Case{ID: 14, Mapping: 2, Key: "c", Record: 3}
		f.save(golden.Decision{Cases: []*golden.Case{ofRow, ofLink, decided, unrelated}})
		decided.Outcome = golden.Dismiss
		f.save(golden.Decision{Cases: []*golden.Case{decided}})

		byKey := golden.Needs{Keys: []golden.RowKey{row(1, ofRow.Key), row(1, "c")}}
		equal(t, f.load(byKey).Cases, []*golden.Case{ofRow})
		equal(t, f.load(golden.Needs{Records: ids{1}}).Cases, []*golden.Case{ofRow})
		equal(t, f.load(golden.Needs{Records: ids{2}}, byKey, golden.Needs{Records: ids{1}}).Cases, []*golden.Case{ofRow, ofLink})
	})
}
