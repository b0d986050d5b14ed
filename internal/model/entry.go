package model

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/syncline/syncline/connector"
)

// An Entry ties one golden field to the columns that hold it.
type Entry struct {
	Field *Field
	// Column is empty if the entry has expressions instead.
	Column string
	// From computes the field from columns, and To computes columns from fields. An entry that is only
	// written may lack From. One that is read-only, or whose columns another entry computes, lacks To.
	From *Expression
	To   []Assignment
	// Codes, if set, are how the column spells each value.
	Codes []Code
	// Blank is what the column holds for no value, unless it is absent.
	Blank connector.Value
	// Loose has the column and the field move together only while they are equal.
	Loose bool
	// SendWhen, if set, limits the records of which the field is sent.
	SendWhen *Expression
	// Direction is that of the mapping, unless the config narrows it for this field.
	Direction Direction
	// MaxLength is a limit from the config, or zero. The column's own limit applies too.
	MaxLength int
	// RefuseTooLong parks a value past the limit, where the default is to cut it.
	RefuseTooLong bool

	mapping *Mapping
	column  *Column
	targets *Mapping
}

// A Code ties a golden value to its spellings in a source. The first is the one written.
// A spelling that several values have is read as the first of them.
type Code struct {
	Value     Value
	Spellings []connector.Value
}

// ColumnNames lists the columns that the entry reads or writes, each once.
func (e *Entry) ColumnNames() []string {
	var names []string
	if e.Column != "" {
		names = append(names, e.Column)
	}
	if e.From != nil {
		names = append(names, e.From.Columns()...)
	}
	for _, a := range e.To {
		if !slices.Contains(names, a.Column) {
			names = append(names, a.Column)
		}
	}
	return names
}

// Bound returns the entry's column in a bound model.
func (e *Entry) Bound() *Column { return e.column }

// Targets returns the mapping whose keys a reference's column holds, or nil if the source has none.
func (e *Entry) Targets() *Mapping { return e.targets }

// In returns the golden value that a column's content spells. A reference names only its key.
// The error says why the content is a bad value, without quoting it.
func (e *Entry) In(raw connector.Value) (Value, error) {
	zone := e.mapping.Source.Zone
	switch {
	case raw.IsAbsent():
		return Value{}, nil
	case e.Field.Type == TypeCollection:
		return e.Field.parseItems(raw, zone)
	case e.Field.Type != TypeRef:
		return e.Field.Parse(raw, e.column.Column, zone)
	case raw.Text() == "":
		return Empty(), nil
	case e.targets == nil:
		return Value{}, errors.New("a reference to a domain that this source does not map")
	default:
		return RefTo(Ref{Mapping: e.targets.ID, Key: raw.Text()}), nil
	}
}

// Out returns a golden value as the source is sent it, cut to the known limit unless the entry
// refuses what is too long. A reference must name its key in this source.
func (e *Entry) Out(v Value) connector.Value {
	zone := e.mapping.Source.Zone
	switch {
	case e.Field.Type == TypeCollection:
		return e.Field.formatItems(v, zone)
	case v.Kind() == KindRef:
		return connector.Text(v.Ref().Key)
	}
	raw := e.Field.Format(v, e.column.Column, zone)
	if !e.RefuseTooLong && e.TooLong(raw) {
		return connector.Text(cut(raw.Text(), e.Limit()))
	}
	return raw
}

// Same reports whether two contents of the column spell one value, as 1.5 and "1.50" do.
func (e *Entry) Same(a, b connector.Value) bool {
	if a.Equal(b) {
		return true
	}
	va, errA := e.In(a)
	vb, errB := e.In(b)
	return errA == nil && errB == nil && va.IsNone() == vb.IsNone() && va.Equal(vb)
}

// Limit returns the most characters that the column is known to keep, or zero.
func (e *Entry) Limit() int {
	if a, b := e.MaxLength, e.column.MaxLength; a > 0 && b > 0 {
		return min(a, b)
	}
	return max(e.MaxLength, e.column.MaxLength)
}

// TooLong reports whether raw is text past the limit.
func (e *Entry) TooLong(raw connector.Value) bool {
	limit := e.Limit()
	return limit > 0 && raw.Kind() == connector.KindText && len(raw.Text()) > limit && utf8.RuneCountInString(raw.Text()) > limit
}

// IsCut reports whether short is what the column's limit leaves of full.
func (e *Entry) IsCut(short, full Value) bool {
	if short.Kind() != KindText || !e.TooLong(connector.Text(full.Text())) {
		return false
	}
	// Many systems drop the space at which a cut happens to end.
	return strings.TrimRight(cut(full.Text(), e.Limit()), " ") == strings.TrimRight(short.Text(), " ")
}

func cut(s string, limit int) string {
	for i := range s {
		if limit == 0 {
			return s[:i]
		}
		limit--
	}
	return s
}
