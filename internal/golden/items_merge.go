package golden

import (
	"cmp"
	"fmt"
	"maps"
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
	parked    bool // The source has refused the last write, and so may hold items that were deleted.
	// items are the golden ones so far, by key, and origins has those of what has changed in them.
	items   map[string]model.Item
	origins map[string]Origin
	// prior is what the source's items stood for before a write that the edit may have preceded.
	prior   map[string]model.Item
	changed bool
	rule    Rule
}

// A collection has an origin for each item and item field that has changed since it was first set, which is
// that of all else.
const firstOrigin = ""

func cellOrigin(item string, f *model.Field) string { return item + "\x01" + strconv.Itoa(int(f.ID)) }

func (ev *event) mergeItems(e *model.Entry, conflicts func(Origin) bool, parked bool) {
	r := ev.items[e]
	m := &itemMerge{event: ev, entry: e, edit: ev.link.recall(e).Edit, field: ev.rec.Field(e.Field.ID), conflicts: conflicts, parked: parked, rule: Latest}
	golden := ev.resolved(e.Field, m.field.Value)
	m.items, m.prior, m.origins = golden.ItemsByKey(), ev.resolved(e.Field, m.edit.Prior).ItemsByKey(), m.field.itemOrigins()
	if m.edit.First {
		m.rule = FirstValue
	}
	olds, now := ev.link.recall(e).renamed(r.old.Items()), ev.link.recall(e).renamed(r.now.Items())
	order := keysOf(slices.Concat(golden.Items(), now))
	switch {
	case len(e.Field.ItemKey) > 0:
	case !m.edit.First:
		olds, now, order = alignLists(e, r, golden.Items())
	case !golden.IsEmpty() && len(golden.Items()) != len(now):
		m.replace(r.now)
		return
	}
	before, stays := model.Items(olds).ItemsByKey(), model.Items(now).ItemsByKey()
	for i, it := range now {
		m.mergeItem(i+1, before[it.Key], it)
	}
	for i, old := range olds {
		if _, ok := stays[old.Key]; !ok {
			m.remove(i+1, old)
		}
	}

	var items []model.Item
	for _, key := range order {
		if it, ok := m.items[key]; ok {
			items = append(items, it)
			delete(m.items, key)
		}
	}
	if merged := e.Field.Collect(items); m.changed || !merged.Equal(golden) {
		m.commitItems(items, merged)
	}
}

func keysOf(items []model.Item) []string {
	keys := make([]string, len(items))
	for i, it := range items {
		keys[i] = it.Key
	}
	return keys
}

// replace has a list at a first link conflict with the golden one as one value.
func (m *itemMerge) replace(now model.Value) {
	if m.edit.Approved || m.prevails(m.entry, m.field.Origin) {
		m.set(m.entry.Field.ID, withoutKey(now), m.originOf(m.edit), Authority)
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
	case old.Key == "", len(changed) > 0 && !m.parked && !m.conflicts(Origin{Version: m.field.Version}):
		m.items[now.Key], m.origins[now.Key], m.changed = now, m.originOf(m.edit), true
		return
	default:
		// A delete beats an edit, or the item would be sent back to the source that deleted it.
		for _, part := range changed {
			m.lose(place, part, now, Replaced, "the item was deleted elsewhere meanwhile")
		}
		return
	}
	for _, part := range changed {
		v, theirs, origin := now.Value(part.Field), golden.Value(part.Field), m.originOfCell(now.Key, part.Field)
		if v.Equal(theirs) {
			continue
		}
		prior, wasWritten := m.prior[now.Key]
		unseen := !theirs.Equal(old.Value(part.Field)) || wasWritten && !theirs.Equal(prior.Value(part.Field))
		if unseen && !m.edit.Approved && m.conflicts(origin) && !m.sharpensCell(origin, part, golden, now) {
			if rule, reason := m.loses(m.entry.Field, origin); rule != 0 {
				m.lose(place, part, now, rule, reason)
				continue
			}
			m.rule = Authority
			m.noteOverruled(m.entry, origin, cellText(theirs), fmt.Sprintf("%s of %s: %s has the higher authority", part.Field.Name, m.entry.Field.Label(now, place), m.mapping.Source.Name))
		}
		m.items[now.Key], m.origins[cellOrigin(now.Key, part.Field)], m.changed = m.items[now.Key].With(part.Field, v), m.originOf(m.edit), true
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

func (m *itemMerge) remove(place int, old model.Item) {
	golden, exists := m.items[old.Key]
	if !exists {
		return
	}
	for _, part := range m.entry.Items {
		if origin, v := m.originOfCell(old.Key, part.Field), golden.Value(part.Field); !v.Equal(old.Value(part.Field)) && m.conflicts(origin) {
			m.noteOverruled(m.entry, origin, cellText(v), fmt.Sprintf("%s of %s: it was deleted in %s meanwhile", part.Field.Name, m.entry.Field.Label(old, place), m.mapping.Source.Name))
		}
	}
	delete(m.items, old.Key)
	m.changed = true
}

func (m *itemMerge) lose(place int, part *model.Entry, now model.Item, rule Rule, reason string) {
	m.turnDownPart(m.entry, cellText(now.Value(part.Field)), rule, fmt.Sprintf("%s of %s: %s", part.Field.Name, m.entry.Field.Label(now, place), reason))
}

func (m *itemMerge) originOfCell(item string, f *model.Field) Origin {
	return Field{Items: m.origins}.originOfCell(item, f)
}

func (f Field) originOfCell(item string, part *model.Field) Origin {
	if f.Items == nil {
		return f.Origin
	}
	return cmp.Or(f.Items[cellOrigin(item, part)], f.Items[item], f.Items[firstOrigin])
}

// itemOrigins returns a copy of Items that has at least the first origin.
func (f Field) itemOrigins() map[string]Origin {
	if f.Items == nil {
		return map[string]Origin{firstOrigin: f.Origin}
	}
	return maps.Clone(f.Items)
}

// commitItems sets the merged collection, whose items had other keys during the merge.
func (m *itemMerge) commitItems(items []model.Item, merged model.Value) {
	m.set(m.entry.Field.ID, withoutKey(merged), m.originOf(m.edit), m.rule)
	if !m.field.Value.IsEmpty() {
		slot(&m.rec.Fields, int(m.entry.Field.ID)).Items = carryOrigins(m.entry.Field, m.origins, items, merged.Items())
	}
}

// carryOrigins returns the origins of some items under the keys that those have now.
func carryOrigins(f *model.Field, origins map[string]Origin, were, are []model.Item) map[string]Origin {
	if origins == nil {
		return nil
	}
	carried := map[string]Origin{firstOrigin: origins[firstOrigin]}
	keep := func(was, is string) {
		if origin, ok := origins[was]; ok {
			carried[is] = origin
		}
	}
	for i, it := range are {
		keep(were[i].Key, it.Key)
		for _, part := range f.Items {
			keep(cellOrigin(were[i].Key, part), cellOrigin(it.Key, part))
		}
	}
	return carried
}

// aligned returns the items that a link had before an edit and has after it, under the keys of the golden ones.
func (ev *event) aligned(e *model.Entry) (old, now model.Value) {
	r := ev.items[e]
	if len(e.Field.ItemKey) > 0 {
		return r.old, r.now
	}
	olds, nows, _ := alignLists(e, r, ev.resolved(e.Field, ev.rec.value(e.Field)).Items())
	return model.Items(olds), model.Items(nows)
}

// stated returns the collection that an edit states. Its items are under the keys of the golden ones.
func (ev *event) stated(e *model.Entry) model.Value {
	old, now := ev.aligned(e)
	return keepRowsNamed(e.Field, ev.withRowsNamed(ev.rec, e.Field), old, now)
}

// filled returns the collection that an edit states, with the golden values in the fields that it says nothing of.
func (ev *event) filled(e *model.Entry) model.Value {
	return e.Field.Collect(withCellsOf(ev.stated(e), ev.withRowsNamed(ev.rec, e.Field)).Items())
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
