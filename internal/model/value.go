package model

import (
	"slices"
	"strconv"
	"strings"
)

// A Kind says what a Value holds.
type Kind uint8

// The kinds of value. Their numbers are stored, and never change.
const (
	// KindNone is no value at all: nobody has said anything.
	KindNone Kind = iota
	// KindEmpty is a field that was stated to be empty.
	KindEmpty
	KindText
	KindNumber
	KindBool
	KindRef
	KindItems
)

// A Value is the content of a golden field. It is immutable, and the zero Value is of KindNone.
//
// Scalars are canonical text, so they are exact and outlive a change of the field's type: numbers
// have no exponent, dates are "2006-01-02", times "15:04:05.999999999", and datetimes RFC 3339 in UTC.
type Value struct {
	text string
	more *composite
	kind Kind
}

// composite keeps what few values need out of the many scalars.
type composite struct {
	ref   Ref
	items []Item
}

// A Ref points at a golden record, at a key in a mapping, or at both.
// In a golden field it has Record, or Mapping and Key while the target is unknown.
type Ref struct {
	Record  RecordID
	Mapping MappingID
	Key     string
}

// An Item is one element of a collection.
type Item struct {
	Key string
	// Values has one element for each of the collection's Field.Items.
	Values []Value
}

// Empty returns the value of a cleared field.
func Empty() Value { return Value{kind: KindEmpty} }

// Text returns text, or the canonical form of a date or time. No text is Empty.
func Text(s string) Value {
	if s == "" {
		return Empty()
	}
	return Value{kind: KindText, text: s}
}

// Number returns a number, given in plain decimal notation without leading zeros.
func Number(digits string) Value { return Value{kind: KindNumber, text: digits} }

// Bool returns a boolean.
func Bool(b bool) Value { return Value{kind: KindBool, text: strconv.FormatBool(b)} }

// RefTo returns a reference.
func RefTo(r Ref) Value { return Value{kind: KindRef, more: &composite{ref: r}} }

// Items returns a collection. No items are Empty.
func Items(items []Item) Value {
	if len(items) == 0 {
		return Empty()
	}
	return Value{kind: KindItems, more: &composite{items: items}}
}

// Kind says what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsNone reports whether v is the zero Value.
func (v Value) IsNone() bool { return v.kind == KindNone }

// IsEmpty reports whether v has no content, whether or not anybody said so.
func (v Value) IsEmpty() bool { return v.kind <= KindEmpty }

// Text returns the canonical form of a scalar, and otherwise "".
func (v Value) Text() string { return v.text }

// Ref returns the target of a reference, and otherwise the zero Ref.
func (v Value) Ref() Ref {
	if v.more == nil {
		return Ref{}
	}
	return v.more.ref
}

// Items returns the items of a collection, if any. The caller must not modify them.
func (v Value) Items() []Item {
	if v.more == nil {
		return nil
	}
	return v.more.items
}

// Equal reports whether v and w mean the same. Zeros at the end of a fraction, the order of items,
// and the key by which a known record was named make no difference.
func (v Value) Equal(w Value) bool {
	switch {
	case v.IsEmpty() || w.IsEmpty():
		return v.IsEmpty() == w.IsEmpty()
	case v.kind == KindRef || w.kind == KindRef:
		a, b := v.Ref(), w.Ref()
		return a == b || a.Record != 0 && a.Record == b.Record
	case v.kind == KindItems || w.kind == KindItems:
		return sameItems(v.Items(), w.Items())
	case v.kind == KindNumber && w.kind == KindNumber:
		return trimFraction(v.text) == trimFraction(w.text)
	default:
		return v.text == w.text
	}
}

// Identical reports whether v and w are spelled alike, so that one can be stored for the other.
func (v Value) Identical(w Value) bool {
	return v.kind == w.kind && v.text == w.text && v.Ref() == w.Ref() &&
		slices.EqualFunc(v.Items(), w.Items(), func(a, b Item) bool {
			return a.Key == b.Key && slices.EqualFunc(a.Values, b.Values, Value.Identical)
		})
}

// ItemsByKey indexes a collection.
func (v Value) ItemsByKey() map[string]Item {
	byKey := make(map[string]Item, len(v.Items()))
	for _, it := range v.Items() {
		byKey[it.Key] = it
	}
	return byKey
}

// Equal reports whether two items mean the same. The zero Item equals only itself.
func (it Item) Equal(other Item) bool {
	return it.Key == other.Key && slices.EqualFunc(it.Values, other.Values, Value.Equal)
}

func sameItems(a, b []Item) bool {
	if len(a) != len(b) {
		return false
	}
	byKey := Items(b).ItemsByKey()
	return !slices.ContainsFunc(a, func(it Item) bool { return !it.Equal(byKey[it.Key]) })
}

func trimFraction(digits string) string {
	if !strings.Contains(digits, ".") {
		return digits
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}
