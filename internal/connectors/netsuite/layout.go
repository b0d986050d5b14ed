package netsuite

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/suggest"
)

// A layout says where in a record, or in a line of a sublist, each mapped column is.
type layout struct {
	schema connector.Schema
	// fields has one element for each column. That of a stand-in for children is empty, and lines has its sublist.
	fields []field
	lines  map[int]*lines
	// missing tells of a mapped column that there is no field for.
	missing error
}

// readLayout asks the metadata catalog.
func (t *table) readLayout(ctx context.Context) (*layout, error) {
	d, err := t.definition(ctx, t.Object)
	if err != nil {
		return nil, err
	}
	fields, err := t.fields(ctx, d, nil, t.spec.Columns)
	if err != nil {
		return nil, err
	}
	if i := indexOf(fields, idField); i >= 0 {
		fields[i].Type, fields[i].ReadOnly = connector.TypeText, true
	}
	if i := indexOf(fields, externalIDField); i >= 0 {
		fields[i].prefix, fields[i].Unique = t.tokenPrefix(), true
	}
	if slices.Contains(t.spec.Columns, visibleColumn) {
		fields = append(fields, visibleField())
	}
	children := map[int]*lines{}
	for i, child := range t.spec.Children {
		if children[slices.Index(t.spec.Columns, child.Column)], err = t.readLines(ctx, d, t.sublists[i], child); err != nil {
			return nil, err
		}
	}
	return newLayout(t.Object, fields, t.spec.Columns, children, t.spec.Key[0], t.spec.ChangedAt), nil
}

func (t *table) readLines(ctx context.Context, record *definition, name string, spec connector.ChildSpec) (*lines, error) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(record.Properties)), func(n string) bool { return record.Properties[n].shape() != sublist })
	i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	if i < 0 {
		return nil, &connector.Problem{Setting: "fields", What: fmt.Sprintf("record type %s has no sublist %q", t.Object, name), Remedy: suggest.Remedy(name, names)}
	}
	collection, err := t.resolve(ctx, record.Properties[names[i]])
	if err != nil {
		return nil, err
	}
	items := collection.Properties["items"]
	if items == nil || items.Items == nil {
		return nil, fmt.Errorf("the schema of %s does not describe the lines of %s", t.Object, name)
	}
	line, err := t.resolve(ctx, items.Items)
	if err != nil {
		return nil, err
	}
	fields, err := t.fields(ctx, line, nil, spec.Columns)
	if err != nil {
		return nil, err
	}
	l := &lines{name: names[i], limit: spec.Limit, definition: line}
	for _, key := range []string{"internalId", idField, "line"} {
		if at := indexOf(fields, key); at >= 0 {
			l.keys, fields[at].ReadOnly = append(l.keys, fields[at].Name), true
		}
	}
	l.layout = newLayout(t.Object+"."+l.name, fields, spec.Columns, nil)
	return l, nil
}

// newLayout finds the field of each column. The schema spells those, and any others that are named, as the config does.
func newLayout(name string, fields []field, columns []string, children map[int]*lines, named ...string) *layout {
	l := &layout{
		schema: connector.Schema{Name: name, Children: map[string]connector.Schema{}, Choices: map[string][]string{}},
		fields: make([]field, len(columns)), lines: children,
	}
	for i, column := range columns {
		if at := indexOf(fields, column); children[i] != nil {
			l.schema.Children[column], l.missing = children[i].schema, cmp.Or(l.missing, children[i].missing)
		} else if at >= 0 {
			l.fields[i] = fields[at]
		} else if l.missing == nil {
			l.missing = &connector.Problem{What: fmt.Sprintf("%s has no column %q", name, column), Remedy: "run `syncline check` for the nearest name"}
		}
	}
	named = slices.Compact(slices.Sorted(slices.Values(slices.Concat(columns, named))))
	for _, f := range fields {
		spellings := slices.DeleteFunc(slices.Clone(named), func(n string) bool { return !strings.EqualFold(n, f.Name) })
		if len(spellings) == 0 {
			spellings = []string{f.Name}
		}
		for _, f.Name = range spellings {
			if l.schema.Columns = append(l.schema.Columns, f.Column); f.choices != nil {
				l.schema.Choices[f.Name] = f.choices
			}
		}
	}
	return l
}

// indexOf ignores case, in which NetSuite's documentation, its records and SuiteQL all differ.
func indexOf(fields []field, name string) int {
	return slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.Name, name) })
}
