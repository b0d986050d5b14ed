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
		if l := ev.rec.link(o.Link); l != nil {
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
	v := follow(field.Value, said(field.Origin))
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

// aim returns a reference whose key a split has taken to another record, with that record's id.
func (s *Set) aim(ref model.Ref) model.Ref {
	if ref.Record == 0 || ref.Key == "" {
		return ref
	}
	now, _ := model.ParseRecordID(ref.Key)
	if ref.Mapping != 0 {
		now = s.recordOf(model.Ref{Mapping: ref.Mapping, Key: ref.Key})
	}
	if now == 0 || now == ref.Record {
		return ref
	}
	if was, is := s.view(s.survivor(ref.Record)), s.view(s.survivor(now)); was != nil && is != nil && s.areApart(was, is) {
		ref.Record = is.ID
	}
	return ref
}
