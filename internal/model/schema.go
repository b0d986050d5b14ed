package model

import (
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/suggest"
)

// A Finding is something about a source that does not fit its mapping.
type Finding struct {
	connector.Problem
	// Column is the column at fault, if the config names it.
	Column string
}

// MissingColumns returns the columns that the mapping names and the table lacks.
func (m *Mapping) MissingColumns(schema connector.Schema) []Finding {
	names := make([]string, len(schema.Columns))
	for i, c := range schema.Columns {
		names[i] = c.Name
	}
	var found []Finding
	for _, name := range slices.Concat(m.Key, m.ColumnNames(), []string{m.ChangedAt}) {
		if name != "" && !m.standsForChildren(name) && !slices.Contains(names, name) && !slices.ContainsFunc(found, func(f Finding) bool { return f.Column == name }) {
			found = append(found, Finding{Column: name, Problem: connector.Problem{
				What:   fmt.Sprintf("%s has no column %q", m.tableName(schema), name),
				Remedy: suggest.Remedy(name, names),
			}})
		}
	}
	return append(found, m.inChildren(schema, (*Mapping).MissingColumns)...)
}

// RetypedColumns returns the watched columns whose type is not what the source last described.
func (m *Mapping) RetypedColumns(schema connector.Schema) []Finding {
	var found []Finding
	for _, c := range m.Watched {
		i := slices.IndexFunc(schema.Columns, named(c.Name))
		if i < 0 || c.Type == "" || c.Type == schema.Columns[i].Type {
			continue
		}
		now := string(schema.Columns[i].Type)
		if now == "" {
			now = "another type"
		}
		found = append(found, Finding{Column: c.Name, Problem: connector.Problem{
			What:   fmt.Sprintf("column %q of %s has changed from %s to %s", c.Name, m.tableName(schema), c.Type, now),
			Remedy: fmt.Sprintf("change it back, or resume the mapping to go on with the new type (`syncline resume %s`)", m),
		}})
	}
	return append(found, m.inChildren(schema, (*Mapping).RetypedColumns)...)
}

func (m *Mapping) tableName(schema connector.Schema) string {
	return fmt.Sprintf("table %q in source %s", schema.Name, m.Source.Name)
}

// inChildren returns the findings about each table of a mapping's child rows.
func (m *Mapping) inChildren(schema connector.Schema, look func(*Mapping, connector.Schema) []Finding) []Finding {
	var found []Finding
	for _, e := range m.childEntries() {
		for _, f := range look(e.items, schema.Children[e.Column]) {
			f.Column = childPrefix(e.Column) + f.Column
			found = append(found, f)
		}
	}
	return found
}

func (m *Mapping) childEntries() []*Entry {
	return slices.DeleteFunc(slices.Clone(m.Entries), func(e *Entry) bool { return !e.HasChildRows })
}

func (m *Mapping) standsForChildren(column string) bool {
	return slices.ContainsFunc(m.Entries, func(e *Entry) bool { return e.HasChildRows && e.Column == column })
}
