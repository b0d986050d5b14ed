package hub

import (
	"errors"
	"fmt"
	"slices"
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
}

// statements reads each value by the type of its field. A time without a zone is in UTC.
func statements(d *model.Domain, assignments []Assignment) ([]golden.Statement, error) {
	var values []golden.Statement
	for _, a := range assignments {
		fields, err := query.FieldsNamed(d, a.Field)
		if err != nil {
			return nil, err
		}
		if a.Value != "" && fields[0].Name != a.Field {
			return nil, &query.Error{What: a.Field + " is a group, and takes no value of its own", Remedy: "name its fields, such as " + fields[0].Name}
		}
		for _, f := range fields {
			if slices.ContainsFunc(values, func(v golden.Statement) bool { return v.Field == f.ID }) {
				return nil, &query.Error{What: f.Name + " is given twice", Remedy: "give each field one value"}
			}
			v, err := f.Convert(model.Text(a.Value), time.UTC)
			if err != nil {
				return nil, &query.Error{What: fmt.Sprintf("%s cannot be %q: that is %v", f.Name, a.Value, err), Remedy: howToWrite(f, a.Value)}
			}
			values = append(values, golden.Statement{Field: f.ID, Value: v})
		}
	}
	return values, nil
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
		return "give it in UTF-8"
	default:
		return "edit it in a source"
	}
}

// explainBadValue gives a value that fails its field's checks a remedy, and leaves other errors as they are.
func explainBadValue(err error) error {
	bad, ok := errors.AsType[*golden.BadValueError](err)
	if !ok {
		return err
	}
	if bad.Reason == "required" {
		return &query.Error{What: bad.Field + " is required, and cannot be cleared", Remedy: "give it a value"}
	}
	return &query.Error{What: fmt.Sprintf("the value of %s is %s", bad.Field, bad.Reason), Remedy: "give another value, or change the field in the config"}
}
