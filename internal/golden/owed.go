package golden

import "github.com/syncline/syncline/internal/model"

// owed returns the golden value of a field as it would go to a link, and whether the link lacks it.
func (s *Set) owed(rec *Record, l *Link, e *model.Entry) (model.Value, bool) {
	if !e.Direction.Writes() {
		return model.Value{}, false
	}
	golden, mem := rec.value(e.Field), l.recall(e)
	want, ready := s.outbound(e, golden, mem.StandsFor)
	if want.IsNone() {
		want = model.Empty()
	}
	switch {
	case !ready:
		return want, false
	case mem.Column == 0:
		return want, !want.IsEmpty()
	case mem.StandsFor.IsNone():
		return want, true
	case golden.IsNone():
		return want, false
	case want.Kind() != model.KindRef && want.Equal(mem.StandsFor):
		return want, false
	default:
		return want, !e.Out(want).Equal(e.Out(mem.StandsFor))
	}
}

// heldBack reports whether a field's trouble keeps the golden value from being on its way.
// A bad first value gives way only to an edit, since nobody has decided against it yet.
func heldBack(rec *Record, e *model.Entry, mem Memory) bool {
	if mem.Trouble.is(BadValue) {
		field := rec.Field(e.Field.ID)
		return !field.Edited || field.Version <= mem.Base
	}
	return mem.Trouble.parks(rec)
}

// sendable lists the entries that the link's next update would carry.
func (s *Set) sendable(m *model.Mapping, rec *Record, l *Link) []*model.Entry {
	var entries []*model.Entry
	for _, e := range m.Entries {
		mem := l.recall(e)
		if mem.Sent != nil {
			if mem.Sent.Stage == Again && e.Direction.Writes() {
				entries = append(entries, e)
			}
			continue
		}
		if rec.Ended || mem.Edit != nil || heldBack(rec, e, mem) {
			continue
		}
		if _, owed := s.owed(rec, l, e); owed {
			entries = append(entries, e)
		}
	}
	return entries
}

// purpose returns what the link's next request would be for, or zero if none can go out.
func (s *Set) purpose(m *model.Mapping, rec *Record, l *Link) Purpose {
	if !m.Direction.Writes() || l.Flight != nil || l.Unread || l.Missing || l.Trouble.parks(rec) {
		return 0
	}
	switch l.State {
	case Pending:
		if s.mayCreate(m, rec) {
			return ToCreate
		}
	case Deleted:
		if !rec.Ended && l.RowStays && m.DeletedFlag != nil && rec.linkedIn(m.ID) == nil {
			return ToRestore
		}
	case Linked:
		switch {
		case len(s.sendable(m, rec, l)) > 0:
			return ToUpdate
		case rec.Ended && !l.Trouble.is(CrossedDelete):
			return ToDelete
		case l.Cleanup && !rec.Ended:
			return ToCleanUp
		}
	}
	return 0
}

func (s *Set) mayCreate(m *model.Mapping, rec *Record) bool {
	return !rec.Ended && !s.cases.names(m.ID, rec.ID) && !s.awaitsParent(rec, m)
}
