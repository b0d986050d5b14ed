package search

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// An Offer is a name that a query may use, so that a form can build one without a syntax.
type Offer struct {
	Name string
	// Type is empty for ID, Tag, Linked and Creator.
	Type model.Type
	Ops  []Op
	// Choices are all the values that make sense, where those are known.
	Choices []string
	// Searched says that free text looks there.
	Searched, Sortable bool
}

// Offers returns all that whoever asks may filter or sort by: the fields in their order, and then the names with an @.
func Offers(scope Scope) []Offer {
	c := &compiler{Scope: scope, schema: newSchema(scope.Domain)}
	var offers []Offer
	for _, col := range c.schema.named {
		o := Offer{
			Name: col.name, Type: col.typ, Ops: operators(col), Choices: c.choices(col),
			Sortable: col.isSortable(), Searched: col.searched,
		}
		if !c.masks(col) && (o.Type != "" || o.Name == ID || len(o.Choices) > 0) {
			offers = append(offers, o)
		}
	}
	return offers
}

func (c *compiler) choices(col *column) []string {
	var names []string
	switch {
	case col.typ == model.TypeBoolean:
		return []string{"true", "false"}
	case col.field != nil:
		return col.field.Values
	case col.name == Tag:
		for _, tag := range c.Domain.Tags {
			if !c.readsMasked(tag) {
				names = append(names, tag.Name)
			}
		}
	case col.name == Linked, col.name == Creator:
		for _, m := range c.Domain.Mappings {
			if !slices.Contains(names, m.Source.Name) {
				names = append(names, m.Source.Name)
			}
		}
	}
	return names
}

func (c *column) isSortable() bool {
	return c.collection == nil && c.typ != "" && c.typ != model.TypeRef && c.typ != model.TypeCollection
}
