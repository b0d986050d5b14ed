package query

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Value is the content of a field or column. It keeps numbers as their digits, so none is ever rounded.
// The zero Value is empty, and null in JSON.
type Value struct {
	form   form
	text   string
	items  []Value
	fields Fields
	bulky  bool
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
)

// PendingMember is the only member of a pending reference in JSON. One that is resolved is a string.
const PendingMember = "pending"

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
		return appendString(b, v.text)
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
		b = f.Value.appendJSON(append(appendString(b, f.Name), ':'))
	}
	return append(b, '}')
}

// appendString leaves it to the caller's encoder whether to escape for HTML.
func appendString(b []byte, s string) []byte {
	buf := bytes.NewBuffer(b)
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // Strings always encode, and a Buffer never fails.
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// value shows a golden value. One that no longer fits its field, whose type has changed since, is text.
func (r *Reader) value(f *model.Field, v model.Value) Value { return goldenValue(f, v, r.mappingName) }

func goldenValue(f *model.Field, v model.Value, name func(model.MappingID) MappingName) Value {
	switch kind := v.Kind(); {
	case v.IsEmpty():
		return Value{}
	case kind == model.KindRef && v.Ref().Record != 0:
		return Value{form: formText, text: v.Ref().Record.String()}
	case kind == model.KindRef:
		return Value{form: formPending, text: name(v.Ref().Mapping).Row(connector.Key(v.Ref().Key))}
	case kind == model.KindItems:
		items := make([]Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = goldenItem(f.Items, item, name)
		}
		return Value{form: formItems, items: items}
	case kind == model.KindNumber && f.Type == model.TypeDecimal:
		return Value{form: formDecimal, text: v.Text()}
	case kind == model.KindNumber && f.Type == model.TypeFloat,
		kind == model.KindNumber && f.Type == model.TypeInteger && !strings.Contains(v.Text(), "."),
		kind == model.KindBool && f.Type == model.TypeBoolean:
		return Value{form: formLiteral, text: v.Text()}
	default:
		return Value{form: formText, text: v.Text()}
	}
}

func goldenItem(fields []*model.Field, item model.Item, name func(model.MappingID) MappingName) Value {
	shown := Value{form: formItem}
	for _, f := range fields {
		if v := goldenValue(f, item.Value(f), name); !v.IsZero() {
			shown.fields = append(shown.fields, Field{f.Name, v})
		}
	}
	return shown
}
