package golden

import (
	"fmt"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A notice quotes at most noticeQuote characters of a value, and a link keeps at most noticeLength.
const (
	noticeQuote  = 60
	noticeLength = 1000
)

// tell logs a refusal as a notice, and has it written to the link's row if the mapping has a column for that.
func (ev *event) tell(e *model.Entry, r Refusal) {
	r.Notice = true
	ev.entry.Refusals = append(ev.entry.Refusals, r)
	// What a trigger makes of one notice must not lead to the next.
	if flight := ev.link.Flight; ev.mapping.NoticeColumn == "" || flight != nil && flight.Purpose == ToNotify && ev.reads {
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
