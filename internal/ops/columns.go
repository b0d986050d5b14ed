package ops

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// writeHazards returns what in a table would refuse or alter that which its mapping sends.
func writeHazards(m *model.Mapping, schema connector.Schema) []model.Finding {
	sendsValues := m.Sends(model.Creates) || m.Sends(model.Updates)
	// The notice column has its own findings here, and a mapping that sends no values can harm none.
	plain := *m
	if plain.NoticeColumn = ""; !sendsValues {
		plain.Direction, schema.Children = model.ReadOnly, nil
	}
	found := plain.WriteHazards(withSureValues(m, schema))
	for i, f := range found {
		if ownName(m, f.Column) != f.Column && strings.Contains(f.Remedy, "on_create") { // Child rows have no such setting.
			found[i].Remedy = "map a field of the items to it, or give the column a default"
		}
	}
	note := func(table connector.Schema, prefix string, c connector.Column, problems ...connector.Problem) {
		for _, p := range problems {
			if p.What != "" {
				p.What = fmt.Sprintf("column %q of table %q in source %s %s", c.Name, table.Name, m.Source.Name, p.What)
				found = append(found, model.Finding{Column: prefix + c.Name, Problem: p})
			}
		}
	}
	for _, c := range schema.Columns {
		if c.Name == m.NoticeColumn {
			note(schema, "", c, noticeHazard(c))
		}
		if sendsValues {
			note(schema, "", c, valueHazards(m.Domain, m.Entries, c)...)
		}
	}
	for _, e := range m.Entries {
		for _, c := range schema.Children[e.Column].Columns {
			note(schema.Children[e.Column], e.Column+".", c, valueHazards(e.Field.ItemDomain(), e.Items, c)...)
		}
	}
	return found
}

// withSureValues returns a schema in which the columns have a default that a create never leaves empty, although
// their fields are not required: those of an item's key, and the copies of what a required parent must have.
func withSureValues(m *model.Mapping, schema connector.Schema) connector.Schema {
	fill := func(table connector.Schema, entries []*model.Entry, sure func(*model.Field) bool) connector.Schema {
		table.Columns = slices.Clone(table.Columns)
		for i, c := range table.Columns {
			table.Columns[i].HasDefault = c.HasDefault || slices.ContainsFunc(entries, func(e *model.Entry) bool { return writes(e, c.Name) && sure(e.Field) })
		}
		return table
	}
	schema.Children = maps.Clone(schema.Children)
	for _, e := range m.Entries {
		if child, described := schema.Children[e.Column]; described && !e.Field.WholeKey {
			schema.Children[e.Column] = fill(child, e.Items, func(f *model.Field) bool { return slices.Contains(e.Field.ItemKey, f.Name) })
		}
	}
	return fill(schema, m.Entries, func(f *model.Field) bool {
		return f.IsMirror() && f.Target().Required && m.Domain.Field(f.Follows.Ref).Required
	})
}

func valueHazards(d *model.Domain, entries []*model.Entry, c connector.Column) []connector.Problem {
	// Every entry of a bundle may compute the column, but they all do it alike.
	i := slices.IndexFunc(entries, func(e *model.Entry) bool { return writes(e, c.Name) })
	if i < 0 {
		return nil
	}
	return []connector.Problem{codeHazard(entries[i], c), computedHazard(d, entries[i], c)}
}

func writes(e *model.Entry, column string) bool {
	return e.Direction.Writes() && (e.Column == column || slices.ContainsFunc(e.To, func(a model.Assignment) bool { return a.Column == column }))
}

// shortestNotice is the least room in which a notice usually gets as far as its reason.
const shortestNotice = 100

func noticeHazard(c connector.Column) connector.Problem {
	const remedy = "name a plain text column in notice_column"
	switch {
	case c.ReadOnly:
		return connector.Problem{What: "is computed by the source, and cannot take notices", Remedy: remedy}
	case c.Type != "" && c.Type != connector.TypeText:
		return connector.Problem{What: fmt.Sprintf("is of type %s, and cannot take notices", c.Type), Remedy: remedy}
	case c.MaxLength > 0 && c.MaxLength < shortestNotice:
		return connector.Problem{
			What:   fmt.Sprintf("holds %d characters, so most notices are cut before their reason", c.MaxLength),
			Remedy: fmt.Sprintf("widen it to %d or more", 2*shortestNotice), Warning: true,
		}
	default:
		return connector.Problem{}
	}
}

// codeHazard finds the longest of the cells that the config spells out, if that cannot be written.
func codeHazard(e *model.Entry, c connector.Column) connector.Problem {
	cells := []connector.Value{e.Blank}
	for _, code := range e.Codes {
		cells = append(cells, code.Spellings[0])
	}
	length := func(v connector.Value) int { return utf8.RuneCountInString(v.Text()) }
	longest := slices.MaxFunc(cells, func(a, b connector.Value) int { return length(a) - length(b) })
	if c.MaxLength == 0 || longest.Kind() != connector.KindText || length(longest) <= c.MaxLength {
		return connector.Problem{}
	}
	return connector.Problem{
		What:   fmt.Sprintf("holds %d characters, too few for the code %q of %s", c.MaxLength, longest.Text(), e.Field.Name),
		Remedy: fmt.Sprintf("widen it to %d, or write a shorter code; until then such a write is parked", length(longest)), Warning: true,
	}
}

// computedHazard warns of text that is computed from fields which together can be longer than its column.
func computedHazard(d *model.Domain, e *model.Entry, c connector.Column) connector.Problem {
	i := slices.IndexFunc(e.To, func(a model.Assignment) bool { return a.Column == c.Name })
	if i < 0 || c.MaxLength == 0 || e.To[i].Value.Type() != model.TypeText {
		return connector.Problem{}
	}
	room := c.MaxLength
	for _, name := range e.To[i].Value.Fields() {
		if f := d.Field(name); slices.Contains([]model.Type{model.TypeText, model.TypeEmail, model.TypePhone, model.TypeURL}, f.Type) {
			room -= cmp.Or(f.MaxLength, c.MaxLength+1)
		}
	}
	if room >= 0 {
		return connector.Problem{}
	}
	outcome := "cut in this source"
	if slices.ContainsFunc(e.Bundle, func(member *model.Entry) bool { return member.RefuseTooLong }) {
		outcome = "parked"
	}
	return connector.Problem{
		What:   fmt.Sprintf("holds %d characters, and what is computed for it may have more", c.MaxLength),
		Remedy: "a longer value is " + outcome + "; the golden value stays whole", Warning: true,
	}
}
