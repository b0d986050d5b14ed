package console

import (
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

func TestEveryCauseIsToldWithEachOfItsActions(t *testing.T) {
	t.Parallel()
	// A page leaves out an action if it offers another that does the same.
	same := map[golden.Action][]golden.Action{golden.Approve: {golden.LinkTo, golden.Restore}, golden.Reject: {golden.Create}}
	for _, cause := range golden.Causes() {
		for _, shape := range []query.Case{{}, {Record: "r"}, {Record: "r", Data: query.Fields{{}}}, {Data: query.Fields{{}}}} {
			stored := golden.Case{Cause: cause, Data: make([]golden.Cell, len(shape.Data)), Candidates: []model.RecordID{1}}
			shape.Cause, shape.Source, shape.Actions = cause, "crm", stored.Actions()
			c := brief(shape)
			if c.Name == string(cause) || !strings.Contains(c.Story, "crm") {
				t.Errorf("%s is told as %q: %q", cause, c.Name, c.Story)
			}
			for _, action := range shape.Actions {
				if !slices.ContainsFunc(c.choices(), func(x caseChoice) bool { return x.Action == action || slices.Contains(same[action], x.Action) }) {
					t.Errorf("%s does not offer %s", cause, action)
				}
			}
		}
	}
}
