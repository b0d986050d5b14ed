package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// vouchForItems prepares a record for its first merge, so that a split can give it back its collections.
// Those are merged cell by cell, and so may be what no one link has said. The last to speak is taken to have said all.
func (s *Set) vouchForItems(rec *Record) {
	if len(rec.Links) == 0 || rec.hasAbsorbedLink() {
		return
	}
	for _, f := range s.model.DomainByID(rec.Domain).Fields {
		if f.Type != model.TypeCollection || f.Survive.By != model.ByLatest {
			continue
		}
		v := s.withRowsNamed(rec, f)
		if said, origin := s.ownWord(rec, f); !said.Equal(v) {
			mem := slot(&cmp.Or(rec.link(origin.Link), rec.Links[0]).Fields, int(f.ID))
			mem.Said, mem.SaidAt = v, max(mem.SaidAt, rec.LastEntry)
		}
	}
}

// ownItems returns the keyed collection that some links have said, of which the first has the last word.
// The others add the cells that it has no column for, and the items that it cannot have seen.
func (s *Set) ownItems(f *model.Field, speakers []*Link) model.Value {
	last := speakers[0].Fields[f.ID-1]
	v := s.resolved(f, last.Said)
	// An edit stands for all that was said before it in the same home.
	edited := map[model.RecordID]bool{speakers[0].Former: last.SaidAt != 0}
	for _, l := range speakers[1:] {
		word := l.Fields[f.ID-1]
		if !edited[l.Former] && last.SaidAt <= max(s.mergedAt(speakers[0]), s.mergedAt(l)) {
			v = s.withItemsOf(f, v, word.Said)
		}
		edited[l.Former] = edited[l.Former] || word.SaidAt != 0
		v = withCellsOf(v, s.resolved(f, word.Said))
	}
	return v
}

// mergedAt returns when a link's home was absorbed, or zero.
func (s *Set) mergedAt(l *Link) Position {
	if l.Former == 0 || s.view(l.Former) == nil {
		return 0
	}
	return s.view(l.Former).LastEntry
}

// withCellsOf returns a collection with what another has in the cells that its items say nothing of.
func withCellsOf(v, other model.Value) model.Value {
	items, others := slices.Clone(v.Items()), other.ItemsByKey()
	if len(items) == 0 {
		return v
	}
	for i, it := range items {
		if earlier, ok := others[it.Key]; ok {
			items[i] = it.Over(earlier)
		}
	}
	return model.Items(items)
}
