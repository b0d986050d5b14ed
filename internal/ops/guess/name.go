package guess

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// joinNames adds a column that stands for the first and last name, to pair with another table's whole name.
func (t *table) joinNames() {
	means := func(name string) *column {
		return find(t.columns, func(c *column) bool { return c.role == roleData && c.meaning.is(name) })
	}
	first, last := means("firstname"), means("lastname")
	if first == nil || last == nil || means("name") != nil || first.ReadOnly || last.ReadOnly {
		return
	}
	values := make([]connector.Value, len(t.Rows))
	for r := range values {
		values[r] = connector.Text(strings.TrimSpace(first.byRow[r].Text() + " " + last.byRow[r].Text()))
	}
	joined := newColumn(t, connector.Column{Name: first.Name + " + " + last.Name, Type: connector.TypeText}, words{"name"}, values)
	joined.parts, joined.holds = []*column{first, last}, model.TypeText
	t.columns = append(t.columns, joined)
}

// isJoined reports whether the column stands for a first and a last name.
func (c *column) isJoined() bool { return len(c.parts) == 2 }

// isHalf reports whether the column stands for the first or the last name in a whole one.
func (c *column) isHalf() bool { return len(c.parts) == 1 }

// names returns the columns of a pair between a whole name and a joined one. Both are nil for any other pair.
func (p pair) names() (whole, joined *column) {
	switch {
	case p.a.isJoined():
		return p.b, p.a
	case p.b.isJoined():
		return p.a, p.b
	default:
		return nil, nil
	}
}

// joinKeepingParts joins the pairs of a domain in which several tables keep the parts of a name. To pass it
// between those whole would lose where it parts, so the parts are the fields, and a whole name is split.
func joinKeepingParts(pairs []pair) {
	isOfNames := func(p pair) bool { return p.a.isJoined() || p.b.isJoined() }
	splits := filter(pairs, func(p pair) bool { return isOfNames(p) && p.certainty > weak })
	var postponed []pair
	for _, p := range filter(pairs, func(p pair) bool { return !isOfNames(p) }) {
		if slices.ContainsFunc(splits, func(s pair) bool { whole, _ := s.names(); return whole == p.a || whole == p.b }) {
			postponed = append(postponed, p)
		} else {
			p.join(pairs)
		}
	}
	for _, p := range splits {
		p.split()
	}
	for _, p := range postponed {
		p.join(pairs)
	}
}

// split adds the halves of a whole name to the fields of another table's parts, if those can take them.
func (p pair) split() {
	whole, joined := p.names()
	t := whole.table
	if !all(joined.parts, func(part *column) bool {
		return part.inForce() && part.field.valueType() == model.TypeText && all(part.field.columns, func(c *column) bool { return c.table != t })
	}) {
		return
	}
	var halves [2][]connector.Value
	for _, v := range whole.byRow {
		first, last, _ := strings.Cut(strings.TrimSpace(v.Text()), " ")
		halves[0], halves[1] = append(halves[0], connector.Text(first)), append(halves[1], connector.Text(last))
	}
	for i, part := range joined.parts {
		half := newColumn(t, connector.Column{Name: whole.Name, Type: connector.TypeText, ReadOnly: whole.ReadOnly}, part.meaning, halves[i])
		half.parts, half.holds, half.field, half.verdict = []*column{whole}, model.TypeText, part.field, verdict{certainty: p.certainty}
		if i == 0 {
			half.verdict = p.verdict
		}
		t.columns, part.field.columns = append(t.columns, half), append(part.field.columns, half)
		slices.SortStableFunc(part.field.columns, bySystem)
	}
}

// halves returns the names of the fields that share the whole name of which c is a half.
func (c *column) halves() []string {
	var names []string
	for _, half := range filter(c.table.columns, func(o *column) bool { return slices.Equal(o.parts, c.parts) }) {
		names = append(names, half.field.name)
	}
	return names
}
