package config

import (
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A side is what differs between the approval of a source's changes and that of the hub's.
type side struct {
	// list is the key that names the side's operations.
	list    string
	allows  func(model.Ops) bool
	carries func(model.Direction) bool
	clock   bool
}

func (m *mapping) approval(v value, s side) model.Approval {
	const remedy = "say what waits for a steward: `create: true`, `delete: true`, `update: true` or `update: [FIELDS]`"
	if v.is(shapeScalar) || v.is(shapeList) {
		v.fail(v.name+" must be a block", remedy)
	}
	if v.is(shapeScalar) || v.is(shapeList) || !v.given() {
		return model.Approval{}
	}
	mistakes := len(v.doc.errors)
	b := v.block(v.name)
	create, update, remove, when := b.get("create"), b.get("update"), b.get("delete"), b.get("when")
	b.rejectUnknown()

	guarded, updates := m.guarded(update, s)
	a := model.Approval{Create: create.boolean(), Delete: remove.boolean(), Update: guarded}
	needs := func(held bool, op model.Ops, at value) {
		if held && !s.allows(op) {
			at.fail(fmt.Sprintf("%s would hold no %s, since `%s` leaves it out", v.name, at.name, s.list), "add it there, or remove it here")
		}
	}
	needs(a.Create, model.Creates, create)
	needs(updates, model.Updates, update)
	needs(a.Delete, model.Deletes, remove)
	if !a.Create && !a.Delete && !updates && len(v.doc.errors) == mistakes {
		v.fail(v.name+" holds nothing", remedy)
	}

	old := map[string]model.Type{}
	for _, f := range m.Domain.Fields {
		old[model.OldPrefix+f.Name] = f.Type
	}
	a.When = m.loader.expression(when, model.Scope{Domain: m.Domain, Tags: true, Variables: old, Clock: s.clock, Condition: true})
	return a
}

// guarded reads the fields whose updates wait, and reports whether any were meant to.
// A group stands for those of its fields that travel on this side.
func (m *mapping) guarded(v value, s side) ([]string, bool) {
	var carried []string
	for _, e := range m.Entries {
		if e.Field != nil && s.carries(e.Direction) {
			carried = append(carried, e.Field.Name)
		}
	}
	if v.is(shapeScalar) {
		text, _ := v.expand()
		switch all, isBoolean := parseBoolean(text); {
		case !isBoolean, len(m.Domain.Named(text)) > 0: // A field may be called "no".
		case all:
			return carried, len(carried) > 0 || !m.knowsItsFields()
		default:
			return nil, false
		}
	}

	return selectFields(m.visible, v, func(item value, named []*model.Field) []*model.Field {
		mapped := slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return slices.Contains(named, e.Field) })
		named = slices.DeleteFunc(named, func(f *model.Field) bool { return !slices.Contains(carried, f.Name) })
		switch {
		case len(named) > 0, !m.knowsItsFields():
		case mapped:
			item.fail(fmt.Sprintf("the direction of field %s lets no such update through", item.quoted()), "remove it here, or give it `direction: both`")
		default:
			item.fail(fmt.Sprintf("mapping %s does not map field %s", m, item.quoted()), "add it to `fields`, or remove it here")
		}
		return named
	}), v.given()
}

// knowsItsFields reports whether a field that the entries lack is really not mapped, and not just misspelt there.
func (m *mapping) knowsItsFields() bool {
	return len(m.Entries) > 0 && !slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return e.Field == nil })
}
