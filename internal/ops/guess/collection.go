package guess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// findParent notes whether the table's rows are parts of another's, as the lines of an order are.
// Their key or the table's name says so, and nothing refers to them.
func (t *table) findParent(system []*table) {
	referred := slices.ContainsFunc(system, func(o *table) bool {
		return slices.ContainsFunc(o.columns, func(c *column) bool { return c.target == t })
	})
	if !t.Nests || t.View || t.unfit != "" || referred {
		return
	}
	var best []*column
	most := 0
	for _, link := range t.links(system) {
		points := 0
		if len(t.key) > len(link.columns) && all(link.columns, func(c *column) bool { return slices.Contains(t.key, c) }) {
			points++
		}
		named := len(t.words) > 1 && len(link.target.words) > 0 && namesTable(t.words[0], link.target.words)
		part := t.words.endsIn("line", "detail", "position", "phone", "address", "email", "tag") || named && t.words.endsIn("item", "row")
		// A tenant is in the key of every table, and is the parent of none.
		if !named && !part || !part && points == 0 || slices.Equal(t.key, link.columns) {
			continue
		}
		if points++; named {
			points += 2
		}
		if points > most && all(link.columns, func(c *column) bool { return len(c.values) == len(c.cells) }) {
			t.parent, best, most = link.target, link.columns, points
		}
	}
	if t.parentColumns = best; best == nil {
		return
	}
	for _, c := range t.columns {
		counts := c.holds == model.TypeInteger && c.target == nil && !c.HasDefault &&
			c.meaning.without("no", "line", "item", "id").is("", "pos", "position", "seq", "sequence", "sortorder") && !slices.Equal(t.key, []*column{c})
		switch {
		case slices.Contains(best, c):
			c.role = roleParent
		case counts && t.withRole(rolePosition) == nil:
			c.role = rolePosition
		}
	}
}

// A link is some columns that hold the key of a table.
type link struct {
	columns []*column
	target  *table
}

func (t *table) links(system []*table) []link {
	var links []link
	for _, c := range t.columns {
		if c.target != nil {
			links = append(links, link{[]*column{c}, c.target})
		}
	}
	for _, fk := range t.ForeignKeys {
		if target := targetOf(fk, system); target != nil && len(fk.Columns) > 1 {
			links = append(links, link{t.named(fk.Columns), target})
		}
	}
	return links
}

// gatherCollections pairs the child tables of a domain's tables.
func (d *domain) gatherCollections(tables []*table) {
	children := filter(tables, func(t *table) bool { return t.unfit == "" && slices.Contains(d.tables, t.parent) })
	var couples []couple
	for i, a := range children {
		for _, b := range children[i+1:] {
			if v := judgeChildren(a, b); a.system != b.system && v.certainty != unrelated {
				couples = append(couples, couple{a, b, v})
			}
		}
	}
	names := namer{"record_id": true}
	for _, f := range d.fields {
		names[f.name] = true
	}
	for _, items := range unite(couples, children) {
		items.gatherFields()
		f := &field{name: names.name(plural(items.tables[0].ownWords()), "items"), items: items, itemKey: items.itemKey()}
		if f.itemKey == nil && !items.remark.Off {
			items.remark.Off = true
			items.remark.doubt("no field tells the items apart, and without a key one system's list would replace the other's")
		}
		if t := find(items.tables, (*table).isCrowded); t != nil {
			items.remark.Off = true
			items.remark.doubt("%s has hundreds of rows for one parent, and a collection is read and compared whole at each change", t)
		}
		d.fields = append(d.fields, f)
	}
}

// isCrowded reports whether a sampled parent has more children than the parts of one thing usually are.
func (t *table) isCrowded() bool {
	const most = 200
	children := map[string]int{}
	for row := range t.Rows {
		parent := ""
		for _, c := range t.parentColumns {
			parent += c.cells[row] + "\x00"
		}
		if children[parent]++; children[parent] > most {
			return true
		}
	}
	return false
}

// ownWords returns a child table's name without its parent's.
func (t *table) ownWords() words {
	if own := t.words.without(t.parent.words...); len(own) > 0 {
		return own
	}
	return t.words
}

func plural(w words) words {
	if len(w) == 0 {
		return nil
	}
	last := w[len(w)-1]
	switch {
	case strings.HasSuffix(last, "s"):
		last += "e"
	case strings.HasSuffix(last, "ry"):
		last = strings.TrimSuffix(last, "y") + "ie"
	}
	return append(slices.Clone(w[:len(w)-1]), last+"s")
}

func judgeChildren(a, b *table) verdict {
	paired := countPaired(pairColumns(a, b, findOverlap(a, b)))
	size := func(t *table) int {
		return len(filter(t.columns, func(c *column) bool { return isData(c) || c.role == roleReference }))
	}
	lines := func(t *table) bool { return t.words.endsIn("line", "item", "detail", "position", "row") }
	named := compareNames(a.ownWords(), b.ownWords()) >= kindred || lines(a) && lines(b)
	switch cover := share(paired, min(size(a), size(b))); {
	case named && cover >= 0.5:
		return verdict{sure, cover, fmt.Sprintf("%s and %s have like names and columns", a, b)}
	case cover >= 0.5:
		return verdict{weak, cover, fmt.Sprintf("%s and %s have like columns, but different names", a, b)}
	default:
		return verdict{}
	}
}

// itemKey returns a field that every child has and no sibling shares, or nil.
func (d *domain) itemKey() []string {
	candidates := filter(d.fields, func(f *field) bool {
		return len(f.active()) == len(d.tables) && all(f.active(), func(c *column) bool {
			distinct, _ := countDistinct(append(slices.Clone(c.table.parentColumns), c))
			return distinct == len(c.cells)
		})
	})
	// An amount or a date may differ among a few siblings by chance, so only these will do.
	for _, is := range []func(*column) bool{
		func(c *column) bool { return slices.Contains(c.table.key, c) },
		func(c *column) bool { return c.role == roleReference },
		func(c *column) bool {
			return saysIdentifier(c.meaning) || c.meaning.is("kind", "type", "label", "name", "product", "phone", "email", "tag")
		},
	} {
		if f := find(candidates, func(f *field) bool { return slices.ContainsFunc(f.active(), is) }); f != nil {
			return []string{f.name}
		}
	}
	return nil
}
