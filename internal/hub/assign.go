package hub

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
	"github.com/syncline/syncline/internal/suggest"
)

// An Assignment is a steward's value for a field, as they typed it. The empty text clears the field,
// or all fields of a group.
type Assignment struct {
	Field, Value string
	// isList says that Value was a JSON array, and not text that looks like one.
	isList bool
}

// A reading turns a steward's text into values for a record, which is nil for a row that has none yet.
type reading struct {
	q   *query.Reader
	rec *golden.Record
}

// statements reads each value by the type of its field. A time without a zone is in UTC.
func (r reading) statements(ctx context.Context, d *model.Domain, assignments []Assignment) ([]golden.Statement, error) {
	var values []golden.Statement
	for _, a := range assignments {
		// A pending reference is taken back in the form in which it is shown.
		if name, ok := strings.CutSuffix(a.Field, "."+query.PendingMember); ok && d.Field(a.Field) == nil && d.Field(name) != nil && d.Field(name).Type == model.TypeRef {
			a.Field = name
		}
		fields, err := r.editable(d, a.Field)
		if err != nil {
			return nil, err
		}
		if a.isList && fields[0].Type != model.TypeCollection {
			return nil, &query.Error{What: a.Field + " takes no list", Remedy: howToWrite(fields[0], "")}
		}
		if a.Value != "" && fields[0].Name != a.Field {
			return nil, groupGivenValue(a.Field, fields)
		}
		for _, f := range fields {
			if slices.ContainsFunc(values, func(v golden.Statement) bool { return v.Field == f.ID }) {
				return nil, givenTwice(f)
			}
			var v model.Value
			if f.Type == model.TypeCollection && a.Value != "" {
				v, err = r.collection(ctx, f, a.Value)
			} else {
				v, err = r.single(ctx, f, r.current(f), a.Value)
			}
			if err != nil {
				return nil, at(f.Name, err)
			}
			values = append(values, golden.Statement{Field: f.ID, Value: v})
		}
	}
	return values, nil
}

// editable is query.FieldsNamed, but for the copies of another record's fields.
func (r reading) editable(d *model.Domain, name string) ([]*model.Field, error) {
	fields, err := query.FieldsNamed(d, name)
	if err != nil || !fields[0].IsMirror() {
		return fields, err
	}
	follows, parent := fields[0].Follows, "RECORD"
	ref := d.Field(follows.Ref)
	if id := r.current(ref).Ref().Record; id != 0 {
		parent = id.String()
	}
	return nil, &query.Error{
		What:   fmt.Sprintf("%s is a field of the %s that the record refers to", name, ref.To),
		Remedy: fmt.Sprintf("edit it there: `syncline edit %s %s %s=VALUE`", ref.To, parent, follows.Field),
	}
}

func (r reading) current(f *model.Field) model.Value {
	if r.rec == nil {
		return model.Value{}
	}
	return r.rec.Field(f.ID).Value
}

// single reads the text of a field, which may be an item's. Present is what the field or its collection has now.
func (r reading) single(ctx context.Context, f *model.Field, present model.Value, text string) (model.Value, error) {
	if text != "" && f.Type == model.TypeRef {
		v, err := r.q.Referent(ctx, f, present, text)
		return v, within(f.Name, err)
	}
	return scalar(f, text)
}

// CheckText returns what is wrong with a steward's text for a scalar field, as far as that shows without a record.
// A plan stops at its first mistake, so this is for a form that shows all at once.
func CheckText(f *model.Field, text string) error {
	v, err := scalar(f, text)
	if err == nil && f.Bounds(v) != nil {
		return badValue(f.Name, f.Bounds(v).Error())
	}
	return err
}

func scalar(f *model.Field, text string) (model.Value, error) {
	v, err := f.Convert(model.Text(text), time.UTC)
	if err != nil {
		return v, &query.Error{What: fmt.Sprintf("%s cannot be %q: that is %v", f.Name, text, err), Remedy: howToWrite(f, text)}
	}
	return v, nil
}

// within says where in a steward's values a mistake is.
func within(place string, err error) error {
	if mistake, ok := errors.AsType[*query.Error](err); ok {
		placed := *mistake
		placed.What = place + ": " + mistake.What
		return &placed
	}
	return err
}

// at puts a step before the path of a mistake, by which a form finds the control to show it at.
func at(step string, err error) error {
	if mistake, ok := errors.AsType[*query.Error](err); ok {
		placed := *mistake
		placed.At = strings.TrimSuffix(step+"."+mistake.At, ".")
		return &placed
	}
	return err
}

func groupGivenValue(name string, fields []*model.Field) error {
	return &query.Error{What: name + " is a group, and takes no value of its own", Remedy: "name its fields, such as " + fields[0].Name}
}

func givenTwice(f *model.Field) error {
	return &query.Error{What: f.Name + " is given twice", Remedy: "give each field one value"}
}

func howToWrite(f *model.Field, typed string) string {
	examples := map[model.Type]string{
		model.TypeInteger: "1200", model.TypeDecimal: "1200.50", model.TypeFloat: "1200.5", model.TypeBoolean: "true or false",
		model.TypeDate: "2026-01-31", model.TypeTime: "09:30", model.TypeDateTime: "2026-01-31T09:30:00Z",
		model.TypeEmail: "ann@example.test", model.TypePhone: "+46 8 123 456", model.TypeURL: "https://example.test",
	}
	switch example, ok := examples[f.Type]; {
	case ok:
		return fmt.Sprintf("give a value of type %s, such as %s", f.Type, example)
	case f.Type == model.TypeEnum:
		return suggest.Remedy(typed, f.Values)
	case f.Type == model.TypeText:
		return "give it as text, in UTF-8"
	default:
		return "give a record of domain " + f.To
	}
}

// explainBadValue gives a value that fails its field's checks a remedy, and leaves other errors as they are.
func explainBadValue(err error) error {
	bad, ok := errors.AsType[*golden.BadValueError](err)
	if !ok {
		return err
	}
	if bad.Reason == "required" {
		return &query.Error{What: bad.Field + " is required, and cannot be cleared", Remedy: "give it a value", At: bad.Field}
	}
	return badValue(bad.Field, bad.Reason)
}

func badValue(field, reason string) error {
	return &query.Error{What: fmt.Sprintf("the value of %s is %s", field, reason), Remedy: "give another value, or change the field in the config", At: field}
}
