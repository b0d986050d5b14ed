package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// IsAt reports whether a record of the risk's domain has something that the change would lose or misread.
func (r *Record) IsAt(risk model.Risk) bool {
	switch {
	case r.MergedInto != 0 || r.Erased:
		return false
	case risk.Mapping != 0:
		return r.findLink(func(l *Link) bool { return l.Mapping == risk.Mapping && (l.hasRow() || l.RowStays) }) != nil
	case risk.Field == 0:
		return true
	case risk.Unless != nil && r.Ended:
		// Nobody can correct it, and it still reads as the text that it is.
		return false
	}
	endangered := func(v model.Value) bool {
		if risk.Unless == nil {
			return !v.IsEmpty()
		}
		_, fits := risk.Unless.Fit(v)
		return !fits
	}
	v := r.Field(risk.Field).Value
	if risk.Item == 0 {
		return endangered(v)
	}
	part := &model.Field{ID: risk.Item}
	return slices.ContainsFunc(v.Items(), func(it model.Item) bool { return endangered(it.Value(part)) })
}

// recast gives the values of retyped fields their present type, in the record and in all that its links
// remember. They mean what they did, so that makes no version, and nothing is owed for it.
func (r *Record) recast(d *model.Domain) {
	for _, f := range d.Fields {
		if !f.Retyped {
			continue
		}
		was := r.value(f)
		if l := r.keyedBy(f); l != nil && string(l.Key) == was.Text() && was.Kind() == model.KindText {
			continue // The key is as its source spells it, blanks and all.
		}
		if is := f.Recast(was, was); !is.Identical(was) {
			field := &r.Fields[f.ID-1]
			field.Value, field.Items = is, carryOrigins(f, field.Items, was.Items(), is.Items())
		}
		for _, l := range r.Links {
			if int(f.ID) <= len(l.Fields) {
				l.Fields[f.ID-1].recast(func(v model.Value) model.Value { return f.Recast(v, was) })
			}
		}
	}
}

func (mem *Memory) recast(change func(model.Value) model.Value) {
	mem.StandsFor, mem.Said = change(mem.StandsFor), change(mem.Said)
	if mem.Sent != nil {
		sent := *mem.Sent
		sent.Value, mem.Sent = change(sent.Value), &sent
	}
	if mem.Edit != nil {
		edit := *mem.Edit
		edit.Prior, mem.Edit = change(edit.Prior), &edit
	}
}
