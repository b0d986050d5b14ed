package golden

import "github.com/syncline/syncline/internal/model"

// reaim mends the references of a field after a split of their target. Each goes where the row is that its
// source had named.
func (ev *event) reaim(f *model.Field) {
	v := withoutKey(ev.withRowsNamed(ev.rec, f).MapRefs(ev.aim))
	if len(v.Items()) > 0 {
		v = f.Collect(v.Items())
	}
	if !v.Identical(ev.rec.value(f)) {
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
