package console

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// maxFailures is how many cases the result of a decision lists. It counts them all.
const maxFailures = 200

// A bulkOrder is one action on the cases that a steward has ticked, or on all of a tray.
type bulkOrder struct {
	Tray   tray
	Choice caseChoice
	// Ticked has an id and a stamp for each case, with a dot between.
	Ticked []string
	// Newest is the last case of a whole tray at the time when the steward was asked.
	// What supersedes a case is newer, and so is never decided unseen.
	Newest model.CaseID
}

type bulkQuestion struct {
	bulkOrder
	Count, Unfit int
	Harms        []hub.Harm
	Sample       []briefedCase
}

type bulkResult struct {
	bulkOrder
	Done, Failed int
	Failures     []bulkFailure
}

type bulkFailure struct {
	briefedCase
	Why string
}

func decideMany(v *visit) error {
	t, err := trayOf(v)
	if err != nil {
		return err
	}
	o := bulkOrder{Tray: t, Choice: choiceOf(golden.Action(v.form.Get("action"))), Ticked: v.form["case"]}
	whole := v.form.Has("all")
	switch {
	case !o.Choice.suitsMany() || t.Closed:
		return api.Invalid("action", "it cannot be applied to these cases together", "press one of the buttons above the open cases")
	case !whole && len(o.Ticked) == 0:
		return v.report(t.Path(), flash{warning, "Nothing was done. Tick some cases first."})
	}
	plan := o.planTicked
	if whole {
		plan = o.planWhole
	}
	d, err := plan(v)
	if err != nil {
		return err
	}
	if asks := whole || len(d.Harms) > 0; asks && d.Count() > 0 && !v.form.Has("confirmed") {
		question := bulkQuestion{bulkOrder: o, Count: d.Count(), Unfit: len(d.Unfit), Harms: d.Harms}
		for _, c := range d.Sample {
			question.Sample = append(question.Sample, brief(c))
		}
		return v.render("cases_confirm", o.Choice.Label+": "+count(d.Count(), "case"), question)
	}
	return o.carryOut(v, d)
}

func (o *bulkOrder) planTicked(v *visit) (hub.Decision, error) {
	stamps := map[string]string{}
	for _, ticked := range o.Ticked {
		id, stamp, _ := strings.Cut(ticked, ".")
		stamps[id] = stamp
	}
	return v.Hub.PlanDecisionForEach(v.ctx, slices.Collect(maps.Keys(stamps)), hub.Order{Action: o.Choice.Action, Stamps: stamps})
}

func (o *bulkOrder) planWhole(v *visit) (hub.Decision, error) {
	filter := o.Tray.filter()
	if o.Newest, _ = model.ParseCaseID(v.form.Get("all")); o.Newest == 0 {
		q, err := v.Hub.Query(v.ctx)
		if err != nil {
			return hub.Decision{}, err
		}
		last, err := firstCase(q.CasesBefore(v.ctx, filter, query.Place{}))
		if err != nil || last.ID == "" {
			return hub.Decision{}, err
		}
		o.Newest, _ = model.ParseCaseID(last.ID)
	}
	filter.Newest = o.Newest
	return v.Hub.PlanDecisionByFilter(v.ctx, filter, hub.Order{Action: o.Choice.Action})
}

func (o *bulkOrder) carryOut(v *visit, d hub.Decision) error {
	result := bulkResult{bulkOrder: *o}
	for _, unfit := range d.Unfit {
		result.add(unfit)
	}
	for outcome, err := range v.Hub.Decide(v.ctx, d, v.Caller.Name) {
		if err != nil {
			return err
		}
		result.add(outcome)
	}
	if result.Failed == 0 {
		return v.done(o.Tray.Path(), result.Summary())
	}
	return v.renderStatus(http.StatusConflict, "cases_result", "Some cases were left", result)
}

func (r *bulkResult) add(o hub.Outcome) {
	if o.Err == nil {
		r.Done++
		return
	}
	if r.Failed++; len(r.Failures) < maxFailures {
		r.Failures = append(r.Failures, bulkFailure{brief(o.Case), whyUndecided(o.Case, r.Choice, o.Err)})
	}
}

// Summary says how many cases were decided.
func (r bulkResult) Summary() string {
	summary := fmt.Sprintf("%s: done for %s.", r.Choice.Label, count(r.Done, "case"))
	if r.Choice.Action == golden.Retry && r.Done > 0 {
		summary += " Each closes once its cause is gone."
	}
	return summary
}
