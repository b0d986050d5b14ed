package golden

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A notice quotes at most noticeQuote characters of a value, and a link keeps at most noticeLength.
const (
	noticeQuote  = 60
	noticeLength = 1000
)

// refuseBad refuses bad values, and takes what falls with them out of read. Where the domain has them
// reviewed, it holds all the link's edits instead, and reports false.
func (ev *event) refuseBad(bad []fault, read *draft) bool {
	m, l := ev.mapping, ev.link
	news := slices.DeleteFunc(slices.Clone(bad), func(b fault) bool { return l.recall(m.Entry(b.field.ID)).Edit.Again })
	if len(news) > 0 && m.Domain.ReviewsInvalid && !l.waiver().Lenient {
		l.Trouble = &Trouble{Cause: InvalidRow, Reason: describeFaults(news) + "; none of the row's edits are applied"}
		return false
	}
	for _, b := range bad {
		e := m.Entry(b.field.ID)
		switch mem := l.memory(e); {
		case mem.Edit.Again:
			mem.Edit = nil
		case mem.Edit.First:
			ev.turnDown(e, Invalid, b.reason)
			mem.Edit, mem.Refused = nil, true
			mem.Trouble = &Trouble{
				Cause: BadValue, Reason: e.Field.Name + " is left out of the record: " + b.reason,
				Version: ev.rec.Field(e.Field.ID).Version, Dismissed: l.waiver().Lenient,
			}
		default:
			mem.Refused = !mem.Edit.Overwritten
			ev.setBack(e, Invalid, b.reason)
			ev.refuseUnit(e.Field, read)
		}
	}
	return true
}

// refuseUnit sets back the edits that survive as one with a bad one.
func (ev *event) refuseUnit(bad *model.Field, read *draft) {
	for _, f := range bad.Unit {
		if read.has(f) {
			read.drop(f)
			ev.setBack(ev.mapping.Entry(f.ID), Invalid, "it goes with "+bad.Name+", which is bad")
		}
	}
}

// setBack refuses the edit of a field, so that its source is owed the golden value.
func (ev *event) setBack(e *model.Entry, rule Rule, reason string) {
	ev.catchUp(e)
	ev.turnDown(e, rule, reason)
	mem := ev.link.memory(e)
	// A first value that is mended badly is still the source's own, and is not erased either.
	if !mem.Edit.Overwritten && !mem.Trouble.is(BadValue) {
		mem.StandsFor = model.Value{}
	}
	mem.Edit = nil
}

// overrule turns down an edit that has been taken. It may lose to a field that has never had a value,
// which no link is owed unless it is told so.
func (ev *event) overrule(e *model.Entry, rule Rule, reason string) {
	ev.turnDown(e, rule, reason)
	if mem := ev.link.memory(e); ev.rec.value(e.Field).IsNone() && !mem.Edit.Overwritten {
		mem.StandsFor = model.Value{}
	}
}

// turnDown logs that the edit of an entry does not become golden. What a row had when it was linked
// is nobody's edit, so nobody is told of that.
func (ev *event) turnDown(e *model.Entry, rule Rule, reason string) {
	edit := ev.link.recall(e).Edit
	r := Refusal{Field: e.Field.ID, Value: edit.Raw, Rule: rule, Reason: reason, User: edit.User}
	if edit.First {
		ev.entry.Refusals = append(ev.entry.Refusals, r)
	} else {
		ev.tell(e, r)
	}
}

// refuse logs a value that did not get where it was going.
func (ev *event) refuse(id model.FieldID, v connector.Value, rule Rule, reason string) {
	ev.entry.Refusals = append(ev.entry.Refusals, Refusal{Field: id, Value: v, Rule: rule, Reason: reason})
}

// tell logs a refusal as a notice, and has it written to the link's row if the mapping has a column for that.
func (ev *event) tell(e *model.Entry, r Refusal) {
	r.Notice = true
	ev.entry.Refusals = append(ev.entry.Refusals, r)
	if ev.mapping.NoticeColumn == "" {
		return
	}
	cells := make([]string, len(e.Columns))
	for i := range cells {
		cells[i] = e.Cell(r.Value, i).Text()
	}
	text := fmt.Sprintf("%s: %q was not kept: %s", e.Field.Name, model.Cut(strings.Join(cells, " "), noticeQuote), r.Reason)
	if r.User != "" {
		text += " (edited by " + r.User + ")"
	}
	if ev.link.Notice != "" {
		text += "; " + ev.link.Notice
	}
	ev.link.Notice = model.Cut(text, noticeLength)
}

// tellOverruled tells the source of an edit that had been accepted that it has now lost a conflict.
func (s *Set) tellOverruled(rec *Record, o overruled) {
	l := rec.link(o.Link)
	if l == nil {
		return
	}
	ev := s.begin(rec, l)
	if ev.mapping == nil || ev.mapping.Entry(o.field) == nil {
		return
	}
	ev.tell(ev.mapping.Entry(o.field), Refusal{Field: o.field, Value: connector.Text(o.Value.Text()), Rule: Authority, Reason: o.reason, User: o.User})
	ev.commit()
}

// overruled is a golden value that an edit in conflict with it has displaced.
type overruled struct {
	field model.FieldID
	Field
	reason string
}
