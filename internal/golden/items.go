package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// mergeItems applies to a keyed collection what a source changed between old and now, item by item,
// so that edits to different items in two sources both survive.
func (ev *event) mergeItems(e *model.Entry, old, now model.Value, conflicts func(Origin) bool) {
	field := ev.rec.Field(e.Field.ID)
	if old.IsNone() {
		old = field.Value
	}
	was, is, golden := old.ItemsByKey(), now.ItemsByKey(), field.Value.ItemsByKey()

	var changed []string
	rule := Latest
	for _, key := range itemKeys(now, old) {
		item := keepUnstated(is[key], golden[key])
		if keepUnstated(is[key], was[key]).Equal(was[key]) || item.Equal(golden[key]) {
			continue
		}
		if origin := field.Items[key]; !golden[key].Equal(was[key]) && conflicts(origin) {
			if !ev.prevails(e, origin) {
				continue
			}
			rule = Authority
		}
		golden[key] = item
		changed = append(changed, key)
	}
	if len(changed) == 0 {
		return
	}

	var items []model.Item
	for _, key := range itemKeys(field.Value, now) {
		if item := golden[key]; item.Key != "" {
			items = append(items, item)
		}
	}
	origin := ev.originOf(ev.link.recall(e).Edit)
	ev.set(e.Field.ID, model.Items(items), origin, rule)
	f := slot(&ev.rec.Fields, int(e.Field.ID))
	if f.Items == nil {
		f.Items = map[string]Origin{}
	}
	for _, key := range changed {
		f.Items[key] = origin
	}
}

// itemKeys lists the keys of a in order, and then those that only b has.
func itemKeys(a, b model.Value) []string {
	var keys ordered[string, struct{}]
	for _, item := range slices.Concat(a.Items(), b.Items()) {
		keys.put(item.Key, struct{}{})
	}
	return keys.keys
}

// keepUnstated fills the fields that an item says nothing about from its earlier self.
func keepUnstated(item, earlier model.Item) model.Item {
	if len(item.Values) != len(earlier.Values) {
		return item
	}
	item.Values = slices.Clone(item.Values)
	for i, v := range item.Values {
		if v.IsNone() {
			item.Values[i] = earlier.Values[i]
		}
	}
	return item
}
