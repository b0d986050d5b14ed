package console

import (
	"slices"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

// A partingPage has the person choose rows that are to leave a record, and then shows what follows.
type partingPage struct {
	*deed
	Rows []rowChoice
	// Chosen names those of Rows that are.
	Chosen []string
}

type rowChoice struct {
	query.Link
	Name   string
	Chosen bool
}

func newPartingPage(d *deed) partingPage {
	page, named := partingPage{deed: d}, d.visit.Request.URL.Query()["row"]
	if d.isPosted() {
		named = d.visit.form["row"]
	}
	for _, l := range d.Record.Links {
		if l.Key == "" || l.InRowsOf != "" {
			continue
		}
		row := rowChoice{Link: l, Name: l.Row(l.Key)}
		if row.Chosen = slices.Contains(named, row.Name); row.Chosen {
			page.Chosen = append(page.Chosen, row.Name)
		}
		page.Rows = append(page.Rows, row)
	}
	switch {
	case d.Record.Ended && len(page.Rows) == 0:
		d.Obstacle = endedWords(d.Record.Record)
	case len(page.Chosen) < len(named):
		d.Obstacle = "A row that was chosen does not belong to this record now. Choose again."
	}
	return page
}

func unlinkRow(d *deed) error {
	page := newPartingPage(d)
	if len(page.Chosen) > 1 {
		d.Obstacle = "Choose one row at a time."
	}
	return page.serve(func() (hub.Act, error) {
		return d.visit.Hub.PlanUnlink(d.visit.ctx, d.Record.Domain, page.Chosen[0])
	}, func(*hub.Effect) string { return "The row is unlinked." })
}

func splitRecord(d *deed) error {
	page := newPartingPage(d)
	return page.serve(func() (hub.Act, error) {
		return d.visit.Hub.PlanSplit(d.visit.ctx, d.Record.Domain, page.Chosen)
	}, func(done *hub.Effect) string {
		return "The record is split. The other part is `" + done.Split.Leaves.ID + "`, which the timeline links to."
	})
}

func (p partingPage) serve(plan func() (hub.Act, error), message func(*hub.Effect) string) error {
	if p.Obstacle == "" && len(p.Chosen) > 0 {
		done, err := p.propose(plan())
		if err != nil {
			return err
		}
		if done != nil {
			return p.visit.done(p.Path(), message(done))
		}
	}
	return p.show("parting", p, false)
}
