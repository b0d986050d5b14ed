package console

import (
	"maps"
	"net/url"
	"strings"

	"github.com/syncline/syncline/internal/search"
)

// A listing is which records of a domain are wanted, and in what order, as an address has it.
type listing struct {
	domain string
	// Life is empty for the live records, or else ended or all. Sort is a name, which descends after a minus.
	Text, Life, Sort string
	criteria         []criterion
}

// A criterion is one line of a filter. It does not count while it lacks its operator or its value.
type criterion struct {
	Field string
	Op    search.Op
	Value string
}

func readListing(domain string, params url.Values) listing {
	l := listing{domain: domain, Text: strings.TrimSpace(params.Get("q")), Life: params.Get("life"), Sort: params.Get("sort")}
	nth := func(name string, i int) string {
		if i < len(params[name]) {
			return params[name][i]
		}
		return ""
	}
	for i, field := range params["field"] {
		if field != "" && i < search.MaxComparisons {
			l.criteria = append(l.criteria, criterion{field, search.Op(nth("op", i)), strings.TrimSpace(nth("value", i))})
		}
	}
	return l
}

func takesValue(op search.Op) bool {
	return op != search.IsNull && op != search.IsNotNull && op != search.IsInvalid && op != search.IsUnresolved
}

func (l listing) query() search.Query {
	q := search.Query{Text: l.Text, Life: map[string]search.Life{"ended": search.Ended, "all": search.LiveOrEnded}[l.Life]}
	var all search.And
	for _, c := range l.criteria {
		switch {
		case !takesValue(c.Op):
			all = append(all, search.Compare{Field: c.Field, Op: c.Op})
		case c.Op != "" && c.Value != "":
			all = append(all, search.Compare{Field: c.Field, Op: c.Op, Values: []string{c.Value}})
		}
	}
	if len(all) > 0 {
		q.Filter = all
	}
	if name, descending := strings.CutPrefix(l.Sort, "-"); name != "" {
		q.Sort = []search.Sort{{Field: name, Descending: descending}}
	}
	return q
}

// Narrows reports whether anything but all live records is asked for.
func (l listing) Narrows() bool { return l.Text != "" || l.Life != "" || len(l.criteria) > 0 }

// address returns that of the listing's first page.
func (l listing) address() string { return l.at("", nil) }

// at returns the address of the listing at a path below its own, with more parameters.
func (l listing) at(below string, more url.Values) string {
	params := url.Values{}
	for name, value := range map[string]string{"q": l.Text, "life": l.Life, "sort": l.Sort} {
		if value != "" {
			params.Set(name, value)
		}
	}
	for _, c := range l.criteria {
		params.Add("field", c.Field)
		params.Add("op", string(c.Op))
		params.Add("value", c.Value)
	}
	maps.Copy(params, more)
	return strings.TrimSuffix(listPath(l.domain)+below+"?"+params.Encode(), "?")
}
