package golden

import "github.com/syncline/syncline/internal/model"

// editItems makes to a keyed collection the edit that took another from old to now. It fails if that
// has changed an item which the collection lacks.
func editItems(f *model.Field, v, old, now model.Value) (model.Value, bool) {
	if len(f.ItemKey) == 0 || v.IsNone() {
		return v, false
	}
	has, was, is := v.ItemsByKey(), old.ItemsByKey(), now.ItemsByKey()
	order := keysOf(v.Items())
	for _, it := range now.Items() {
		own, known := has[it.Key]
		switch before, existed := was[it.Key]; {
		case it.Equal(before):
		case known:
			for _, part := range f.Items {
				if !it.Value(part).Equal(before.Value(part)) {
					own = own.With(part, it.Value(part))
				}
			}
			has[it.Key] = own
		case existed:
			return v, false
		default:
			has[it.Key], order = it, append(order, it.Key)
		}
	}
	var items []model.Item
	for _, key := range order {
		if was[key].Key == "" || is[key].Key != "" {
			items = append(items, has[key])
		}
	}
	return f.Collect(items), true
}

// withoutOthers returns a word without the items and cells that the whole has, and its side has not.
func withoutOthers(f *model.Field, word, whole, side model.Value) model.Value {
	golden, own := whole.ItemsByKey(), side.ItemsByKey()
	var items []model.Item
	for _, it := range word.Items() {
		mine, isOwn := own[it.Key]
		if !isOwn && golden[it.Key].Key != "" {
			continue
		}
		for _, part := range f.Items {
			if v := it.Value(part); isOwn && !v.IsNone() && v.Equal(golden[it.Key].Value(part)) && !v.Equal(mine.Value(part)) {
				it = it.With(part, mine.Value(part))
			}
		}
		items = append(items, it)
	}
	return f.Collect(items)
}

// cellsSaid returns, of the golden items that are those of a word, the cells that some links have said.
// The word itself has none that its source has no column for.
func (s *Set) cellsSaid(f *model.Field, links []*Link, word, golden model.Value) model.Value {
	type cell struct {
		field model.FieldID
		text  string
	}
	said := map[cell]bool{}
	for _, l := range links {
		for _, it := range s.resolved(f, l.Fields[f.ID-1].Said).Items() {
			for _, part := range f.Items {
				said[cell{part.ID, model.KeyText(it.Value(part))}] = true
			}
		}
	}
	var items []model.Item
	stated := word.ItemsByKey()
	for _, it := range s.resolved(f, golden).Items() {
		if len(f.ItemKey) == 0 && !stated[it.Key].Over(it).Equal(it) {
			continue
		}
		for _, part := range f.Items {
			if !said[cell{part.ID, model.KeyText(it.Value(part))}] {
				it = it.With(part, model.Value{})
			}
		}
		items = append(items, it)
	}
	return model.Items(items)
}
