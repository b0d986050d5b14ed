package guess

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// chooseRules looks for fields that every table has, and that tell its rows apart.
func (d *domain) chooseRules() {
	if f := d.identifier(); f != nil {
		rule := Rule{Exact: []string{f.name}, Remark: Remark{Why: "tells the sampled rows apart"}}
		if all(d.tables, (*table).isEmpty) {
			rule.Why = ""
		}
		if f.valueType() != model.TypeEmail && !f.meaning.is("email") && !f.sharesValues() && d.populated() > 1 {
			rule.doubt("no sampled value of %s is in two systems, so each may number its own", f.name)
		}
		if d.distinctness([]*field{f}) < 1 {
			rule.Why = ""
			rule.doubt("some sampled rows of one table share their %s, so a row elsewhere may be linked to the wrong one", f.name)
		}
		if !isFilled(f, 1) {
			rule.doubt("some rows have no %s, and each of those is taken for a record of its own", f.name)
		}
		d.rules = []Rule{rule}
	}
	if len(d.rules) > 0 && len(d.rules[0].Doubts) == 0 {
		return
	}
	if fields := d.description(); fields != nil {
		// After a rule that covers most rows, a second would also join those whose identifiers differ.
		rule := Rule{Exact: fieldNames(fields), Remark: Remark{Off: len(d.rules) > 0}}
		rule.doubt("this tells the sampled rows apart, but two records may share their %s", strings.Join(rule.Exact, " and "))
		d.rules = append(d.rules, rule)
	}
	if len(d.rules) == 0 {
		d.remark.doubt("no shared field tells the rows apart, so there is no match rule, and a row that is in two systems makes two records")
	}
}

// populated counts the tables that have rows.
func (d *domain) populated() int {
	return len(filter(d.tables, func(t *table) bool { return !t.isEmpty() }))
}

// shared returns the fields that a rule can use: each table that has rows has them, in at least half of those.
func (d *domain) shared() []*field {
	return filter(d.fields, func(f *field) bool {
		// A reference is equal in two systems only once its targets have been matched.
		settled := f.target() == nil || len(f.target().rules) > 0 && f.target() != d
		return settled && f.items == nil && !f.isOff() && isFilled(f, 0.5) && all(d.tables, func(t *table) bool { return t.isEmpty() || f.in(t) != nil })
	})
}

// in returns the column that is in force for the field in a table, or nil.
func (f *field) in(t *table) *column {
	return find(f.active(), func(c *column) bool { return c.table == t })
}

func isFilled(f *field, least float64) bool {
	return all(f.active(), func(c *column) bool { return c.table.isEmpty() || share(len(c.values), len(c.cells)) >= least })
}

func (f *field) sharesValues() bool {
	columns := f.active()
	return slices.ContainsFunc(columns, func(a *column) bool {
		return slices.ContainsFunc(columns, func(b *column) bool { return a != b && a.sharedWith(b) > 0 })
	})
}

// identifier returns the best field that names a record by itself, or nil.
func (d *domain) identifier() *field {
	var best *field
	most := 0
	for _, f := range d.shared() {
		points := 0
		for _, c := range f.active() {
			switch {
			case c.role == roleReference && !c.isUnique():
			case c.suggests(model.TypeEmail) && c.isOwn():
				points = max(points, 3)
			case saysIdentifier(c.meaning), c.isUnique():
				points = max(points, 2)
			}
		}
		if points == 0 || d.distinctness([]*field{f}) < nearUnique {
			continue
		}
		if f.sharesValues() {
			points += 4
		}
		if isFilled(f, 1) {
			points += 2
		}
		if points > most {
			best, most = f, points
		}
	}
	return best
}

// isOwn reports whether an e-mail address is that of the record, and not of an order's buyer or a person's manager.
func (c *column) isOwn() bool {
	return (len(c.meaning) == 1 || c.isOnlyOf(model.TypeEmail) && !saysWhose(c.meaning)) &&
		!words{c.table.subject()}.has("order", "invoice", "product")
}

// naming returns the fields by which people know a record.
func (d *domain) naming() []*field {
	active := filter(d.fields, func(f *field) bool { return f.items == nil && !f.isOff() && f.valueType() != model.TypeRef })
	for _, names := range [][]string{{"firstname", "lastname"}, {"name"}, {"company"}, {"title"}, {"lastname"}} {
		if found := meaningAny(active, names...); len(found) == len(names) {
			return found
		}
	}
	return nil
}

// meaningAny returns the first field of each of some meanings, in their order.
func meaningAny(fields []*field, meanings ...string) []*field {
	var found []*field
	for _, m := range meanings {
		if f := find(fields, func(f *field) bool { return f.meaning.is(m) }); f != nil {
			found = append(found, f)
		}
	}
	return found
}

// description returns fields that together tell the rows apart, or nil.
func (d *domain) description() []*field {
	const nearlyAll = 0.98
	shared := filter(d.shared(), func(f *field) bool { return isFilled(f, nearUnique) })
	fields := d.naming()
	if !all(fields, func(f *field) bool { return slices.Contains(shared, f) }) {
		fields = nil
	}
	// What seldom changes comes first.
	more := slices.Concat(
		meaningAny(shared, "birthdate", "postalcode", "phone", "street", "city"),
		filter(shared, func(f *field) bool { return f.valueType() == model.TypeRef }),
		filter(shared, func(f *field) bool { return isTemporal(f.valueType()) && !f.meaning.is("birthdate") }),
	)
	// Namesakes are too rare to show in a sample, so a name gets a second field wherever there is one.
	named := len(fields)
	for _, f := range more {
		if len(fields) >= max(named+1, 2) && (len(fields) == named+2 || d.distinctness(fields) >= nearlyAll) {
			break
		}
		if !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	if named == 0 && len(fields) < 2 || d.distinctness(fields) < nearlyAll {
		return nil
	}
	return fields
}

// distinctness returns the share of rows that differ in some fields, in the table where it is least.
func (d *domain) distinctness(fields []*field) float64 {
	least := 1.0
	for _, t := range d.tables {
		var columns []*column
		for _, f := range fields {
			if c := f.in(t); c != nil {
				columns = append(columns, c)
			}
		}
		if distinct, filled := countDistinct(columns); filled > 0 {
			least = min(least, share(distinct, filled))
		}
	}
	return least
}

// countDistinct counts the rows that have a value in all of some columns, and how many of those differ.
func countDistinct(columns []*column) (distinct, filled int) {
	if len(columns) == 0 {
		return 0, 0
	}
	seen := map[string]bool{}
	cells := make([]string, len(columns))
	for row := range columns[0].cells {
		for i, c := range columns {
			cells[i] = c.cells[row]
		}
		if !slices.Contains(cells, "") {
			seen[strings.Join(cells, "\x00")] = true
			filled++
		}
	}
	return len(seen), filled
}

func fieldNames(fields []*field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}
