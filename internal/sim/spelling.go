package sim

import (
	"maps"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/sim/fake"
)

// drawCodes adds the tier, whose values are a letter and a digit. A source knows it in full, by its
// letter or by its digit. So few values also make users often type one that has been there before.
func (r *run) drawCodes() {
	f := &model.Field{Name: tier, Type: model.TypeEnum, Values: strings.Fields("a1 a2 a3 b1 b2 b3 c1 c2 c3 d1 d2 d3")}
	r.domain().Fields, r.columns, r.checked = append(r.domain().Fields, f), append(r.columns, tier), append(r.checked, tier)
	for i, s := range r.systems {
		// The first two sources differ, so that each such run has a table that loses something.
		part := pick(r.dice, [][2]int{{0, 2}, {0, 1}, {1, 2}})
		if i == 1 && len(r.systems[0].codes["a1"]) == len("A1") {
			part = [2]int{0, 1}
		} else if i == 1 {
			part = [2]int{0, 2}
		}
		e := &model.Entry{Field: f, Column: tier, Direction: s.mapping.Direction}
		s.tiers, s.codes = f.Values, map[string]string{}
		for _, v := range f.Values {
			s.codes[v] = strings.ToUpper(v[part[0]:part[1]])
			e.Codes = append(e.Codes, model.Code{Value: model.Text(v), Spellings: []connector.Value{connector.Text(s.codes[v])}})
		}
		s.mapping.Entries = append(s.mapping.Entries, e)
		r.tracef("%s spells a2 as %s", s.Name, s.codes["a2"])
	}
}

// spell returns how a system writes a golden value.
func (s *system) spell(column, golden string) string {
	if column == tier {
		return s.codes[golden]
	}
	return golden
}

// form returns what a system holds once it has been sent a golden value.
func (s *system) form(column, golden string) string {
	if _, part, ok := strings.Cut(column, "."); ok {
		column = lines + "." + part
	}
	return s.Stored(column, connector.Text(s.spell(column, golden))).Text()
}

// meaning returns the golden value that a user gives by typing some text. A shared code is the first of its values.
func (s *system) meaning(column, text string) string {
	if i := slices.IndexFunc(s.tiers, func(v string) bool { return s.codes[v] == text }); column == tier && i >= 0 {
		return s.tiers[i]
	}
	return text
}

// drawJoins has some systems keep the name and the note in one column, with a bar between them.
func (r *run) drawJoins() {
	for _, s := range some(r.dice, r.systems) {
		for _, e := range s.mapping.Entries {
			if part := map[string]string{name: "before", note: "after"}[e.Column]; part != "" {
				e.Column, e.From = "", compile(part+"("+joined+", '|')", model.Scope{Columns: true, Result: model.TypeText})
				if !s.deaf() {
					e.To = []model.Assignment{{Column: joined, Value: compile("name + '|' + note", model.Scope{Domain: r.domain()})}}
				}
			}
		}
		s.joins, s.Columns, s.Defaults, s.Alter[name] = true, nil, nil, nil
		if r.dice.percent(30) {
			s.Alter[joined], s.Alter[name], s.Alter[note] = fake.Upper, fake.Upper, fake.Upper
		}
		r.tracef("%s joins name and note, and folds them: %t", s.Name, s.Alter[joined] != nil)
	}
}

// apart returns some cells as users see them, with each part of a joined column in one of its own.
func (s *system) apart(cells fake.Cells) fake.Cells {
	if s.flatten != nil {
		return s.flatten(cells)
	}
	whole, ok := cells[joined]
	if !ok {
		return cells
	}
	cells = maps.Clone(cells)
	cells[name], cells[note] = s.part(name, whole), s.part(note, whole)
	return cells
}

// part returns a field's own part of what its column holds.
func (s *system) part(column string, v connector.Value) connector.Value {
	first, second, cut := strings.Cut(v.Text(), "|")
	switch {
	case !cut:
		return v
	case column == name && first != "":
		return connector.Text(first)
	case column == note && second != "":
		return connector.Text(second)
	default:
		return connector.Null()
	}
}

// together returns what a row is given when a user changes some of the cells that they see.
func (s *system) together(key connector.Key, changes fake.Cells) fake.Cells {
	if !s.joins {
		return changes
	}
	cells := fake.Cells{}
	maps.Copy(cells, s.apart(s.Row(key)))
	maps.Copy(cells, changes)
	cells[joined] = connector.Text(cells[name].Text() + "|" + cells[note].Text())
	delete(cells, name)
	delete(cells, note)
	return cells
}
