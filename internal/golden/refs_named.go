package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// withRowsNamed returns a golden value with the row in each reference that a user has named, where that is known.
// A golden reference has only its record, and a split of that record must know the row. Only the links' words have it,
// and those come and go with their links in a merge, and are given back by an undo.
func (s *Set) withRowsNamed(rec *Record, f *model.Field) model.Value {
	v := s.resolved(f, rec.value(f))
	if !hasRef(v) {
		return v
	}
	for _, l := range s.namers(rec, f) {
		v = nameRows(f, v, s.wordBeside(l, f, v))
	}
	return v
}

// wordBeside returns what a link has said of a field, with its items under the keys of the golden ones.
// Those of a list without a key may have changed places since.
func (s *Set) wordBeside(l *Link, f *model.Field, golden model.Value) model.Value {
	word, m := s.resolved(f, at(l.Fields, int(f.ID)).Said), s.model.MappingByID(l.Mapping)
	if word.Kind() != model.KindItems || len(f.ItemKey) > 0 || m == nil || m.Entry(f.ID) == nil {
		return word
	}
	items, _, _ := alignLists(m.Entry(f.ID), itemReading{old: word}, golden.Items())
	return model.Items(items)
}

func hasRef(v model.Value) bool {
	for range v.Refs {
		return true
	}
	return false
}

// namers lists the links whose words can name the rows of a field's references, the one that counts most first.
// To name another row of the same record changes no golden value, so that need not be the value's origin.
func (s *Set) namers(rec *Record, f *model.Field) []*Link {
	field := rec.Field(f.ID)
	giver := rec.link(field.Link)
	if f.Survive.By != model.ByLatest {
		if winner := s.winner(rec, f.Unit); !field.Steward && winner.link != nil && winner.isGolden(rec, f.Unit) {
			giver = winner.link
		}
		return slices.DeleteFunc([]*Link{giver}, func(l *Link) bool { return l == nil })
	}
	saidAt := func(l *Link) Position { return at(l.Fields, int(f.ID)).SaidAt }
	links := slices.DeleteFunc(slices.Clone(rec.Links), func(l *Link) bool {
		return l != giver && field.Ruled != 0 && saidAt(l) <= field.Ruled
	})
	slices.SortStableFunc(links, func(a, b *Link) int {
		return cmp.Or(cmp.Compare(saidAt(b), saidAt(a)), compareBools(b == giver, a == giver))
	})
	return links
}

// nameRows gives each reference of v that has no row the one that a word has for the same record in the same place.
func nameRows(f *model.Field, v, word model.Value) model.Value {
	return mapRefCells(f, v, word, func(cell, said model.Value) model.Value {
		if cell.Ref().Key == "" && cell.Equal(said) {
			return said
		}
		return cell
	})
}

// mapRefCells replaces v if it is a reference, or those in its items. Change also gets what another value has there.
func mapRefCells(f *model.Field, v, other model.Value, change func(cell, other model.Value) model.Value) model.Value {
	switch v.Kind() {
	case model.KindRef:
		return change(v, other)
	case model.KindItems:
		items, others := slices.Clone(v.Items()), other.ItemsByKey()
		for i, it := range items {
			for _, part := range f.Items {
				if cell := it.Value(part); cell.Kind() == model.KindRef {
					items[i] = items[i].With(part, change(cell, others[it.Key].Value(part)))
				}
			}
		}
		return model.Items(items)
	default:
		return v
	}
}

// saysTheSame is Equal, but tells references to different rows of one record apart, as a split will have to.
func saysTheSame(a, b model.Value) bool {
	return a.Equal(b) && (a.Kind() != model.KindRef || b.Ref().Key == "" || a.Ref().Key == b.Ref().Key)
}

// keepRowsNamed returns what a link says of a field by going from old to now, both under the golden items' keys.
// A reference that it leaves alone names what the record's does: which of a target's rows it holds was the hub's choice.
func keepRowsNamed(f *model.Field, named, old, now model.Value) model.Value {
	untouched := mapRefCells(f, now, old, func(cell, was model.Value) model.Value {
		if saysTheSame(cell, was) {
			return withoutKey(cell)
		}
		return cell
	})
	rows := mapRefCells(f, now, named, func(cell, golden model.Value) model.Value {
		if cell.Equal(golden) {
			return golden
		}
		return cell
	})
	return nameRows(f, untouched, rows)
}

// namesAnotherRow reports whether an edit that stands for now has moved a reference between two rows of one record.
// It must be asked before the edit changes the link's memory.
func (ev *event) namesAnotherRow(e *model.Entry, now model.Value) (moves bool) {
	old := ev.link.recall(e).StandsFor
	if len(e.Refs()) == 0 || ev.link.recall(e).Edit.First {
		return false
	}
	if e.Items != nil {
		old, now = ev.aligned(e)
	}
	mapRefCells(e.Field, now, ev.resolvedRefs(old), func(cell, was model.Value) model.Value {
		moves = moves || cell.Equal(was) && !saysTheSame(cell, was)
		return cell
	})
	return moves
}
