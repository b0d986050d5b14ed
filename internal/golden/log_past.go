package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A Tail is the entries of a record from some position on, oldest first.
type Tail struct {
	From    Position
	Entries []*Entry
}

// storedSince returns the entries of a loaded record that the store has from a position on.
func (s *Set) storedSince(id model.RecordID, from Position) []*Entry {
	past, loaded := s.facts.Pasts[id]
	if !loaded || past.From > from {
		if len(s.needs.Pasts) == 0 || from < s.needs.PastFrom {
			s.needs.PastFrom = from
		}
		s.needs.Pasts = append(s.needs.Pasts, id)
	}
	return slices.DeleteFunc(slices.Clone(past.Entries), func(e *Entry) bool { return e.Position < from })
}

// entriesOf is storedSince without the entries of the present run.
func (s *Set) entriesOf(id model.RecordID, from Position) []*Entry {
	return slices.DeleteFunc(s.storedSince(id, from), func(e *Entry) bool { return e.Run == s.now.Run })
}

// historyOf returns all entries of a loaded record, those of this batch too.
func (s *Set) historyOf(id model.RecordID) []*Entry {
	entries := s.storedSince(id, 0)
	for i := range s.log {
		if s.log[i].Record == id {
			entries = append(entries, &s.log[i])
		}
	}
	return entries
}

// restated returns a value of the log in today's terms: of the field's present type as far as it fits, and resolved.
func (s *Set) restated(f *model.Field, v model.Value) model.Value {
	if f.Retyped {
		v = f.Recast(v, v)
	}
	return s.resolved(f, v)
}
