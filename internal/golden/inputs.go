package golden

import (
	"strings"
	"time"

	"github.com/syncline/syncline/internal/model"
)

// A variable is a name that an expression has besides the fields, and which hides a field of that name.
type variable struct {
	name  string
	value model.Value
}

// inputs returns what an expression over the fields of a domain sees.
func (s *Set) inputs(d *model.Domain, values model.Lookup, variables ...variable) model.Inputs {
	return model.Inputs{Now: s.now.Began, Zone: time.UTC, Field: func(name string) model.Value {
		for _, v := range variables {
			if v.name == name {
				return v.value
			}
		}
		return values(d.Field(name))
	}}
}

func holds(condition *model.Expression, in model.Inputs) (bool, error) {
	v, err := condition.Eval(in)
	return v.Equal(model.Bool(true)), err
}

// applies reports whether the condition of an approval holds for a change. One that cannot be computed
// does, since a steward had better look.
func (s *Set) applies(a *model.Approval, d *model.Domain, old, values model.Lookup) bool {
	if a.When == nil {
		return true
	}
	in := s.inputs(d, values)
	current := in.Field
	in.Field = func(name string) model.Value {
		if rest, ok := strings.CutPrefix(name, model.OldPrefix); ok && d.Field(rest) != nil {
			return old(d.Field(rest))
		}
		return current(name)
	}
	ok, err := holds(a.When, in)
	return ok || err != nil
}

// nothing is the Lookup of a record that does not exist.
func nothing(*model.Field) model.Value { return model.Value{} }

// fieldsOf returns the fields that an expression reads.
func fieldsOf(d *model.Domain, x *model.Expression) []*model.Field {
	var fields []*model.Field
	for _, name := range x.Fields() {
		if f := d.Field(name); f != nil {
			fields = append(fields, f)
		}
	}
	return fields
}
