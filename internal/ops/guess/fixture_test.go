package guess_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/ops/guess"
)

// table reads "name: column type flags, …". The flags are key, unique, default, notnull, computed,
// a length, and >TABLE for a foreign key. The default type is text. Each row has | between its cells.
func table(definition string, rows ...string) guess.Table {
	name, columns, _ := strings.Cut(definition, ": ")
	name, view := strings.CutPrefix(name, "view ")
	t := guess.Table{Outline: connector.Outline{Name: name, View: view, Nests: true}}
	for column := range strings.SplitSeq(columns, ", ") {
		words := strings.Fields(column)
		c := connector.Column{Name: words[0], Type: connector.TypeText}
		for _, word := range words[1:] {
			switch n, err := strconv.Atoi(word); {
			case word == "serial":
				t.Key, c.Type, c.HasDefault, c.NotNull = []string{c.Name}, connector.TypeInteger, true, true
			case word == "key":
				t.Key, c.NotNull = append(t.Key, c.Name), true
			case word == "unique":
				t.Unique = append(t.Unique, []string{c.Name})
			case word == "default":
				c.HasDefault = true
			case word == "notnull":
				c.NotNull = true
			case word == "computed":
				c.ReadOnly = true
			case word[0] == '>':
				t.ForeignKeys = append(t.ForeignKeys, connector.ForeignKey{Columns: []string{c.Name}, Table: word[1:]})
			case err == nil:
				c.MaxLength = n
			default:
				c.Type = connector.Type(word)
			}
		}
		t.Columns = append(t.Columns, c)
	}
	for _, row := range rows {
		var values []connector.Value
		for i, cell := range strings.Split(row, "|") {
			switch typ := t.Columns[i].Type; {
			case cell == "":
				values = append(values, connector.Null())
			case typ == connector.TypeInteger || typ == connector.TypeDecimal:
				values = append(values, connector.Number(cell))
			default:
				values = append(values, connector.Text(cell))
			}
		}
		t.Rows = append(t.Rows, values)
	}
	return t
}

var choice = regexp.MustCompile(`\{[^}]*\}`)

// rows makes a row for each number from first to last. # stands for the number, and {a,b} for each in turn.
func rows(first, last int, pattern string) []string {
	var made []string
	for n := first; n <= last; n++ {
		made = append(made, choice.ReplaceAllStringFunc(strings.ReplaceAll(pattern, "#", strconv.Itoa(n)), func(s string) string {
			options := strings.Split(strings.Trim(s, "{}"), ",")
			return options[n%len(options)]
		}))
	}
	return made
}

type system = []guess.Table

func named(systems ...system) []guess.System {
	made := make([]guess.System, len(systems))
	for i, tables := range systems {
		made[i] = guess.System{Name: string(rune('a' + i)), Tables: tables}
	}
	return made
}

func propose(tb testing.TB, systems []guess.System) guess.Proposal {
	tb.Helper()
	p, err := guess.Propose(tb.Context(), systems)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// mark puts ? after what is unsure, and brackets around what is commented out.
func mark(s string, r guess.Remark) string {
	switch {
	case r.Off:
		return "(" + s + ")"
	case len(r.Doubts) > 0:
		return s + "?"
	default:
		return s
	}
}

// sketch has a line for each domain with its tables, for each field with its columns, and for each rule.
func sketch(p guess.Proposal) []string {
	var lines []string
	for _, d := range p.Domains {
		var mappings []guess.Mapping
		line := mark(d.Name, d.Remark) + ":"
		for _, s := range p.Sources {
			if i := slices.IndexFunc(s.Mappings, func(m guess.Mapping) bool { return m.Domain == d.Name }); i >= 0 {
				mappings, line = append(mappings, s.Mappings[i]), line+" "+mark(s.Mappings[i].Table, s.Mappings[i].Remark)
			}
		}
		lines = append(append(lines, line), sketchFields("", d.Fields, mappings)...)
		for _, r := range d.Match {
			lines = append(lines, "match "+mark(strings.Join(r.Exact, "+"), r.Remark))
		}
	}
	return lines
}

func sketchFields(prefix string, fields []guess.Field, mappings []guess.Mapping) []string {
	var lines []string
	for _, f := range fields {
		line := strings.TrimSpace(fmt.Sprintf("%s%s %s %s%s", prefix, f.Name, f.Type, f.To, strings.Join(f.Key, "+"))) + ":"
		var children []guess.Mapping
		for _, m := range mappings {
			if i := slices.IndexFunc(m.Entries, func(e guess.Entry) bool { return e.Field == f.Name }); i >= 0 {
				e := m.Entries[i]
				if e.Child != nil {
					children, e.Column = append(children, *e.Child), e.Child.Table
				}
				line += " " + mark(e.Column+strings.Join(e.Parts, "+"), e.Remark)
			}
		}
		lines = append(append(lines, line), sketchFields(f.Name+".", f.Fields, children)...)
	}
	return lines
}
