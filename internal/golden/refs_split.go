package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// reaim mends the references of a field after a split of their target. Each goes where the row is that its
// source had named.
func (ev *event) reaim(f *model.Field) {
	field := ev.rec.Field(f.ID)
	said := func(o Origin) model.Value {
		l := ev.rec.link(o.Link)
		if f.Survive.By != model.ByLatest && !field.Steward {
			// A source that the rule prefers may have named another row of the same record since.
			if winner := ev.winner(ev.rec, f.Unit); winner.link != nil && winner.isGolden(ev.rec, f.Unit) {
				l = winner.link
			}
		}
		if l != nil {
			return at(l.Fields, int(f.ID)).Said
		}
		return model.Value{}
	}
	follow := func(golden, given model.Value) model.Value {
		if golden.Kind() == model.KindRef && golden.Equal(given) {
			return withoutKey(given.MapRefs(ev.aim))
		}
		return golden
	}
	named := said(field.Origin)
	if f.Survive.By == model.ByLatest {
		named = ev.rec.lastNamed(f, named)
	}
	v := follow(field.Value, named)
	if items := slices.Clone(field.Value.Items()); len(items) > 0 {
		given := map[LinkNo]map[string]model.Item{}
		for i, it := range items {
			for _, part := range f.Items {
				origin := field.originOfCell(it.Key, part)
				if given[origin.Link] == nil {
					given[origin.Link] = said(origin).ItemsByKey()
				}
				if cell := it.Value(part); cell.Kind() == model.KindRef {
					items[i] = items[i].With(part, follow(cell, given[origin.Link][it.Key].Value(part)))
				}
			}
		}
		v = f.Collect(items)
	}
	if !v.Identical(field.Value) {
		ev.restate(f, v, Split)
	}
}

// lastNamed returns the reference by which a user last named a field's target, or else given. To name another
// row of the same record changes no golden value, and so leaves the origin as it was.
func (r *Record) lastNamed(f *model.Field, given model.Value) model.Value {
	var last Position
	for _, l := range r.Links {
		if mem := at(l.Fields, int(f.ID)); mem.SaidAt > max(last, r.Field(f.ID).Ruled) && mem.Said.Equal(r.value(f)) {
			given, last = mem.Said, mem.SaidAt
		}
	}
	return given
}

// noteRowsNamed is for the items of a collection what lastNamed is for a field. A reference that an edit has moved
// to another row of the same record gets the edit's origin, but keeps its version, so that it conflicts with nothing new.
func (ev *event) noteRowsNamed(e *model.Entry, by Origin) {
	refs, r := e.Refs(), ev.items[e]
	if len(refs) == 0 {
		return
	}
	olds, golden := r.old.ItemsByKey(), ev.resolved(e.Field, ev.rec.value(e.Field)).ItemsByKey()
	var origins map[string]Origin
	for _, it := range r.now.Items() {
		for _, part := range refs {
			cell := it.Value(part.Field)
			if cell.Kind() != model.KindRef || saysTheSame(cell, olds[it.Key].Value(part.Field)) || !cell.Equal(golden[it.Key].Value(part.Field)) {
				continue
			}
			field := ev.rec.Field(e.Field.ID)
			if was := field.originOfCell(it.Key, part.Field); was.Link != by.Link {
				if origins == nil {
					origins = field.itemOrigins()
				}
				by.Version = was.Version
				origins[cellOrigin(it.Key, part.Field)] = by
			}
		}
	}
	if origins != nil {
		ev.rec.Fields[e.Field.ID-1].Items = origins
	}
}

// saysTheSame is Equal, but tells references to different rows of one record apart, as a split will have to.
func saysTheSame(a, b model.Value) bool {
	return a.Equal(b) && (a.Kind() != model.KindRef || b.Ref().Key == "" || a.Ref().Key == b.Ref().Key)
}

// aim returns a reference whose key a split has taken to another record, with that record's id.
func (s *Set) aim(ref model.Ref) model.Ref {
	if ref.Record == 0 || ref.Key == "" {
		return ref
	}
	now, _ := model.ParseRecordID(ref.Key)
	if ref.Mapping != 0 {
		// The row may be gone by now. Its link has still taken a side.
		state, _ := s.key(rowOf(ref))
		now = state.Record
	}
	if now == 0 || now == ref.Record {
		return ref
	}
	if was, is := s.view(s.survivor(ref.Record)), s.view(s.survivor(now)); was != nil && is != nil && s.areApart(was, is) {
		ref.Record = is.ID
	}
	return ref
}
