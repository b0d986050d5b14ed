package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// recompute gives one side of a split the values of its own links. Numbers has those that they had in the whole.
func (ev *event) recompute(d *model.Domain, whole *Record, numbers map[LinkNo]LinkNo) {
	allMade := ev.rec.isAllMade()
	for _, f := range d.Fields {
		own, was := ev.rec.Field(f.ID), whole.Field(f.ID)
		if f.IsMirror() || own.Steward || own.Pinned || f.Of == model.HubKeys || ev.rec.keyedBy(f) != nil {
			continue
		}
		r := ev.replayItems(f, whole, numbers)
		r.cleanWords()
		v, origin := ev.lastWord(f, whole, numbers, r.items())
		if allMade && v.IsNone() && f.Type != model.TypeKey {
			v = was.Value
		}
		origin.Version = ev.rec.Version + 1
		if !v.Equal(own.Value) || own.Value.IsNone() && !was.Value.IsNone() {
			ev.set(f.ID, withoutKey(v.OrEmpty()), origin, Split)
		} else if !own.Value.IsNone() && (ev.rec.ID != whole.ID || own.Link != origin.Link) {
			origin.Version = own.Version
			ev.rec.Fields[f.ID-1].Origin, ev.rec.Fields[f.ID-1].Items = origin, nil
		}
	}
	for _, f := range d.Fields {
		if f.Survive.By != model.ByLatest && f == f.Unit[0] && !ev.rec.isPinned(f.Unit) {
			ev.elect(f.Unit, nil)
		}
	}
	ev.deriveAgain(d)
	filed := func(l *Link) bool {
		m := ev.model.MappingByID(l.Mapping)
		return m != nil && m.Issues() && l.State != Pending
	}
	ev.rec.Provisional = whole.Provisional || whole.hasLink(filed) && !ev.rec.hasLink(filed)
}

// isAllMade reports whether the hub has made all the record's rows. They have only what it gave them, and what was typed there since.
func (r *Record) isAllMade() bool {
	return !r.hasLink(func(l *Link) bool { return !l.Made && len(l.Fields) > 0 })
}

// deriveAgain fills the fields that a split has left empty by the steps that ask no service. A row whose values
// had lost was never put through them.
func (ev *event) deriveAgain(d *model.Domain) {
	p, ok := ev.ownProbe(ev.rec, d.Fields[0])
	if !ok || len(d.Steps) == 0 {
		return
	}
	given := newDraft(d, nil)
	for _, f := range d.Own() {
		if !ev.rec.value(f).IsEmpty() {
			given.put(f, ev.rec.value(f))
		}
	}
	out, _, failure := ev.refine(p.mapping, given, serviceSteps(d))
	for _, f := range d.Own() {
		if field := ev.rec.Field(f.ID); failure == nil && field.Value.IsEmpty() && !field.Steward && !out.value(f).IsEmpty() {
			ev.set(f.ID, out.value(f), Origin{Version: ev.rec.Version + 1}, Derived)
		}
	}
}

// lastWord returns the value that a field would have, had the event's record only ever had its present links.
// Replayed is that of a collection, where the log tells it.
func (ev *event) lastWord(f *model.Field, whole *Record, numbers map[LinkNo]LinkNo, replayed model.Value) (model.Value, Origin) {
	was := whole.Field(f.ID)
	v, origin := ev.ownWord(ev.rec, f, was.Value)
	// Any link that has spoken may have a part in a collection, whichever changed it last.
	shared := f.Type == model.TypeCollection &&
		whole.hasLink(func(l *Link) bool { return numbers[l.No] == 0 && !at(l.Fields, int(f.ID)).Said.IsNone() })
	if no := numbers[was.Link]; no != 0 && !shared && (replayed.IsNone() || replayed.Equal(was.Value)) {
		was.Link = no
		return was.Value, was.Origin
	}
	if !replayed.IsNone() {
		return replayed, origin
	}
	if origin.Link == 0 && was.Link == 0 && f.Follows != nil && ev.rec.ID == whole.ID {
		return was.Value, was.Origin
	}
	return v, origin
}

// ownWord chooses among what the links of a record have said of a field:
// the last edit which won, or else the first value of the highest authority. Golden is the value that this is to replace.
func (s *Set) ownWord(rec *Record, f *model.Field, golden model.Value) (model.Value, Origin) {
	speakers := slices.DeleteFunc(slices.Clone(rec.Links), func(l *Link) bool {
		return at(l.Fields, int(f.ID)).Said.IsNone() || s.model.MappingByID(l.Mapping) == nil
	})
	if len(speakers) == 0 {
		return model.Value{}, Origin{}
	}
	authority := func(l *Link) int { return f.AuthorityOf(s.model.MappingByID(l.Mapping).Source) }
	slices.SortStableFunc(speakers, func(a, b *Link) int {
		return cmp.Or(cmp.Compare(b.Fields[f.ID-1].SaidAt, a.Fields[f.ID-1].SaidAt), cmp.Compare(authority(b), authority(a)))
	})
	best := speakers[0].Fields[f.ID-1]
	v := s.resolved(f, best.Said)
	for _, l := range speakers[1:] {
		if len(f.ItemKey) > 0 && best.SaidAt == 0 {
			v = s.withItemsOf(f, v, l.Fields[f.ID-1].Said)
		}
	}
	if f.Type == model.TypeCollection {
		v = withCellsOf(v, s.cellsSaid(f, speakers, v, golden))
	}
	return v, Origin{Mapping: speakers[0].Mapping, Link: speakers[0].No, Edited: best.SaidAt != 0}
}
