package console

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

type undoPage struct {
	hub.UndoPreview
	Effects []undoEffect
	// MoreValues and MoreKept count what the two lists leave out.
	MoreValues, MoreKept int
	// Grown says that the form was sent for a run that has done more since its preview.
	Grown bool
}

// An undoEffect is a number of things, and what happens to them.
type undoEffect struct {
	N          int
	Noun, What string
}

func undoEffects(u *query.Undone) []undoEffect {
	return slices.DeleteFunc([]undoEffect{
		{u.Values, "value", "put back"},
		{u.Unsaid, "overruled value", "withdrawn"},
		{u.Pins, "pin", "put back"},
		{u.Restored, "deleted record", "brought back"},
		{u.Ended, "record", "ended, and deleted wherever still linked"},
		{u.Split, "merge", "taken back"},
		{u.Merged, "split", "taken back"},
		{u.Unlinked, "row", "unlinked, and left alone"},
		{u.Relinked, "row", "linked again"},
		{u.Remade, "deleted row", "made again"},
	}, func(e undoEffect) bool { return e.N == 0 })
}

func foreseeUndo(v *visit) (undoPage, error) {
	id, err := runID(v)
	if err != nil {
		return undoPage{}, err
	}
	p, err := v.Hub.PreviewUndo(v.ctx, id, runsPageSize)
	if err != nil {
		return undoPage{}, err
	}
	page := undoPage{UndoPreview: p, Effects: undoEffects(p.Undone), MoreValues: p.Values - len(p.Samples), MoreKept: max(0, len(p.Kept)-runsPageSize)}
	page.Kept = p.Kept[:len(p.Kept)-page.MoreKept]
	var values []query.Value
	for _, s := range page.Samples {
		values = append(values, s.Values()...)
	}
	for _, k := range page.Kept {
		values = append(values, k.Value)
	}
	q, err := v.Hub.Query(v.ctx)
	if err != nil {
		return undoPage{}, err
	}
	return page, q.Entitle(v.ctx, values...)
}

func previewUndo(v *visit) error {
	page, err := foreseeUndo(v)
	if err != nil {
		return err
	}
	return v.render("run_undo", "Undo a run", page)
}

func undoRun(v *visit) error {
	page, err := foreseeUndo(v)
	if err != nil {
		return err
	}
	if page.Grown = v.form.Get("changed") != strconv.Itoa(page.Run.Changed); page.Grown {
		return v.renderStatus(http.StatusConflict, "run_undo", "Undo a run", page)
	}
	plan, err := v.Hub.PlanUndo(v.ctx, hub.Span{Run: page.Run.ID})
	if err != nil {
		return err
	}
	report := hub.UndoReport{Undone: plan.Foreseen}
	if !report.IsNothing() {
		if report, err = v.Hub.Undo(v.ctx, plan, v.Caller.Name, nil); err != nil {
			return err
		}
	}
	switch {
	case report.IsNothing():
		return v.report(runPath(page.Run.ID), flash{neutral, "There was nothing to take back."})
	case len(report.Kept) > 0:
		return v.report(runPath(report.Run), flash{warning, "The run is undone, but for " + count(len(report.Kept), "change") + " that had to be kept."})
	}
	return v.done(runPath(report.Run), "The run is undone.")
}
