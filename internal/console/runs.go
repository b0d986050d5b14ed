package console

import (
	"net/url"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
	"github.com/syncline/syncline/internal/store"
)

const (
	runsPath     = home + "runs"
	runsPageSize = 50
	casesOfARun  = 20
)

func (c *console) runRoutes() {
	c.page(runsPath, readers(), listRuns)
	c.page(runsPath+"/{run}", readers(), showRun)
	c.page(runsPath+"/{run}/undo", api.Stewards(), previewUndo)
	c.form(runsPath+"/{run}/undo", api.Stewards(), undoRun)
}

func runPath(id string) string { return runsPath + "/" + url.PathEscape(id) }

// runID returns the run that the address names.
func runID(v *visit) (string, error) {
	id := v.Request.PathValue("run")
	if _, ok := model.ParseRunID(id); !ok {
		return "", noPage(v)
	}
	return id, nil
}

// runTitle says what started a run.
func runTitle(r query.Run) string {
	mapping := r.String()
	switch {
	case r.Kind == store.UndoRun:
		return "Undo"
	case r.Kind == store.StewardRun:
		return "Steward's action"
	case mapping == "":
		return "Upkeep"
	case r.Kind == store.ReadRun:
		return "Read of " + mapping
	case r.Kind == store.WriteRun:
		return "Delivery to " + mapping
	}
	return "Upkeep of " + mapping
}

type runList struct {
	Source  string
	Sources []link
	Runs    []query.Run
	Pager   olderPager
}

func listRuns(v *visit) error {
	params := v.Request.URL.Query()
	start, err := api.ParseCursor[query.Place]("runs", params.Get("cursor"))
	if err != nil {
		return api.Invalid("cursor", "it is no place in the list of runs", "open Runs above, and go on from there")
	}
	q, err := v.Hub.Query(v.ctx)
	if err != nil {
		return err
	}
	page := runList{Source: params.Get("source")}
	page.Sources = []link{{"All", runsPath, page.Source == ""}}
	for _, name := range q.Sources() {
		page.Sources = append(page.Sources, link{name, runsPath + "?source=" + url.QueryEscape(name), name == page.Source})
	}
	var next query.Place
	if page.Runs, next, err = q.RunPage(v.ctx, page.Source, start, runsPageSize); err != nil {
		return err
	}
	if page.Pager, err = pageOlder(v, "runs", next, len(page.Runs) < runsPageSize); err != nil {
		return err
	}
	return v.render("runs", "Runs", page)
}

type runPage struct {
	query.RunSummary
	Events []query.RunEvent
	// First and Next are the addresses of other pages of events, if there are any.
	First, Next string
	CanUndo     bool
}

func showRun(v *visit) error {
	id, err := runID(v)
	if err != nil {
		return err
	}
	after, err := api.ParseCursor[query.Place]("run", v.Request.URL.Query().Get("cursor"))
	if err != nil {
		return api.Invalid("cursor", "it is no place in a run", "open the run from the list, and go on from there")
	}
	q, err := v.Hub.Query(v.ctx)
	if err != nil {
		return err
	}
	page := runPage{CanUndo: api.Stewards().Admits(v.Caller)}
	if page.RunSummary, err = q.RunSummary(v.ctx, id, casesOfARun); err != nil {
		return err
	}
	var next query.Place
	if page.Events, next, err = q.RunEvents(v.ctx, id, after, runsPageSize); err != nil {
		return err
	}
	if after != (query.Place{}) {
		page.First = runPath(id) + "#events"
	}
	if next != (query.Place{}) {
		cursor, err := api.NewCursor("run", next)
		if err != nil {
			return err
		}
		page.Next = runPath(id) + "?cursor=" + cursor + "#events"
	}
	return v.render("run", runTitle(page.Run), page)
}
