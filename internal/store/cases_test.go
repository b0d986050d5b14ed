package store_test

import (
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

func TestAClosedCaseIsKeptButNotListed(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		var all []*golden.Case
		for i, m := range []model.MappingID{1, 1, 2, 1} {
			all = append(all, &golden.Case{ID: model.CaseID(i + 1), Cause: golden.BadValue, Opened: noon, Mapping: m, Key: awkwardKeys[i]})
		}
		f.save(golden.Decision{Cases: all})
		all[1].Outcome, all[1].Closed, all[1].By = golden.Reject, noon, "ada"
		f.save(golden.Decision{Cases: all[1:2]})

		got(f.Case(ctx, 1)).want(t, all[0])
		got(f.Case(ctx, 2)).want(t, all[1])
		got(f.Case(ctx, 9)).want(t, nil)
		got(f.CasePage(ctx, false, 0, 2)).want(t, []*golden.Case{all[0], all[2]})
		got(f.CasePage(ctx, true, 1, 9)).want(t, all[1:])
		got(f.CountCases(ctx)).want(t, map[model.MappingID]int{1: 2, 2: 1})
	})
}
