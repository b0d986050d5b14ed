package golden

import (
	"github.com/syncline/syncline/internal/model"
)

// A Trouble is why a link or field needs a steward. It has an open case unless it is dismissed.
type Trouble struct {
	Cause  Cause
	Reason string
	// Version is that of the record at a refused write, which is parked until the record is newer.
	// In a crossed delete it is zero if only edits that are still unjudged crossed it.
	Version   Version
	Dismissed bool
}

func (t *Trouble) is(c Cause) bool { return t != nil && t.Cause == c }

func (t *Trouble) parks(r *Record) bool { return t.is(WriteRefused) && r.Version <= t.Version }

// unparked returns a trouble that no longer keeps a refused write from being tried.
func (t *Trouble) unparked() *Trouble {
	if !t.is(WriteRefused) {
		return t
	}
	return &Trouble{Cause: WriteRefused, Reason: t.Reason}
}

// parked returns the trouble of a refused write. One that was dismissed stays so while the reason does.
func parked(before *Trouble, reason string, v Version) *Trouble {
	dismissed := before.is(WriteRefused) && before.Dismissed && before.Reason == reason
	return &Trouble{Cause: WriteRefused, Reason: reason, Version: v, Dismissed: dismissed}
}

// dropSolvedTroubles keeps the troubles of a record's links true to its state.
func (s *Set) dropSolvedTroubles(rec *Record) {
	for _, l := range rec.Links {
		m := s.model.MappingByID(l.Mapping)
		switch {
		case m == nil:
		case l.State == Pending && l.Flight == nil && (rec.Ended || !m.Direction.Writes()):
			rec.dropLink(l)
		case l.State == Linked:
			s.reviewLinkTrouble(m, rec, l)
			s.reviewFieldTroubles(m, rec, l)
		case l.State == Deleted && (rec.Ended || !l.RowStays):
			l.Trouble = nil
		}
	}
}

func (s *Set) reviewLinkTrouble(m *model.Mapping, rec *Record, l *Link) {
	switch t := l.Trouble; {
	case rec.Ended && !t.is(CrossedDelete) && l.hasEdits(m):
		l.Trouble = crossed("this row was edited after the record was deleted elsewhere", 0)
	case t.is(CrossedDelete) && (!rec.Ended || t.Version == 0 && !l.hasEdits(m)),
		t.is(WriteRefused) && !rec.Ended && !l.Cleanup:
		l.Trouble = nil
	}
}

func (s *Set) reviewFieldTroubles(m *model.Mapping, rec *Record, l *Link) {
	for i, mem := range l.Fields {
		if mem.Trouble == nil {
			continue
		}
		e := m.Entry(model.FieldID(i + 1))
		solved := e == nil || rec.Ended && mem.Edit == nil || mem.Column != e.Bound().ID
		if !solved && mem.Trouble.is(WriteRefused) && mem.Sent == nil {
			_, owed := s.owed(rec, l, e)
			solved = !owed
		}
		if solved {
			l.Fields[i].Trouble = nil
		}
	}
}
