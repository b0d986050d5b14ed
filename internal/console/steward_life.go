package console

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

type lifePage struct{ *deed }

// Deletes reports whether a row would be removed, and not just flagged.
func (p lifePage) Deletes() bool {
	return slices.ContainsFunc(p.Effect.Owed, func(d query.Debt) bool { return d.Op == golden.ToDelete.String() && d.Flag == "" && !d.Withheld })
}

func endRecord(d *deed) error {
	act, err := d.visit.Hub.PlanEnd(d.visit.ctx, d.Record.Domain, d.Record.ID)
	return changeLife(d, act, err, "The record has ended.")
}

func restoreRecord(d *deed) error {
	act, err := d.visit.Hub.PlanRestore(d.visit.ctx, d.Record.Domain, d.Record.ID)
	return changeLife(d, act, err, "The record is live again.")
}

func changeLife(d *deed, act hub.Act, refusal error, message string) error {
	done, err := d.propose(act, refusal)
	if err != nil {
		return err
	}
	if done != nil {
		return d.visit.done(d.Path(), message)
	}
	return d.show("life", lifePage{d}, false)
}

type erasePage struct {
	*deed
	Plan hub.ErasePreview
	// Searched says that the plan has all that a search of the whole store finds.
	Searched bool
	// Rows is how the sources stand, or would before any is written.
	Rows []query.ErasedRow
	// Done is set once the erasure has been carried out.
	Done *hub.Erasure
	// Unconfirmed says that the form was sent without its tick.
	Unconfirmed bool
}

// eraseRecord answers with the outcome itself, whose keys the store no longer has.
func eraseRecord(d *deed) (err error) {
	v, page := d.visit, erasePage{deed: d}
	page.Unconfirmed = d.pressed("confirm") && !d.Record.Erased && !v.form.Has("sure")
	confirmed := d.pressed("confirm") && !page.Unconfirmed
	var plan hub.ErasePlan
	if page.Searched = confirmed || v.Request.URL.Query().Has("search"); page.Searched {
		plan, err = v.Hub.PlanErase(v.ctx, d.Record.Domain, d.Record.ID)
		page.Plan = plan.ErasePreview
	} else {
		page.Plan, err = v.Hub.PreviewErase(v.ctx, d.Record.Domain, d.Record.ID)
	}
	if err != nil {
		return err
	}
	switch page.Rows = page.Plan.Rows; {
	case confirmed:
		done, err := v.Hub.Erase(v.ctx, plan.AsSeen(d.posted...), v.Caller.Name, nil)
		if err != nil {
			return err
		}
		page.Done, page.Rows, d.Seen = &done, done.Rows, nil
		if d.Record, err = d.see(d.Record.ID); err != nil {
			return err
		}
	case d.Record.Erased:
		rec, err := d.reader.Stored(v.ctx, d.Record.Domain, d.Record.ID)
		if err != nil {
			return err
		}
		if page.Rows, err = d.reader.ErasedRows(v.ctx, rec, nil); err != nil {
			return err
		}
	}
	if err := d.reader.Entitle(v.ctx, d.Record.Fields.Values()...); err != nil {
		return err
	}
	return d.show("erase", page, page.Unconfirmed)
}

// Fate says what has become of a row, or what will.
func (p erasePage) Fate(row query.ErasedRow) badge {
	if row.State == query.ErasurePending && !p.Record.Erased {
		return badge{bad, "will be deleted"}
	}
	return cmp.Or(map[query.ErasedState]badge{
		query.ErasureDeleted: {good, "deleted"}, query.ErasureGone: {good, "gone"}, query.ErasureNoRow: {"", "no row known"},
		query.ErasureFlagged: {warning, "only flagged"}, query.ErasureRefused: {bad, "refused"}, query.ErasureNotWritable: {warning, "stays"},
		query.ErasureUnmapped: {warning, "stays"}, query.ErasureUndecided: {warning, "left to a case"}, query.ErasureCopy: {warning, "has a copy"},
	}[row.State], badge{warning, "not yet confirmed"})
}
