package query

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Value is the content of a field or column. It keeps numbers as their digits, so none is ever rounded.
// The zero Value is empty, and null in JSON.
type Value struct {
	form  form
	text  string
	items []Fields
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
	// formTuple is the content of several columns, as the only item.
	formTuple
)

// IsZero reports whether v is empty.
func (v Value) IsZero() bool { return v.form == formNull }

// IsText reports whether v is text, as opposed to a number, a boolean, a collection or nothing.
func (v Value) IsText() bool { return v.form == formText }

// String returns a scalar as it is, a collection or several columns as JSON, and "" for nothing.
func (v Value) String() string {
	if v.form == formItems || v.form == formTuple {
		return string(v.appendJSON(nil))
	}
	return v.text
}

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(b []byte) []byte {
	switch v.form {
	case formNull:
		return append(b, "null"...)
	case formLiteral:
		return append(b, v.text...)
	case formTuple:
		return v.items[0].appendJSON(b)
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
		return Value{form: formText, text: name(v.Ref().Mapping).Row(connector.Key(v.Ref().Key))}
	case kind == model.KindItems:
		return goldenItems(f, v.Items(), name)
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

func goldenItems(f *model.Field, items []model.Item, name func(model.MappingID) MappingName) Value {
	shown := make([]Fields, len(items))
	for i, item := range items {
		for j, part := range f.Items[:min(len(f.Items), len(item.Values))] {
			if v := goldenValue(part, item.Values[j], name); !v.IsZero() {
				shown[i] = append(shown[i], Field{part.Name, v})
			}
		}
	}
	return Value{form: formItems, items: shown}
}

// content shows what a mapping's columns held of a field. Several columns make an object, by their
// names if the config still has as many, and otherwise by their numbers.
func (r *Reader) content(mapping model.MappingID, f *model.Field, v connector.Value) Value {
	if len(v.Rows()) != 1 || f.Type == model.TypeCollection {
		return rawValue(v)
	}
	var columns []*model.Column
	if m := r.view.Model.MappingByID(mapping); m != nil && m.Entry(f.ID) != nil {
		columns = m.Entry(f.ID).Columns
	}
	cells := v.Rows()[0].Values
	tuple := make(Fields, len(cells))
	for i, cell := range cells {
		if tuple[i] = (Field{strconv.Itoa(i + 1), rawValue(cell)}); len(columns) == len(cells) {
			tuple[i].Name = columns[i].Name
		}
	}
	return Value{form: formTuple, items: []Fields{tuple}}
}

// rawValue shows what a source held. No field vouches for it, so a number is kept as a decimal is.
func rawValue(v connector.Value) Value {
	switch v.Kind() {
	case connector.KindAbsent, connector.KindNull:
		return Value{}
	case connector.KindBool:
		return Value{form: formLiteral, text: v.Text()}
	case connector.KindNumber:
		return Value{form: formDecimal, text: v.Text()}
	case connector.KindText:
		return Value{form: formText, text: v.Text()}
	default:
		return Value{form: formText, text: v.String()}
	}
}
