package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// Revisit brings a record up to date with what changed around it: the config, or a record that it
// refers to. The rows of a mapping that the config no longer has are unlinked.
func (s *Set) Revisit(id model.RecordID) {
	rec := s.edit(id)
	if rec == nil {
		return
	}
	if d := s.model.DomainByID(rec.Domain); d != nil {
		rec.recast(d)
		if slices.ContainsFunc(d.KeyFields, func(f *model.Field) bool { return f.Retyped }) {
			s.begin(rec, nil).noteMatchKeys(d)
		}
	}
	for _, l := range rec.Links {
		switch ev := s.begin(rec, l); {
		case ev.mapping != nil && l.State == Linked && !rec.Ended:
			ev.readNewCells()
		case ev.mapping != nil:
		case l.State == Pending:
			rec.dropLink(l)
		case l.State == Linked:
			l.RowStays, l.Flight, l.Unread = true, nil, false
			ev.leave(Unlinked)
			if l.Key != "" {
				s.pointKey(rec, l, 0)
			}
			ev.commit()
		}
	}
	if s.model.DomainByID(rec.Domain) != nil {
		s.revisitRefs(rec)
	}
	s.judgeAllEdits(rec)
	if s.model.DomainByID(rec.Domain) != nil && !rec.Ended {
		ev := s.begin(rec, nil)
		ev.reelectAll()
		ev.commit()
	}
}

func (s *Set) revisitRefs(rec *Record) {
	ev := s.begin(rec, nil)
	ev.resolveRefs()
	ev.commit()
}

// Resend makes every golden value of a record owed to its rows in a mapping, or to the one with
// a given key, lets parked writes go out again, and has rejected ones asked about again.
func (s *Set) Resend(m *model.Mapping, id model.RecordID, only *RowKey) {
	rec := s.edit(id)
	if rec == nil {
		return
	}
	rec.Consents = slices.DeleteFunc(rec.Consents, func(c Consent) bool { return c.Mapping == m.ID && !c.Granted })
	for _, l := range rec.Links {
		if l.Mapping != m.ID || only != nil && l.rowKey() != *only {
			continue
		}
		if m.IsChannel() && l.hasOpenCreate() && l.Flight.Lost {
			rec.dropLink(l) // Its create was acknowledged, but the row has never been pushed.
			continue
		}
		ev := s.begin(rec, l)
		l.Trouble = l.Trouble.unparked()
		for _, e := range m.Entries {
			if known := l.recall(e); l.State != Linked || !e.Direction.Writes() || known.Sent != nil || known.Edit != nil ||
				known.Trouble.is(BadValue) || rec.value(e.Field).IsNone() || s.withheld(m, rec, l, e).Lasts() {
				continue
			}
			ev.catchUp(e)
			mem := l.memory(e)
			mem.Void, mem.Trouble = true, mem.Trouble.unparked()
		}
	}
}
