package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// An entry is a model.Entry being read.
type entry struct {
	*model.Entry
	// at has the field's dotted name.
	at value
	// faulty says that a mistake may hide what the entry was meant to compute.
	faulty bool
}

// entries reads the fields of a mapping.
func (m *mapping) entries(v value) []*model.Entry {
	if !v.given() {
		return m.defaultEntries(v)
	}
	var all []*entry
	var entries []*model.Entry
	for _, at := range fieldEntries(m.Domain, v) {
		e := m.entry(at)
		all, entries = append(all, e), append(entries, e.Entry)
	}
	checkEntries(all)
	return entries
}

// defaultEntries gives each field a column of its own name.
func (m *mapping) defaultEntries(at value) []*model.Entry {
	var entries []*model.Entry
	fields := map[string]string{} // by column
	for _, f := range m.Domain.Fields {
		column := strings.ReplaceAll(f.Name, ".", "_")
		if first, taken := fields[column]; taken {
			at.fail(fmt.Sprintf("the fields %s and %s would both have column %q", first, f.Name, column), "name the columns under `fields`")
		}
		fields[column] = f.Name
		entries = append(entries, &model.Entry{Field: f, Column: m.use(column, roleField, at), Direction: m.Direction})
	}
	return entries
}

func (m *mapping) entry(v value) *entry {
	mistakes := len(v.doc.errors)
	e := &entry{Entry: &model.Entry{Field: fieldOf(m.Domain, v), Direction: m.Direction}, at: v, faulty: true}
	namesColumns := slices.ContainsFunc([]string{"column", "in", "out"}, func(key string) bool { return v.child(key).given() })
	if (e.Field == nil || untyped(e.Field)) && v.is(shapeBlock) && !namesColumns {
		return e // It may be a group that is misspelt, here or in the domain.
	}
	b := v.blockOr("column", "mapped field "+v.name)

	dir := b.get("direction")
	if e.Direction = direction(dir, m.Direction); m.Direction != model.Both && e.Direction != m.Direction {
		dir.fail(fmt.Sprintf("the direction of %s contradicts that of its mapping", v.name),
			"a field can only narrow `direction: both`: remove one of the two")
	}
	e.MaxLength = b.get("max_length").count(0)
	e.RefuseTooLong = choose(b.get("too_long"), false, []option[bool]{{"cut", false}, {"refuse", true}})
	e.SendWhen = m.sendCondition(e.sending(b.get("send_when")))
	e.follow(b.get("follow"))

	column, in, out, codes, blank := b.get("column"), b.get("in"), b.get("out"), b.get("codes"), b.get("empty")
	if in.given() || out.given() {
		m.transform(e, column, in, out)
		for _, spelling := range []value{codes, blank} {
			if spelling.given() {
				spelling.fail(fmt.Sprintf("`%s` cannot go with `in` or `out`", spelling.name), "remove it, and let the expressions translate the value")
			}
		}
	} else {
		e.Column = m.column(b.require("column", fmt.Sprintf("add it, even if it has the field's name: `column: %s`", strings.ReplaceAll(v.name, ".", "_"))), roleField)
		e.spellings(codes, blank)
	}
	b.rejectUnknown()

	uncompiled := slices.ContainsFunc(e.To, func(a model.Assignment) bool { return a.Value == nil })
	e.faulty = len(v.doc.errors) > mistakes || e.Field == nil || uncompiled
	return e
}

// sending returns a setting about how a field is sent, or refuses it and returns one that is not given.
func (e *entry) sending(v value) value {
	if v.given() && !e.Direction.Writes() {
		v.fail(fmt.Sprintf("`%s` is about writing %s, which `direction: read` rules out", v.name, e.at.name), "remove it, or use `direction: both`")
		v.node = nil
	}
	return v
}

func (e *entry) follow(v value) {
	switch loose := choose(v, false, []option[bool]{{"always", false}, {"if_equal", true}}); {
	case !loose:
	case e.Direction != model.Both:
		v.fail("`follow: if_equal` needs a field that is both read and written", "remove it, or use `direction: both`")
	case e.Field != nil && e.Field.Survive.By != model.ByLatest:
		v.fail(fmt.Sprintf("`follow: if_equal` cannot go with the `survive` rule of %s", e.at.name), "remove one of the two")
	default:
		e.Loose = true
	}
}
