package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/suggest"
)

func (l *loader) domain(v value) *model.Domain {
	checkName(v, "domain")
	b := v.block("domain " + v.name)
	defer b.rejectUnknown()

	d := &model.Domain{Name: v.name}
	for _, f := range b.require("fields", "list them with their types: `fields: {name: text, email: email}`").someEntries() {
		d.Fields = append(d.Fields, l.field(f))
	}
	for _, rule := range b.get("match").items() {
		d.Match = append(d.Match, matchRule(rule, d))
	}
	return d
}

func (l *loader) field(v value) *model.Field {
	switch {
	case strings.TrimSpace(v.name) == "", strings.ContainsAny(v.name, ".=\n"):
		v.fail(fmt.Sprintf("%q cannot be the name of a field", v.name), "use letters, digits and _; a mapping can tie it to a column of any name")
	case v.name == "record_id":
		v.fail("record_id is the golden record's own id, and cannot be a field", "give the field another name")
	}
	b := v.blockOr("type", "field "+v.name)
	defer b.rejectUnknown()

	typeName, typed := b.require("type", "add one, such as `type: text`").oneOf("type", typeNames())
	maxLength, values := b.get("max_length"), b.get("values")
	f := &model.Field{
		Name:      v.name,
		Type:      model.Type(typeName),
		Required:  b.get("required").boolean(),
		MaxLength: maxLength.count(0),
		Values:    values.distinct(enumValue),
		Authority: l.authority(b.get("authority")),
	}

	if !typed {
		return f
	}
	if f.Type == model.TypeEnum && !values.given() {
		v.fail(fmt.Sprintf("the enum %s has no values", f.Name), "list them: `{type: enum, values: [DE, SE]}`")
	}
	if f.Type != model.TypeEnum && values.given() {
		values.fail(fmt.Sprintf("a field of type %s takes no values", f.Type), "write `type: enum`, or remove them")
	}
	if maxLength.given() && !slices.Contains([]model.Type{model.TypeText, model.TypeEmail, model.TypePhone, model.TypeURL}, f.Type) {
		maxLength.fail(fmt.Sprintf("a field of type %s takes no max_length", f.Type), "remove it: it is for text, email, phone and url")
	}
	return f
}

func typeNames() []string {
	types := []model.Type{
		model.TypeText, model.TypeInteger, model.TypeDecimal, model.TypeFloat, model.TypeBoolean, model.TypeDate,
		model.TypeTime, model.TypeDateTime, model.TypeEnum, model.TypeEmail, model.TypePhone, model.TypeURL,
	}
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = string(t)
	}
	return names
}

// enumValue trims as [model.Field.Parse] does, which could otherwise never yield the value.
func enumValue(v value) (string, bool) {
	s, ok := v.text()
	return strings.TrimSpace(s), ok
}

func (l *loader) authority(v value) map[string]int {
	if v.is(shapeScalar) {
		v.fail("a field's authority is given for each source", "for example, `authority: {crm: 10}`")
		return nil
	}
	entries := v.entries()
	if len(entries) == 0 {
		return nil
	}
	bySource := make(map[string]int, len(entries))
	for _, e := range entries {
		if len(l.sourceNames) > 0 && !slices.Contains(l.sourceNames, e.name) {
			e.fail(fmt.Sprintf("unknown source %q", e.name), suggest.Remedy(e.name, l.sourceNames))
		}
		bySource[e.name] = e.integer()
	}
	return bySource
}

func matchRule(v value, d *model.Domain) model.MatchRule {
	if v.is(shapeScalar) {
		v.fail("a match rule must say how fields are compared", "for example, `match: [{exact: [email]}]`")
		return model.MatchRule{}
	}
	b := v.block("a match rule of " + d.Name)
	defer b.rejectUnknown()

	exact := b.require("exact", "name the fields that must be equal: `exact: [email]`").distinct(func(item value) (string, bool) {
		name, ok := item.text()
		return name, ok && fieldOf(d, name, item) != nil
	})
	return model.MatchRule{Exact: exact, Strict: b.get("strict").boolean()}
}

// fieldOf returns the field that the config names at a place, or nil.
func fieldOf(d *model.Domain, name string, at value) *model.Field {
	f := d.Field(name)
	// A domain without fields has been reported, and would only add an error for each use.
	if f == nil && len(d.Fields) > 0 {
		names := make([]string, len(d.Fields))
		for i, known := range d.Fields {
			names[i] = known.Name
		}
		at.fail(fmt.Sprintf("domain %s has no field %q", d.Name, name), suggest.Remedy(name, names))
	}
	return f
}
