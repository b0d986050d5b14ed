package console

import "github.com/syncline/syncline/internal/query"

type editPage struct {
	*deed
	// Editor is nil for a record that cannot be edited, unless something has been typed for it.
	Editor *editor
	// Unchanged says that the form was sent with nothing to save.
	Unchanged bool
}

func editRecord(d *deed) error {
	v, page := d.visit, editPage{deed: d}
	domain, err := d.reader.Domain(d.Record.Domain)
	if err != nil {
		return err
	}
	if d.Record.Ended {
		if d.Obstacle = endedWords(d.Record.Record); !d.isPosted() {
			return d.show("edit", page, false)
		}
	}
	e := newEditor(d.reader, domain.Own(), query.Fields(d.Record.Fields))
	e.offerPins(d.Record.Pinned)
	e.read(v.form)
	page.Editor = e

	switch edit := e.edit(); {
	case !d.pressed("review") && !d.pressed("confirm"), !e.isReady(), d.Record.Ended:
	case len(edit.Values)+len(edit.Pin)+len(edit.Unpin) == 0:
		page.Unchanged = true
	default:
		act, err := v.Hub.PlanEdit(v.ctx, d.Record.Domain, d.Record.ID, edit)
		if e.blame(err) {
			break
		}
		done, err := d.propose(act, err)
		if err != nil {
			return err
		}
		if done != nil {
			return v.done(recordPath(done.Domain, done.ID), "Your changes are saved.")
		}
	}
	if err := e.lookUp(v.ctx); err != nil {
		return err
	}
	return d.show("edit", page, e.Mistakes() > 0)
}
