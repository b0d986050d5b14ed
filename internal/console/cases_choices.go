package console

import (
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/query"
)

// A caseChoice is an action as a page offers it.
type caseChoice struct {
	Action golden.Action
	// Key presses the button, and done says what has become of a case.
	Label, Key, done string
	// Effect says what it would do in one case, and Harm what that destroys or rewrites.
	Effect, Harm string
}

// caseChoices are in the order in which pages offer them.
func caseChoices() []caseChoice {
	return []caseChoice{
		{Action: golden.LinkTo, Label: "Link", Key: "l", done: "linked"},
		{Action: golden.Restore, Label: "Restore", Key: "b", done: "restored"},
		{Action: golden.Approve, Label: "Approve", Key: "a", done: "approved"},
		{Action: golden.Create, Label: "Create a new record", Key: "c", done: "made a new record"},
		{Action: golden.EditAndRetry, Label: "Edit and retry", Key: "e", done: "edited"},
		{Action: golden.Reject, Label: "Reject", Key: "r", done: "rejected"},
		{Action: golden.Retry, Label: "Retry", Key: "t", done: "retried"},
		{Action: golden.Skip, Label: "Skip the step", Key: "s", done: "let past the step"},
		{Action: golden.Dismiss, Label: "Dismiss", Key: "d", done: "dismissed"},
	}
}

// choiceOf returns the zero choice for what is no action.
func choiceOf(action golden.Action) caseChoice {
	for _, c := range caseChoices() {
		if c.Action == action {
			return c
		}
	}
	return caseChoice{}
}

// IsEdit reports whether the choice leads to a form.
func (c caseChoice) IsEdit() bool { return c.Action == golden.EditAndRetry }

// suitsMany reports whether an action needs nothing that belongs to one case.
func (c caseChoice) suitsMany() bool {
	return c.Action != "" && c.Action != golden.LinkTo && !c.IsEdit()
}

func bulkChoices(cases []query.Case) []caseChoice {
	return slices.DeleteFunc(caseChoices(), func(c caseChoice) bool {
		return !c.suitsMany() || !slices.ContainsFunc(cases, func(x query.Case) bool { return slices.Contains(x.Actions, c.Action) })
	})
}

// choices returns those of an open case.
func (c briefedCase) choices() []caseChoice {
	var offered []caseChoice
	for _, x := range caseChoices() {
		if x.Effect = c.fill(c.briefing.effects[x.Action]); x.Effect != "" && slices.Contains(c.Actions, x.Action) {
			offered = append(offered, x)
		}
	}
	return offered
}
