package guess

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// searchesPerTable bounds the work, since a search without an index reads the whole table.
const searchesPerTable = 3

// A Search asks for the rows of a table that hold values which were sampled in another system.
type Search struct {
	// System and Table are indexes.
	System, Table int
	Column        string
	Values        []string

	promise int
}

// Searches says what to add to the samples of large tables, the most promising first.
//
// Two samples of 500 rows from a million customers share none. But if the tables hold the same
// customers, each has the rows of the other's sample, and those show which columns agree.
func Searches(ctx context.Context, systems []System) ([]Search, error) {
	if !slices.ContainsFunc(systems, func(s System) bool { return slices.ContainsFunc(s.Tables, func(t Table) bool { return t.Partial }) }) {
		return nil, nil
	}
	tables, err := profile(ctx, systems)
	if err != nil {
		return nil, err
	}
	telling := map[*table][]*column{}
	for _, t := range filter(tables, func(t *table) bool { return t.unfit == "" && t.parent == nil }) {
		telling[t] = filter(t.columns, func(c *column) bool { return c.tellsApart() && c.parts == nil })
	}
	var searches []Search
	for _, t := range filter(tables, func(t *table) bool { return t.Partial }) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		index := slices.IndexFunc(systems[t.system].Tables, func(o Table) bool { return o.Name == t.Name })
		var own []Search
		for _, c := range telling[t] {
			if s := c.search(tables, telling); s.promise > 0 {
				s.System, s.Table = t.system, index
				own = append(own, s)
			}
		}
		slices.SortStableFunc(own, mostPromising)
		searches = append(searches, own[:min(len(own), searchesPerTable)]...)
	}
	slices.SortStableFunc(searches, mostPromising)
	return searches, nil
}

func mostPromising(a, b Search) int { return cmp.Compare(b.promise, a.promise) }

// search returns one for the values of the few columns elsewhere that are most like c.
func (c *column) search(tables []*table, telling map[*table][]*column) Search {
	const partners, enough = 4, 100
	type candidate struct {
		*column
		promise int
	}
	var candidates []candidate
	for _, t := range filter(tables, func(t *table) bool { return t.system != c.table.system }) {
		kin := int(compareTables(c.table, t))
		if kin < int(kindred) && c.holds != model.TypeEmail && len(candidates) > 100 {
			continue // In a large schema, only a table's name can make it a better guess than a hundred others.
		}
		for _, o := range filter(telling[t], func(o *column) bool { return o.holds == c.holds }) {
			promise := kin * int(compareNames(c.meaning, o.meaning))
			if c.holds == model.TypeEmail || saysIdentifier(c.meaning) {
				promise *= 2
			}
			candidates = append(candidates, candidate{o, promise})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.promise, a.promise) })
	// Where the samples already overlap, a search would only burden a live system.
	overlaps := map[int]bool{}
	candidates = filter(candidates, func(o candidate) bool {
		if _, judged := overlaps[o.table.system]; !judged {
			overlaps[o.table.system] = c.sharedWith(o.column) >= enough
		}
		return !overlaps[o.table.system]
	})
	s := Search{Column: c.Name}
	for _, o := range candidates[:min(len(candidates), partners)] {
		s.promise = max(s.promise, o.promise)
		for _, v := range o.values {
			// A database may refuse a whole query for one value that is not text.
			if text := v.Text(); len(text) < connector.SampleLength && utf8.ValidString(text) && !strings.Contains(text, "\x00") {
				s.Values = append(s.Values, text)
			}
		}
	}
	return s
}
