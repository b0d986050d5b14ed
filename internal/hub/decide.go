package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// A Decision is an action on a case that has been checked, but not carried out.
type Decision struct {
	Case   query.Case
	Action golden.Action
	// Harm says what the decision destroys or rewrites, if anything. The steward should see it first.
	Harm string

	id     model.CaseID
	record model.RecordID
}

// PlanDecision checks that an action fits a case. For a link, record names the candidate.
func (h *Hub) PlanDecision(ctx context.Context, id string, action golden.Action, record string) (Decision, error) {
	q, err := h.Query(ctx)
	if err != nil {
		return Decision{}, err
	}
	c, err := q.Case(ctx, id)
	if err != nil {
		return Decision{}, err
	}
	if c.Outcome != "" {
		return Decision{}, alreadyDecided(c)
	}
	if !slices.Contains(c.Actions, action) {
		return Decision{}, &query.Error{
			What:   fmt.Sprintf("%s does not fit case %s, whose cause is %s", action, c.ID, c.Cause),
			Remedy: "use one of: " + strings.Join(c.ActionNames(), ", "),
		}
	}
	d := Decision{Case: c, Action: action, Harm: harm(c, action)}
	d.id, _ = model.ParseCaseID(c.ID)
	if action != golden.LinkTo {
		return d, nil
	}
	if d.record, err = q.RecordID(ctx, c.Domain, record); err != nil {
		return Decision{}, err
	}
	if !slices.Contains(c.Candidates, d.record.String()) {
		return Decision{}, &query.Error{
			What:   fmt.Sprintf("%s is not a candidate of case %s", record, c.ID),
			Remedy: "use one of: " + strings.Join(c.Candidates, ", "),
		}
	}
	return d, nil
}

// Decide carries out a decision in the hub, and returns the case as it then stands.
// The sources learn of it from the next sync, or from a running serve.
func (h *Hub) Decide(ctx context.Context, d Decision, by string) (query.Case, error) {
	q, err := h.Query(ctx)
	if err != nil {
		return query.Case{}, err
	}
	switch c, err := q.Case(ctx, d.Case.ID); {
	case err != nil:
		return c, err
	case c.Outcome != "":
		return c, alreadyDecided(c)
	case d.Harm != "" && c.Reason != d.Case.Reason:
		// The brake may have caught more while the steward made up their mind.
		return c, fmt.Errorf("case %s has changed meanwhile: %s\n  decide it again", c.ID, c.Reason)
	}
	if err := h.engine.Resolve(ctx, d.id, golden.Verdict{Action: d.Action, Record: d.record, By: by}); err != nil {
		return query.Case{}, fmt.Errorf("case %s: %w", d.id, err)
	}
	if err := h.finishJobs(ctx); err != nil {
		return query.Case{}, err
	}
	return q.Case(ctx, d.Case.ID)
}

func (h *Hub) finishJobs(ctx context.Context) error {
	for {
		v, err := h.engine.View(ctx)
		if err != nil || !v.HasJobs {
			return err
		}
		if err := h.engine.RunJob(ctx); err != nil {
			return err
		}
	}
}

func harm(c query.Case, action golden.Action) string {
	switch {
	case c.Cause == golden.Brake && action == golden.Approve:
		return "This applies all that it holds to the golden records, and so to the other sources."
	case c.Cause == golden.Brake:
		return fmt.Sprintf("This takes back all that it holds: the hub writes those rows and values to %s again.", c.MappingName)
	case c.Cause == golden.CrossedDelete && action == golden.Reject:
		return fmt.Sprintf("This deletes the row %s, and its edit with it.", c.Row(c.Key))
	default:
		return ""
	}
}

func alreadyDecided(c query.Case) error {
	how := string(c.Outcome)
	if c.ClosedBy != "" {
		how += " by " + c.ClosedBy
	}
	return fmt.Errorf("case %s: %w (%s at %s)\n  `syncline cases` lists those that are open",
		c.ID, golden.ErrDecided, how, c.ClosedAt.Format(time.RFC3339))
}
