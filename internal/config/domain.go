package config

import (
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// A domain is a model.Domain being read.
type domain struct {
	*model.Domain
	loader *loader
	// later compiles the expressions of the fields, which may name fields below their own.
	later []func()
}

func (l *loader) domain(v value) *model.Domain {
	checkName(v, "domain")
	b := v.block("domain " + v.name)
	defer b.rejectUnknown()

	d := &domain{Domain: &model.Domain{Name: v.name}, loader: l}
	d.fields(b.require("fields", "list them with their types: `fields: {name: text, email: email}`"), group{})
	for _, compile := range d.later {
		compile()
	}
	d.Title = fieldList(d.Domain, b.get("title"))
	d.ReviewsInvalid = choose(b.get("on_invalid"), false, []option[bool]{{"refuse_field", false}, {"review", true}})
	for _, tag := range b.get("tags").entries() {
		d.Tags = append(d.Tags, d.tag(tag))
	}
	for _, step := range b.get("steps").items() {
		d.Steps = append(d.Steps, d.step(step))
	}
	for _, rule := range b.get("match").items() {
		d.Match = append(d.Match, d.matchRule(rule))
	}
	return d.Domain
}

func (d *domain) tag(v value) model.Tag {
	if strings.TrimSpace(v.name) == "" {
		v.fail("a tag has no name", "write its name before the colon")
	}
	scope := model.Scope{Domain: d.Domain, Condition: true}
	when := d.loader.expression(v, scope)
	if when == nil { // The expressions that name this tag are not at fault.
		when, _ = model.CompileExpression("false", scope)
	}
	return model.Tag{Name: v.name, When: when}
}

func (d *domain) matchRule(v value) model.MatchRule {
	if v.is(shapeScalar) {
		v.fail("a match rule must say how fields are compared", "for example, `match: [{exact: [email]}]`")
		return model.MatchRule{}
	}
	b := v.block("a match rule of " + d.Name)
	defer b.rejectUnknown()

	exact := fieldList(d.Domain, b.require("exact", "name the fields that must be equal: `exact: [email]`"))
	return model.MatchRule{Exact: exact, Strict: b.get("strict").boolean()}
}
