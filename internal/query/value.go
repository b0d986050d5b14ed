package query

import (
	"github.com/syncline/syncline/internal/change"
)

// A Value is the content of a field or column. It keeps numbers as their digits, so none is ever rounded.
// The zero Value is empty, and null in JSON.
type Value struct {
	form   form
	text   string
	items  []Value
	fields Fields
	bulky  bool
	target *Label
}

// A form is how a Value is written.
type form uint8

const (
	formNull form = iota
	formText
	// formDecimal is a number that goes into JSON as a string, since most parsers would make a float of it.
	formDecimal
	// formLiteral is a JSON number or boolean.
	formLiteral
	formItems
	// formItem is one item of a golden collection, in which groups are nested.
	formItem
	// formColumns is the content of several columns, or of a child row.
	formColumns
	// formPending is a reference to the row that its text names, which is not linked to any record.
	formPending
	// formMasked is a value, not empty, that the viewer may not see.
	formMasked
)

// PendingMember is the only member of a pending reference in JSON. One that is resolved is a string.
const PendingMember = change.PendingMember

// MaskedMember is the only member of a masked value in JSON, and is always true.
const MaskedMember = "masked"

// IsMasked reports whether v stands for a value that the viewer may not see. An empty value is never masked.
func (v Value) IsMasked() bool { return v.form == formMasked }

// IsPending reports whether v is a reference whose target is not known.
func (v Value) IsPending() bool { return v.form == formPending }

// IsZero reports whether v is empty.
func (v Value) IsZero() bool { return v.form == formNull }

// IsText reports whether v is text, as opposed to a number, a boolean, a collection or nothing.
func (v Value) IsText() bool { return v.form == formText }

// IsCollection reports whether v is a list of items, or of a source's child rows.
func (v Value) IsCollection() bool { return v.form == formItems }

// IsBulky reports whether v is what a source held in the place of a collection, which may be as long as one.
func (v Value) IsBulky() bool { return v.bulky }

// Items returns those of a collection.
func (v Value) Items() []Value { return v.items }

// Fields returns those of an item that are not empty, or the columns of a value that has several.
func (v Value) Fields() Fields { return v.fields }

// Target returns the record that a resolved reference leads to, or else nil. Copies of v share it: see [Reader.Entitle].
func (v Value) Target() *Label { return v.target }

// Get returns a field of an item, by its dotted name.
func (v Value) Get(name string) Value { return v.fields.Get(name) }

// Without returns the items of a collection that another does not have.
func (v Value) Without(other Value) Value {
	has := map[string]int{}
	for _, item := range other.items {
		has[item.String()]++
	}
	rest := Value{form: formItems}
	for _, item := range v.items {
		if has[item.String()]--; has[item.String()] < 0 {
			rest.items = append(rest.items, item)
		}
	}
	return rest
}

// String returns a scalar as it is, a collection, an item or several columns as JSON, and "" for nothing.
func (v Value) String() string {
	switch v.form {
	case formItems, formItem, formColumns:
		return string(v.appendJSON(nil))
	case formPending:
		return v.text + " (pending)"
	case formMasked:
		return Masked
	default:
		return v.text
	}
}

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(b []byte) []byte {
	switch v.form {
	case formNull:
		return append(b, "null"...)
	case formLiteral:
		return append(b, v.text...)
	case formPending:
		return Fields{{PendingMember, Value{form: formText, text: v.text}}}.appendJSON(b)
	case formMasked:
		return append(b, `{"`+MaskedMember+`":true}`...)
	case formColumns:
		return v.fields.appendJSON(b)
	case formItem:
		return RecordFields(v.fields).appendGroup(b, "")
	case formItems:
		b = append(b, '[')
		for i, item := range v.items {
			if i > 0 {
				b = append(b, ',')
			}
			b = item.appendJSON(b)
		}
		return append(b, ']')
	default:
		return change.AppendString(b, v.text)
	}
}

// A Field is a value and its name.
type Field struct {
	Name  string
	Value Value
}

// Fields is a JSON object that keeps its order.
type Fields []Field

// Get returns the value of a name, which is empty if there is none.
func (fs Fields) Get(name string) Value {
	for _, f := range fs {
		if f.Name == name {
			return f.Value
		}
	}
	return Value{}
}

// MarshalJSON implements [json.Marshaler].
func (fs Fields) MarshalJSON() ([]byte, error) { return fs.appendJSON(nil), nil }

func (fs Fields) appendJSON(b []byte) []byte {
	b = append(b, '{')
	for i, f := range fs {
		if i > 0 {
			b = append(b, ',')
		}
		b = f.Value.appendJSON(append(change.AppendString(b, f.Name), ':'))
	}
	return append(b, '}')
}
