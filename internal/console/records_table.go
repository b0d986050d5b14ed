package console

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
	"github.com/syncline/syncline/internal/search"
)

// listedFields is how many fields a list shows besides the title, and those by which it is filtered or sorted.
const listedFields = 4

type recordTable struct {
	Title, Changed listHeading
	Fields         []listHeading
	Rows           []listedRecord
}

type listHeading struct {
	Name string
	// Sort is the address that sorts by the column, if it can. Order is a value of aria-sort, if the list is sorted by it.
	Sort, Order string
}

type listedRecord struct {
	query.Record
	Cells   query.Fields
	Sources []string
}

func newRecordTable(d *model.Domain, asked listing, sorts []searchOption, records []query.Record) recordTable {
	heading := func(label, name string) listHeading {
		h, sorted := listHeading{Name: label}, asked
		switch sorted.Sort = name; asked.Sort {
		case "":
		case name:
			h.Order, sorted.Sort = "ascending", "-"+name
		case "-" + name:
			h.Order = "descending"
		}
		if slices.ContainsFunc(sorts, func(o searchOption) bool { return o.Value == name }) {
			h.Sort = sorted.address()
		}
		return h
	}
	t := recordTable{Title: listHeading{Name: "Record"}, Changed: heading("Changed (UTC)", search.Updated)}
	if len(d.Title) > 0 {
		t.Title = heading(strings.Join(d.Title, " "), d.Title[0])
	}
	for _, name := range fieldsToList(d, asked) {
		t.Fields = append(t.Fields, heading(name, name))
	}
	for _, rec := range records {
		row := listedRecord{Record: rec}
		for _, h := range t.Fields {
			row.Cells = append(row.Cells, query.Field{Name: h.Name, Value: rec.Fields.Get(h.Name)})
		}
		for _, l := range rec.Links {
			if !l.Pending && !slices.Contains(row.Sources, l.Source) {
				row.Sources = append(row.Sources, l.Source)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func fieldsToList(d *model.Domain, asked listing) []string {
	var names []string
	room := listedFields
	for _, f := range d.Own() {
		matters := strings.TrimPrefix(asked.Sort, "-") == f.Name || slices.ContainsFunc(asked.criteria, func(c criterion) bool {
			return c.Field == f.Name || strings.HasPrefix(c.Field, f.Name+".")
		})
		switch {
		case slices.Contains(d.Title, f.Name):
		case room > 0 && f.Type != model.TypeCollection:
			names, room = append(names, f.Name), room-1
		case matters:
			names = append(names, f.Name)
		}
	}
	return names
}

// values returns those that the table spells out. Of a collection it has only the number of items.
func (t recordTable) values() []query.Value {
	var values []query.Value
	for _, row := range t.Rows {
		values = append(values, query.RecordFields(row.Cells).Values()...)
	}
	return slices.DeleteFunc(values, query.Value.IsCollection)
}
