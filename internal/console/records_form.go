package console

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/search"
)

// A searchForm is the form over a list of records. It offers only what the caller may ask.
type searchForm struct {
	listing
	Lines []filterLine
	// Fields can be filtered by, and Sorts sorted by. Searched are those in which words are looked for.
	Fields, Sorts []searchOption
	Searched      []string
}

type searchOption struct {
	Value, Label string
	// Bare marks an operator that takes no value.
	Bare bool
}

type filterLine struct {
	criterion
	Label string
	Ops   []searchOption
	// The value is one of Choices, or else is typed into an input of the type Input.
	Choices     []string
	Input, Hint string
	// Without is the address of the list without this line.
	Without string
}

func newSearchForm(asked listing, offers []search.Offer) searchForm {
	form := searchForm{listing: asked}
	for _, o := range offers {
		option := searchOption{Value: o.Name, Label: offerLabel(o.Name)}
		form.Fields = append(form.Fields, option)
		if o.Sortable {
			form.Sorts = append(form.Sorts, option)
		}
		if o.Searched {
			form.Searched = append(form.Searched, o.Name)
		}
	}
	for i, c := range asked.criteria {
		// A line that is not on offer stays, so that it can be seen and taken out.
		offer := search.Offer{Name: c.Field, Ops: []search.Op{c.Op}}
		if at := slices.IndexFunc(offers, func(o search.Offer) bool { return o.Name == c.Field }); at >= 0 {
			offer = offers[at]
		}
		rest := asked
		rest.criteria = slices.Delete(slices.Clone(asked.criteria), i, i+1)
		line := filterLine{criterion: c, Label: offerLabel(c.Field), Ops: operatorOptions(offer, c.Op), Choices: offer.Choices, Without: rest.address()}
		line.Input, line.Hint = filterInput(offer.Type)
		form.Lines = append(form.Lines, line)
	}
	return form
}

func offerLabel(name string) string {
	return cmp.Or(map[string]string{
		search.ID: "Record id", search.Created: "Created", search.Updated: "Changed",
		search.Tag: "Tag", search.Linked: "Source with a row", search.Creator: "First source",
	}[name], name)
}

// operatorOptions returns the operators that people look for in a field of a type, the likeliest first, and the one in use.
func operatorOptions(o search.Offer, used search.Op) []searchOption {
	options := []searchOption{
		{Value: string(search.Contains), Label: "contains"},
		{Value: string(search.StartsWith), Label: "starts with"},
		{Value: string(search.EndsWith), Label: "ends with"},
		{Value: string(search.Equal), Label: "is"},
		{Value: string(search.NotEqual), Label: "is not"},
	}
	switch {
	case o.Type == model.TypeDate, o.Type == model.TypeTime, o.Type == model.TypeDateTime:
		options = slices.Insert(options, 0,
			searchOption{Value: string(search.GreaterOrEqual), Label: "is from"}, searchOption{Value: string(search.Less), Label: "is before"})
	case !slices.Contains(o.Ops, search.Contains):
		options = append(options,
			searchOption{Value: string(search.GreaterOrEqual), Label: "is at least"}, searchOption{Value: string(search.LessOrEqual), Label: "is at most"},
			searchOption{Value: string(search.Greater), Label: "is more than"}, searchOption{Value: string(search.Less), Label: "is less than"})
	}
	options = append(options,
		searchOption{string(search.IsNull), "is empty", true}, searchOption{string(search.IsNotNull), "is not empty", true},
		searchOption{string(search.IsInvalid), "is no longer allowed", true}, searchOption{string(search.IsUnresolved), "has an unknown target", true})
	options = slices.DeleteFunc(options, func(x searchOption) bool {
		op := search.Op(x.Value)
		// A moment is picked as a day, which it would equal only at midnight.
		return !slices.Contains(o.Ops, op) || o.Type == model.TypeDateTime && (op == search.Equal || op == search.NotEqual)
	})
	if used != "" && !slices.ContainsFunc(options, func(x searchOption) bool { return x.Value == string(used) }) {
		options = append(options, searchOption{Value: string(used), Label: string(used)})
	}
	return options
}

// filterInput returns the type of the input for a value, and a hint for it.
func filterInput(t model.Type) (input, hint string) {
	switch t {
	case model.TypeDate, model.TypeDateTime:
		return "date", ""
	case model.TypeTime:
		return "text", "such as 09:30:00"
	case model.TypeRef:
		return "text", "an id, or SOURCE:KEY"
	case model.TypeInteger, model.TypeDecimal, model.TypeFloat:
		return "text", "a number"
	default:
		return "text", ""
	}
}
