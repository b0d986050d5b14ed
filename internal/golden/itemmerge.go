package golden

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// An itemMerge applies to a golden collection what one source has changed in its own, item by item and
// field by field, so that edits to different ones in two sources both survive.
type itemMerge struct {
	*event
	entry     *model.Entry
	edit      *Edit
	field     Field
	conflicts func(Origin) bool
	// items are the golden ones so far, by key, and touched the keys of those that the merge has changed.
	items   map[string]model.Item
	touched map[string]bool
	rule    Rule
}

func (ev *event) mergeItems(e *model.Entry, conflicts func(Origin) bool) {
	r := ev.items[e]
	m := &itemMerge{event: ev, entry: e, edit: ev.link.recall(e).Edit, field: ev.rec.Field(e.Field.ID), conflicts: conflicts, touched: map[string]bool{}, rule: Latest}
	golden := ev.resolved(e.Field, m.field.Value)
	m.items = golden.ItemsByKey()
	if m.edit.First {
		m.rule = FirstValue
	}
	now, order, ok := m.identify(r, golden)
	if !ok {
		m.replace(r.now)
		return
	}
	olds, stays := r.old.ItemsByKey(), model.Items(now).ItemsByKey()
	for i, it := range now {
		m.mergeItem(i+1, olds[it.Key], it)
	}
	for _, old := range r.old.Items() {
		if _, ok := stays[old.Key]; !ok {
			m.remove(old)
		}
	}

	var items []model.Item
	for _, key := range order {
		if it, ok := m.items[key]; ok {
			items = append(items, it)
			delete(m.items, key)
		}
	}
	if merged := e.Field.Collect(items); len(m.touched) > 0 || !merged.Equal(golden) {
		m.commitItems(items, merged)
	}
}

// identify returns the source's items under the keys of the golden ones that they are, and the order that
// all should have. It reports false for a list without a key whose places no longer mean the same in both.
func (m *itemMerge) identify(r itemReading, golden model.Value) (now []model.Item, order []string, ok bool) {
	now = slices.Clone(r.now.Items())
	first, second := golden.Items(), now
	if len(m.entry.Field.ItemKey) == 0 {
		switch {
		case m.edit.First && !golden.IsEmpty() && len(first) != len(now):
			return nil, nil, false
		case m.edit.First, len(r.from) != len(now):
		case len(first) != len(r.old.Items()) && !m.touchesOnlyUnmoved(r, first):
			return nil, nil, false
		default:
			for i := range now {
				if now[i].Key = r.from[i]; now[i].Key == "" {
					now[i].Key = "new " + strconv.Itoa(i)
				}
			}
			// The source's own order counts, and what others have added goes after what it had.
			known := slices.IndexFunc(r.from, func(key string) bool { return key == "" })
			if known < 0 || slices.ContainsFunc(r.from[known:], func(key string) bool { return key != "" }) {
				known = len(now)
			}
			first = slices.Concat(now[:known], first)
		}
	}
	for _, it := range slices.Concat(first, second) {
		order = append(order, it.Key)
	}
	return now, order, true
}

// touchesOnlyUnmoved reports whether each item of a list that the source has changed or removed is still
// in its place in the golden one, to or from which others have added or taken some.
func (m *itemMerge) touchesOnlyUnmoved(r itemReading, golden []model.Item) bool {
	last := -1
	for i, old := range r.old.Items() {
		j := slices.Index(r.from, old.Key)
		if j >= 0 && j < last {
			return false
		}
		last = max(last, j)
		touched := j < 0 || !m.agreeOn(r.now.Items()[j:j+1], []model.Item{old})
		if touched && (i >= len(golden) || !m.agreeOn(golden[i:i+1], []model.Item{old})) {
			return false
		}
	}
	return true
}

// agreeOn reports whether two lists of items are alike in the fields that the source has.
func (m *itemMerge) agreeOn(a, b []model.Item) bool {
	return slices.EqualFunc(a, b, func(x, y model.Item) bool {
		return !slices.ContainsFunc(m.entry.Items, func(part *model.Entry) bool { return !x.Value(part.Field).Equal(y.Value(part.Field)) })
	})
}

// replace treats a list as one value.
func (m *itemMerge) replace(now model.Value) {
	switch {
	case m.agreeOn(now.Items(), m.resolved(m.entry.Field, m.field.Value).Items()):
	case !m.conflicts(m.field.Origin):
		m.set(m.entry.Field.ID, withoutKey(now), m.originOf(m.edit), Latest)
	case m.prevails(m.entry, m.field.Origin):
		m.set(m.entry.Field.ID, withoutKey(now), m.originOf(m.edit), Authority)
		m.noteOverruled(m.entry, m.field.Origin, connector.Text("the list"), m.mapping.Source.Name+" has the higher authority")
	}
}

func (m *itemMerge) mergeItem(place int, old, now model.Item) {
	changed := slices.DeleteFunc(slices.Clone(m.entry.Items), func(part *model.Entry) bool {
		v := now.Value(part.Field)
		return v.IsNone() || v.Equal(old.Value(part.Field)) && (old.Key == "" || !old.Value(part.Field).IsNone())
	})
	golden, exists := m.items[now.Key]
	switch {
	case exists:
	case old.Key == "", len(changed) > 0 && !m.conflicts(m.field.Origin):
		m.items[now.Key], m.touched[now.Key] = now, true
		return
	default:
		// A delete beats an edit, or the item would be sent back to the source that deleted it.
		for _, part := range changed {
			m.lose(place, part, now, Replaced, "the item was deleted elsewhere meanwhile")
		}
		return
	}
	origin := m.originOfItem(now.Key)
	for _, part := range changed {
		v, theirs := now.Value(part.Field), golden.Value(part.Field)
		if v.Equal(theirs) {
			continue
		}
		if !theirs.Equal(old.Value(part.Field)) && m.conflicts(origin) && !m.sharpensCell(origin, part, golden, now) {
			if rule, reason := m.loses(m.entry, origin); rule != 0 {
				m.lose(place, part, now, rule, reason)
				continue
			}
			m.rule = Authority
			m.noteOverruled(m.entry, origin, cellText(theirs), fmt.Sprintf("%s of an item: %s has the higher authority", part.Field.Name, m.mapping.Source.Name))
		}
		m.items[now.Key], m.touched[now.Key] = m.items[now.Key].With(part.Field, v), true
	}
}

// sharpensCell reports whether a first value is the full form of the golden one, as its source would blur it.
func (m *itemMerge) sharpensCell(origin Origin, part *model.Entry, golden, now model.Item) bool {
	source := m.model.MappingByID(origin.Mapping)
	if !m.edit.First || source == nil || source.Domain != m.mapping.Domain || source.Entry(m.entry.Field.ID) == nil {
		return false
	}
	return slices.ContainsFunc(source.Entry(m.entry.Field.ID).Items, func(there *model.Entry) bool {
		if there.Field != part.Field {
			return false
		}
		raw, err := there.Out(golden.Value(part.Field), golden.Value)
		return err == nil && there.Blurs(raw, now.Value(part.Field), now.Value)
	})
}

func (m *itemMerge) remove(old model.Item) {
	golden, exists := m.items[old.Key]
	if !exists {
		return
	}
	for _, part := range m.entry.Items {
		if origin, v := m.originOfItem(old.Key), golden.Value(part.Field); !v.Equal(old.Value(part.Field)) && m.conflicts(origin) {
			m.noteOverruled(m.entry, origin, cellText(v), fmt.Sprintf("%s of an item that was deleted in %s meanwhile", part.Field.Name, m.mapping.Source.Name))
		}
	}
	delete(m.items, old.Key)
	m.touched[old.Key] = true
}

func (m *itemMerge) lose(place int, part *model.Entry, now model.Item, rule Rule, reason string) {
	m.turnDownPart(m.entry, cellText(now.Value(part.Field)), rule, fmt.Sprintf("%s of item %d: %s", part.Field.Name, place, reason))
}

func (m *itemMerge) originOfItem(key string) Origin {
	if origin, ok := m.field.Items[key]; ok {
		return origin
	}
	return m.field.Origin
}

// commitItems sets the merged collection, whose items had other keys during the merge.
func (m *itemMerge) commitItems(items []model.Item, merged model.Value) {
	m.set(m.entry.Field.ID, withoutKey(merged), m.originOf(m.edit), m.rule)
	f := slot(&m.rec.Fields, int(m.entry.Field.ID))
	for i, it := range items {
		if m.touched[it.Key] {
			continue
		}
		if f.Items == nil {
			f.Items = map[string]Origin{}
		}
		f.Items[merged.Items()[i].Key] = m.originOfItem(it.Key)
	}
}

func cellText(v model.Value) connector.Value {
	switch ref := v.Ref(); {
	case v.IsEmpty():
		return connector.Null()
	case ref.Key != "":
		return connector.Text(ref.Key)
	case ref.Record != 0:
		return connector.Text(ref.Record.String())
	default:
		return connector.Text(v.Text())
	}
}
