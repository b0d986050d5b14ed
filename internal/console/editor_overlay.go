package console

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/syncline/syncline/internal/query"
)

// read lays the changes of a form over the items.
func (l *itemList) read(form url.Values, pressed string) {
	if l.Masked {
		return
	}
	l.items = l.items[:l.Count]
	unclaimed := l.index()
	for _, place := range form["item."+l.Field.Name] {
		was, typed, touched := l.posted(form, place)
		removed := slices.Contains(form["remove."+l.Field.Name], place)
		isNew := slices.Contains(form["new."+l.Field.Name], place)
		var row *itemRow
		if !isNew && (touched || removed) {
			row = unclaimed.claim(l.identity(was), place)
		}
		if row == nil && (!touched || removed) {
			continue
		}
		if row == nil {
			row = l.add(query.Value{})
			row.Orphaned = !isNew
		}
		row.Removed = removed
		row.fill(was, typed)
	}
	l.add(query.Value{}).Cells[0].Focused = pressed == "add "+l.Field.Name
	l.turnPage(form, pressed)
}

func (l *itemList) turnPage(form url.Values, pressed string) {
	from, _ := strconv.Atoi(form.Get("from." + l.Field.Name))
	step := map[string]int{"next " + l.Field.Name: itemsAtOnce, "previous " + l.Field.Name: -itemsAtOnce}[pressed]
	if l.From = max(min(from+step, l.Count-1), 0) / itemsAtOnce * itemsAtOnce; step != 0 {
		l.items[l.From].Cells[0].Focused = true
	}
}

// posted returns what the cells of an item in a form showed, and what they hold now.
func (l *itemList) posted(form url.Values, place string) (was, typed []string, touched bool) {
	was, typed = make([]string, len(l.Field.Items)), make([]string, len(l.Field.Items))
	for i, part := range l.Field.Items {
		was[i], typed[i] = posted(form, l.path(place, part))
	}
	return was, typed, !slices.Equal(was, typed)
}

func (it *itemRow) fill(was, typed []string) {
	for i, c := range it.Cells {
		switch {
		case it.IsNew:
			c.take("", typed[i])
		case was[i] != typed[i]:
			c.take(was[i], typed[i])
		}
		if it.Removed {
			c.Mistake = ""
		}
	}
}

// identity tells an item by its key, or in a list without one by all its values. Its place may have changed since the page was made.
func (l *itemList) identity(texts []string) string {
	var parts []string
	for i, part := range l.Field.Items {
		if len(l.Field.ItemKey) == 0 || slices.Contains(l.Field.ItemKey, part.Name) {
			parts = append(parts, texts[i])
		}
	}
	return fmt.Sprintf("%q", parts)
}

// An itemIndex has the present items by their identity.
type itemIndex map[string][]*itemRow

func (l *itemList) index() itemIndex {
	index := itemIndex{}
	for _, it := range l.items {
		texts := make([]string, len(it.Cells))
		for i, c := range it.Cells {
			texts[i] = c.Text
		}
		id := l.identity(texts)
		index[id] = append(index[id], it)
	}
	return index
}

// claim takes an item out of the index, or returns nil. Of several that are alike, it prefers the one at a place.
func (index itemIndex) claim(identity, place string) *itemRow {
	alike := index[identity]
	if len(alike) == 0 {
		return nil
	}
	i := max(slices.IndexFunc(alike, func(it *itemRow) bool { return strconv.Itoa(it.Place) == place }), 0)
	row := alike[i]
	index[identity] = slices.Delete(alike, i, i+1)
	return row
}
