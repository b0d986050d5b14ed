package model

import "regexp"

// A Type says which values a field takes.
type Type string

// The field types, by their names in the config.
const (
	TypeText       Type = "text"
	TypeInteger    Type = "integer"
	TypeDecimal    Type = "decimal"
	TypeFloat      Type = "float"
	TypeBoolean    Type = "boolean"
	TypeDate       Type = "date"
	TypeTime       Type = "time"
	TypeDateTime   Type = "datetime"
	TypeEnum       Type = "enum"
	TypeEmail      Type = "email"
	TypePhone      Type = "phone"
	TypeURL        Type = "url"
	TypeRef        Type = "ref"
	TypeCollection Type = "collection"
)

// A Field is one attribute of a domain, or of a collection's items.
type Field struct {
	// Name starts with those of the groups that the field is in, as in "address.city".
	Name     string
	Type     Type
	Required bool
	// MaxLength is the most characters that a value may have, or zero.
	MaxLength int
	// Pattern, if set, must match the text. Min and Max are inclusive, and none if there is no such bound.
	Pattern  *regexp.Regexp
	Min, Max Value
	// Check, if set, must hold. It has [ValueVariable], and the other fields as they would be.
	Check   *Expression
	Survive Survival
	// Values are those that an enum allows.
	Values []string
	// Authority overrides Source.Authority for this field, by source name.
	Authority map[string]int
	// To names the domain that a ref refers to.
	To string
	// Items are the fields of a collection's items, and ItemKey names those that identify an item.
	Items   []*Field
	ItemKey []string

	// Set by Bind.
	ID FieldID
	// Unit has the fields that survive as one with this field, which is among them.
	Unit []*Field
}

// AuthorityOf returns the weight of a source's edits when they conflict in this field.
func (f *Field) AuthorityOf(s *Source) int {
	if a, ok := f.Authority[s.Name]; ok {
		return a
	}
	return s.Authority
}
