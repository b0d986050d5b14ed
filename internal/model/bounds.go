package model

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/syncline/syncline/connector"
)

// Bounds returns why a value of the field's type is a bad one on its own, without quoting it.
// An empty value passes.
func (f *Field) Bounds(v Value) error {
	switch {
	case v.IsEmpty():
		return nil
	case f.MaxLength > 0 && utf8.RuneCountInString(v.text) > f.MaxLength:
		return fmt.Errorf("longer than %d characters", f.MaxLength)
	case f.Pattern != nil && !f.Pattern.MatchString(v.text):
		return errors.New("not of the pattern " + strings.TrimSuffix(strings.TrimPrefix(f.Pattern.String(), "^(?:"), ")$"))
	case !f.Min.IsNone() && f.Type.Compare(v, f.Min) < 0:
		return errors.New("below the minimum of " + f.Min.text)
	case !f.Max.IsNone() && f.Type.Compare(v, f.Max) > 0:
		return errors.New("above the maximum of " + f.Max.text)
	default:
		return nil
	}
}

// Compare orders two scalars of the type that are not empty. False is less than true.
func (t Type) Compare(a, b Value) int {
	if a.kind == KindNumber && b.kind == KindNumber {
		x, _, errX := apd.NewFromString(a.text)
		y, _, errY := apd.NewFromString(b.text)
		if errX == nil && errY == nil {
			return x.Cmp(y)
		}
	}
	if t == TypeDateTime {
		// With its Z, a whole second would sort after its own fractions.
		return strings.Compare(strings.TrimSuffix(a.text, "Z"), strings.TrimSuffix(b.text, "Z"))
	}
	return strings.Compare(a.text, b.text)
}

// Convert returns a computed or typed scalar as a value of the field. Times without a zone are in zone.
func (f *Field) Convert(v Value, zone *time.Location) (Value, error) {
	return f.Parse(connector.Text(v.text), connector.Column{}, zone)
}
