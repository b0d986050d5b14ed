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
			Remedy: fmt.Sprintf("change it back, or run `syncline resume %s` to go on with the new type", m),
		}})
	}
	return append(found, m.inChildren(schema, (*Mapping).RetypedColumns)...)
}

// WriteHazards returns what in a table would refuse or alter the mapping's writes, or would turn an
// edit made there into the wrong writes elsewhere.
func (m *Mapping) WriteHazards(schema connector.Schema) []Finding {
	var found []Finding
	for _, c := range schema.Columns {
		note := func(warning bool, what, remedy string) {
			found = append(found, Finding{Column: c.Name, Problem: connector.Problem{
				What: fmt.Sprintf("column %q of %s %s", c.Name, m.tableName(schema), what), Remedy: remedy, Warning: warning,
			}})
		}
		if what, remedy := m.editableKey(c.Name); what != "" {
			note(true, what, remedy)
		}
		if !m.Direction.Writes() {
			continue
		}
		e := find(m.Entries, func(e *Entry) bool { return e.uses(c.Name) && e.Direction.Writes() })
		switch need := m.needOfValue(c); {
		case c.ReadOnly && (e != nil || m.fills(c.Name) || m.NoticeColumn == c.Name):
			note(false, "is computed by the source and cannot be written", "map it with direction: read")
		case need == "" || m.fills(c.Name) || !m.Sends(Creates):
		case e == nil:
			note(false, need+", and a create would leave it empty", fmt.Sprintf("map a field to it, or add on_create: {%s: \"'…'\"}", c.Name))
		case e.Blank.IsAbsent() && !e.Field.Required && e.Field.Type != TypeRef && e.Items == nil && !slices.ContainsFunc(e.Bundle, func(member *Entry) bool { return member.Field.Required }):
			note(true, fmt.Sprintf("%s, and a create would leave it empty for a record without %s", need, e.Field.Name),
				"make the field required, or give the column a default; until then such a create is parked")
		}
		if what, remedy := m.stricterLimit(c, e); what != "" {
			note(true, what, remedy)
		}
	}
	return append(found, m.inChildren(schema, (*Mapping).WriteHazards)...)
}

// needOfValue says why a create must give a column a value. It is empty if a create need not.
func (m *Mapping) needOfValue(c connector.Column) string {
	switch {
	case c.HasDefault || c.ReadOnly:
		return ""
	case c.NotNull:
		return "is NOT NULL"
	case slices.Contains(m.Key, c.Name):
		return "is in the key"
	default:
		return ""
	}
}

// editableKey describes a key column that holds a field, which users therefore expect to edit.
func (m *Mapping) editableKey(column string) (what, remedy string) {
	e := find(m.Entries, func(e *Entry) bool { return e.uses(column) && e.Direction.Reads() })
	if e == nil || !slices.Contains(m.Key, column) {
		return "", ""
	}
	outcome := "a second record is made"
	if m.WhenDeleted == End {
		outcome = "the record is deleted and created anew in every other source"
	}
	return fmt.Sprintf("is in the key and holds %s, so an edit of it is a delete and a new row", e.Field.Name),
		"use a key that is never edited, or have a match rule on other fields tie the two rows; otherwise " + outcome
}

// tokenLength is the length of a sync key for all but a record's thousandth link.
const tokenLength = 1 + idDigits + len("-999")

func (m *Mapping) stricterLimit(c connector.Column, e *Entry) (what, remedy string) {
	if m.Correlate.By == BySyncKey && m.Correlate.Column == c.Name && c.MaxLength > 0 && c.MaxLength < tokenLength {
		return fmt.Sprintf("holds %d characters, too few for a sync key", c.MaxLength), fmt.Sprintf("widen it to %d", tokenLength)
	}
	// What expressions and codes make of a value is not bounded by its field.
	if e == nil || e.Computed() || e.Codes != nil || e.Field.Type == TypeRef || e.Items != nil {
		return "", ""
	}
	const kept = "; the golden value stays whole"
	switch f := e.Field; {
	case c.MaxLength > 0 && c.MaxLength < f.longest():
		outcome := "a longer value is cut in this source"
		if e.RefuseTooLong {
			outcome = "a longer value is parked"
		}
		outcome += kept
		if slices.ContainsFunc(m.Domain.Match, func(r MatchRule) bool { return slices.Contains(r.Exact, f.Name) }) {
			outcome += "; but a value that is already cut here does not match its full form, and makes a second record: " +
				"widen the column and restore such values before the first sync"
		}
		return fmt.Sprintf("holds %d characters, fewer than %s allows", c.MaxLength, f.Name), outcome
	case f.Type != TypeDecimal && f.Type != TypeFloat && f.Type != TypeInteger:
		return "", ""
	case c.Precision > 0 && c.Type == connector.TypeDecimal:
		return fmt.Sprintf("holds %d digits, %d of them after the point, fewer than %s allows", c.Precision, c.Scale, f.Name),
			"a finer value is rounded in this source, and a larger one is parked" + kept
	case f.Type == TypeDecimal && c.Type == connector.TypeFloat, f.Type != TypeInteger && c.Type == connector.TypeInteger:
		return fmt.Sprintf("is of type %s, less exact than %s", c.Type, f.Name), "a value may be rounded or parked in this source" + kept
	default:
		return "", ""
	}
}

// longest returns the most characters that a value of the field can have.
func (f *Field) longest() int {
	const unlimited = 1 << 30
	switch {
	case f.MaxLength > 0:
		return f.MaxLength
	case f.Type == TypeEnum:
		longest := 0
		for _, v := range f.Values {
			longest = max(longest, len([]rune(v)))
		}
		return longest
	case f.Type == TypeBoolean:
		return len("false")
	case f.Type == TypeDate:
		return len("2006-01-02")
	default:
		return unlimited
	}
}

// fills reports whether a create gives a column a value that comes from no field.
func (m *Mapping) fills(column string) bool {
	return slices.ContainsFunc(slices.Concat(m.OnCreate, m.OnWrite), func(a Assignment) bool { return a.Column == column }) ||
		slices.ContainsFunc(m.Where, func(w Condition) bool { return w.Column == column }) ||
		m.Correlate.By == BySyncKey && m.Correlate.Column == column ||
		m.DeletedFlag != nil && m.DeletedFlag.Column == column && m.DeletedFlag.Value.IsAbsent()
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
