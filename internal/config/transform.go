package config

import (
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// transform reads the expressions of an entry. With a column, the side that is missing copies the value.
func (m *mapping) transform(e *entry, column, in, out value) {
	mistakes := len(e.at.doc.errors)
	name := m.column(column, roleField)
	reading, writing := model.Scope{Columns: true}, model.Scope{Domain: m.Domain}
	if e.Field != nil {
		reading.Result = e.Field.Type
	}

	switch {
	case in.given():
		e.From = m.reader(in, reading)
	case !e.Direction.Reads():
	case name != "":
		e.From = m.loader.compile(reference(name), reading, column)
	case !column.given():
		e.at.fail(fmt.Sprintf("%s has `out`, but nothing says how it is read", e.at.name), "add `in` or `column`, or give it `direction: write`")
	}

	switch out = e.sending(out); {
	case out.is(shapeScalar) && !column.given():
		out.fail("`out` does not say which column it computes", "write `out: {COLUMN: EXPR}`, or add `column`")
	case out.is(shapeScalar):
		e.To = []model.Assignment{{Column: name, Value: m.loader.expression(out, writing)}}
	case out.given():
		for _, at := range out.someEntries() {
			e.To = append(e.To, model.Assignment{Column: m.use(at.name, roleField, at), Value: m.loader.expression(at, writing)})
		}
	case name != "" && e.Direction.Writes() && e.Field != nil:
		e.To = []model.Assignment{{Column: name, Value: m.loader.compile(reference(e.Field.Name), writing, column)}}
	}

	if name != "" && e.Field != nil && len(e.at.doc.errors) == mistakes && !slices.Contains(e.ColumnNames(), name) {
		column.fail(fmt.Sprintf("the expressions of %s do not use column %s", e.at.name, column.quoted()), "remove `column`, or name it in them")
	}
}

func (m *mapping) reader(v value, scope model.Scope) *model.Expression {
	from := m.loader.expression(v, scope)
	if from == nil {
		return nil
	}
	if len(from.Columns()) == 0 {
		v.fail("`in` reads no column", "name one in it; a step can give a field a constant")
	}
	for _, column := range from.Columns() {
		m.use(column, roleField, v)
	}
	return from
}

// reference returns the expression that is a field or column as it is.
func reference(name string) string { return name }
