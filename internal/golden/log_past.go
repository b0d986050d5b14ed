package golden

import (
	"cmp"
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

// ancestryOf returns the entries of a record and of all that its rows have come from, in the order of the log.
func (s *Set) ancestryOf(rec *Record) (all []*Entry) {
	for kin, i := []model.RecordID{rec.ID}, 0; i < len(kin); i++ {
		if s.view(kin[i]) == nil {
			continue
		}
		for _, e := range s.historyOf(kin[i]) {
			if all = append(all, e); e.absorbs() || e.IsArrival() {
				kin = appendNew(kin, e.Other)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Entry) int { return cmp.Compare(a.Position, b.Position) })
	return all
}

// restated returns a value of the log in today's terms: of the field's present type as far as it fits, and resolved.
func (s *Set) restated(f *model.Field, v model.Value) model.Value {
	if f.Retyped {
		v = f.Recast(v, v)
	}
	return s.resolved(f, v)
}
