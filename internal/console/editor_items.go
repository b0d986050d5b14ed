package console

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// itemsAtOnce is how many items of a collection a form has, besides those that are changed.
const itemsAtOnce = 25

// An itemList edits a collection.
type itemList struct {
	Field *model.Field
	// Masked says that the person may not see all of it, and so cannot change it here.
	Masked bool
	// Count is that of the present items, and From the place of the first that is shown, from zero.
	Count, From int
	Mistake     string

	reader *query.Reader
	// items has the present ones, then those that the person has added, and last a blank one.
	items []*itemRow
}

// An itemRow edits one item.
type itemRow struct {
	// Place counts from one.
	Place          int
	Cells          []*control
	IsNew, Removed bool
	// Orphaned says that the person has changed an item which the collection no longer has, so that it would be added.
	Orphaned bool
}

func newItemList(q *query.Reader, f *model.Field, now query.Value) *itemList {
	l := &itemList{Field: f, Count: len(now.Items()), reader: q}
	l.Masked = !q.Sees(f) || slices.ContainsFunc(f.Items, func(part *model.Field) bool { return !q.Sees(part) })
	for _, item := range now.Items() {
		l.add(item)
	}
	l.add(query.Value{})
	return l
}

func (l *itemList) add(item query.Value) *itemRow {
	row := &itemRow{Place: len(l.items) + 1, IsNew: item.IsZero()}
	for _, part := range l.Field.Items {
		row.Cells = append(row.Cells, newControl(l.reader, part, l.path(strconv.Itoa(row.Place), part), item.Get(part.Name)))
	}
	l.items = append(l.items, row)
	return row
}

func (l *itemList) path(place string, part *model.Field) string {
	return l.Field.Name + "." + place + "." + part.Name
}

// Shown returns the items of the form.
func (l *itemList) Shown() []*itemRow {
	return slices.DeleteFunc(slices.Clone(l.items), func(it *itemRow) bool {
		hasMistake := slices.ContainsFunc(it.Cells, func(c *control) bool { return c.Mistake != "" })
		return l.Masked || !it.IsNew && !it.isChanged() && !hasMistake && (it.Place <= l.From || it.Place > l.Until())
	})
}

// IsPaged reports whether the form has only some of the items.
func (l *itemList) IsPaged() bool { return l.Count > itemsAtOnce }

// First and Until are the places of the first and the last item on the page.
func (l *itemList) First() int { return l.From + 1 }
func (l *itemList) Until() int { return min(l.From+itemsAtOnce, l.Count) }

func (it *itemRow) isChanged() bool {
	return it.Removed || slices.ContainsFunc(it.Cells, (*control).IsChanged)
}

// IsBlank reports whether the row is only room for an item.
func (it *itemRow) IsBlank() bool { return it.IsNew && !it.isChanged() }

func (l *itemList) isChanged() bool { return slices.ContainsFunc(l.items, (*itemRow).isChanged) }

// wanted returns the items that the collection is to have.
func (l *itemList) wanted() []*itemRow {
	return slices.DeleteFunc(slices.Clone(l.items), func(it *itemRow) bool { return it.Removed || it.IsBlank() })
}

// array returns the wanted items as the hub takes them.
func (l *itemList) array() string {
	// The hub fills what an item leaves out from the one that had its key, which may be another's by now.
	reshuffled := slices.ContainsFunc(l.items[:l.Count], func(it *itemRow) bool { return it.Removed || l.isRekeyed(it) })
	objects := []map[string]string{}
	for _, it := range l.wanted() {
		object, statesAll := map[string]string{}, reshuffled && l.isRekeyed(it)
		for _, c := range it.Cells {
			if c.Text != "" || c.IsChanged() || statesAll {
				object[c.Field.Name] = c.Text
			}
		}
		objects = append(objects, object)
	}
	text, _ := json.Marshal(objects) // Maps of strings never fail.
	return string(text)
}

func (l *itemList) isRekeyed(it *itemRow) bool {
	return slices.ContainsFunc(it.Cells, func(c *control) bool { return c.IsChanged() && slices.Contains(l.Field.ItemKey, c.Field.Name) })
}

// blame shows a mistake at a path such as "2.number", which counts the wanted items, or else above all.
func (l *itemList) blame(path string, mistake *query.Error) {
	place, part, _ := strings.Cut(path, ".")
	if n, _ := strconv.Atoi(place); n >= 1 && n <= len(l.wanted()) {
		cells := l.wanted()[n-1].Cells
		_, what, _ := strings.Cut(mistake.What, ": ") // The form numbers its items otherwise.
		cells[max(slices.IndexFunc(cells, func(c *control) bool { return c.Field.Name == part }), 0)].blame(&query.Error{What: what, Remedy: mistake.Remedy})
		return
	}
	l.Mistake = sentenceAbout(mistake.What)
}
