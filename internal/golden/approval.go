package golden

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// awaitApproval has the edits that need a steward wait, and takes them out of read.
// It reports whether there were any. Fields that survive as one wait as one.
func (ev *event) awaitApproval(read, out *draft) (some bool) {
	m := ev.mapping
	if len(m.Approve.Update) == 0 || ev.entry.Op == Created || !ev.applies(&m.Approve, m.Domain, ev.rec.value, out.value) {
		return false
	}
	for _, e := range m.Entries {
		if !read.has(e.Field) || !out.changes(e.Field) || !m.Approve.Guards(e.Field) || ev.link.recall(e).Edit.Approved || ev.isPinned(e.Field.Unit) {
			continue
		}
		for _, f := range e.Field.Unit {
			if read.has(f) {
				read.drop(f)
				ev.amend(m.Entry(f.ID), func(edit *Edit) { edit.Awaits, edit.Again = true, false })
			}
		}
		some = true
	}
	return some
}

// awaits reports whether an edit still waits for approval, which the config may have stopped asking for.
func awaits(m *model.Mapping, e *model.Entry, edit *Edit) bool {
	return edit != nil && edit.Awaits && slices.ContainsFunc(e.Field.Unit, m.Approve.Guards)
}

// deleteAwaits reports whether a row's delete must be approved before it ends the record.
func (s *Set) deleteAwaits(m *model.Mapping, rec *Record) bool {
	return m.Approve.Delete && !rec.Ended && s.applies(&m.Approve, m.Domain, rec.value, rec.value)
}

// approvalCase returns the case for what a link's source has done that waits for a steward, or nil.
func approvalCase(m *model.Mapping, rec *Record, l *Link) *Case {
	if l.State != Linked || rec.Ended || !m.Approve.Delete && len(m.Approve.Update) == 0 {
		return nil
	}
	c := &Case{Cause: Approval, Domain: rec.Domain, Mapping: m.ID, Key: l.Key, Record: rec.ID, Link: l.No}
	if l.DeleteAwaits {
		c.Reason = "the delete of the row waits for approval"
		return c
	}
	var fields []*model.Field
	for _, e := range m.Entries {
		if edit := l.recall(e).Edit; awaits(m, e, edit) {
			fields, c.Data = append(fields, e.Field), appendCells(c.Data, e, edit.Raw, edit.Was)
		}
	}
	if c.Reason = "the edit of " + listFields(fields) + " waits for approval"; len(fields) == 0 {
		return nil
	}
	return c
}

// resolveApproval carries out the verdict on a link's approvalCase.
func (ev *event) resolveApproval(approve bool) {
	switch l := ev.link; {
	case l.DeleteAwaits && approve:
		ev.applyDelete(true)
	case l.DeleteAwaits:
		ev.rejectDelete()
	default:
		for _, e := range ev.mapping.Entries {
			switch {
			case !awaits(ev.mapping, e, l.recall(e).Edit):
			case approve:
				ev.amend(e, func(edit *Edit) { edit.Awaits, edit.Approved = false, true })
			default:
				ev.setBack(e, Steward, "a steward rejected the edit")
			}
		}
		ev.judgeEdits()
	}
}

// dropMootApprovals stops a link's changes from waiting where nothing is left to decide.
func (s *Set) dropMootApprovals(m *model.Mapping, rec *Record, l *Link) {
	l.DeleteAwaits = l.DeleteAwaits && l.Missing && s.deleteAwaits(m, rec)
	for _, e := range m.Entries {
		if edit := l.recall(e).Edit; edit == nil || !edit.Awaits || len(e.Field.Unit) > 1 {
			continue
		}
		if ev := s.begin(rec, l); ev.agrees(e) {
			ev.take(e, rec.value(e.Field))
			ev.say(e.Field, rec.value(e.Field))
			l.memory(e).Edit = nil
			ev.commit()
		}
	}
}

// agrees reports whether the golden value has come to be what the edit of an entry says.
func (ev *event) agrees(e *model.Entry) bool {
	v, err := ev.meaning(e)
	return err == nil && v.Equal(ev.rec.value(e.Field))
}

func (ev *event) rejectDelete() {
	ev.entry.Refusals = append(ev.entry.Refusals, Refusal{Rule: Steward, Reason: "a steward rejected the delete", Notice: true})
	ev.leave(Deleted)
}

func listFields(fields []*model.Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}
