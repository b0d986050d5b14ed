package config

import (
	"fmt"

	"github.com/syncline/syncline/internal/model"
)

// entries reads the fields of a mapping. Without any, each field has a column of its own name.
func (m *mapping) entries(v value) []*model.Entry {
	var entries []*model.Entry
	if !v.given() {
		for _, f := range m.Domain.Fields {
			entries = append(entries, &model.Entry{Field: f, Column: m.use(f.Name, roleField, v), Direction: m.Direction})
		}
		return entries
	}

	writers := map[string]string{} // field by column
	for _, at := range v.someEntries() {
		e := m.entry(at)
		entries = append(entries, e)
		if e.Column == "" || !e.Direction.Writes() {
			continue
		}
		if first, taken := writers[e.Column]; taken {
			at.fail(fmt.Sprintf("the fields %s and %s are both written to column %q", first, at.name, e.Column),
				"give one another column, or `direction: read`")
		}
		writers[e.Column] = at.name
	}
	return entries
}

func (m *mapping) entry(v value) *model.Entry {
	b := v.blockOr("column", "mapped field "+v.name)
	defer b.rejectUnknown()

	dir := b.get("direction")
	e := &model.Entry{
		Field:         fieldOf(m.Domain, v.name, v),
		Column:        m.column(b.require("column", fmt.Sprintf("add it, even if it has the field's name: `column: %s`", v.name)), roleField),
		Direction:     direction(dir, m.Direction),
		MaxLength:     b.get("max_length").count(0),
		RefuseTooLong: choose(b.get("too_long"), false, []option[bool]{{"cut", false}, {"refuse", true}}),
	}
	if m.Direction != model.Both && e.Direction != m.Direction {
		dir.fail(fmt.Sprintf("the direction of %s contradicts that of its mapping", v.name),
			"a field can only narrow `direction: both`: remove one of the two")
	}
	return e
}
