package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// A childLayout ties a child's settings to the columns that its table has now.
//
// The key of its layout is the whole address of a row: parent, and then own. Its values are the mapped
// columns, followed by all others that it takes to address and place a row.
type childLayout struct {
	*layout
	child       *child
	parent, own []*column
	// position is nil unless the settings name one.
	position *column
}

// cells holds a value for each of a childLayout's values.
type cells []connector.Value

func (c *child) layout(ctx context.Context, s *session) (*childLayout, error) {
	l, err := c.table.layout(ctx, s)
	if err != nil {
		return nil, err
	}
	g := c.dialect.grammar()
	cl := &childLayout{layout: l, child: c}
	if cl.parent, err = l.resolve("parent", c.parent, g); err != nil {
		return nil, err
	}
	if cl.own, err = cl.ownKey(); err != nil {
		return nil, err
	}
	l.key = slices.Concat(cl.parent, cl.own)
	l.values, l.unique = union(l.values, l.key), l.uniqueWithin(l.key, g)
	if c.position == "" {
		return cl, nil
	}
	position, err := l.resolve("position", []string{c.position}, g)
	if err != nil {
		return nil, err
	}
	cl.position, l.values = position[0], union(l.values, position)
	if t := cl.position.Type; t != "" && !isNumeric(t) {
		return nil, &connector.Problem{
			Setting: "position",
			What:    fmt.Sprintf("column %q of table %q is of type %s, which cannot number its rows", c.position, l.name, cl.position.native),
			Remedy:  "name a column that holds whole numbers, or leave position out",
		}
	}
	return cl, nil
}

// ownKey returns the columns that tell a child from its siblings.
func (cl *childLayout) ownKey() ([]*column, error) {
	g := cl.dialect.grammar()
	names := cl.child.key
	if len(names) == 0 {
		names = cl.primaryKey()
	}
	key, err := cl.resolve("key", names, g)
	switch own := slices.DeleteFunc(slices.Clone(key), func(c *column) bool { return slices.Contains(cl.parent, c) }); {
	case err != nil || len(own) > 0:
		return own, err
	case len(key) > 0:
		return key, nil // A parent has one child at most.
	case cl.serial != nil && !slices.Contains(cl.columns, cl.serial):
		return []*column{cl.serial}, nil
	}
	return nil, &connector.Problem{
		Setting: "key",
		What:    fmt.Sprintf("child table %q has no primary key", cl.name),
		Remedy:  "name the columns that tell the children of one parent apart, as in key: line_no, or give the table a primary key",
	}
}

// order returns the columns that sort siblings. The primary key settles what a key of the user's leaves open.
func (cl *childLayout) order() []*column {
	var order []*column
	if cl.position != nil {
		order = append(order, cl.position)
	}
	order = union(order, cl.own)
	if cl.unique == nil {
		order = union(order, each(cl.primaryKey(), func(name string) *column { return cl.find(name, cl.dialect.grammar()) }))
	}
	return order
}

// at returns the place of a column among a child's cells.
func (cl *childLayout) at(c *column) int { return slices.Index(cl.values, c) }

func (cl *childLayout) pick(row cells, columns []*column) []connector.Value {
	return each(columns, func(c *column) connector.Value { return row[cl.at(c)] })
}

// childRow returns what the hub sees of a child.
func (cl *childLayout) childRow(row cells) connector.Row {
	n := len(cl.child.spec.Columns)
	return connector.Row{Key: keyOf(cl.pick(row, cl.own)), Values: row[:n:n]}
}

// joined returns a layout whose lookups yield, under the key of each parent, what list selects from
// its children, which go by the alias c.
//
// The database pairs them, as it does for a foreign key: a child may spell its parent's key in another case or type.
func (cl *childLayout) joined(parent *layout, join, list string) *layout {
	l := *parent
	l.key = aliased("p", parent.key)
	key, held := cl.pairing(l.key)
	l.selectRows = fmt.Sprintf("SELECT %s, %s FROM %s AS p %s %s AS c ON (%s) = (%s)",
		l.readList(l.key), list, l.sql, join, cl.sql, key, held)
	return &l
}

// pairing returns two lists that can be compared: the parent's key, and the columns of c that hold it.
func (cl *childLayout) pairing(key []*column) (parents, children string) {
	left, right := make([]string, len(key)), make([]string, len(key))
	for i, c := range aliased("c", cl.parent) {
		cast := ""
		if k := key[i]; (k.Type == connector.TypeText || c.Type == connector.TypeText) && k.baseType() != c.baseType() {
			cast = cl.dialect.grammar().asText
		}
		left[i], right[i] = key[i].sql+cast, c.sql+cast
	}
	return strings.Join(left, ", "), strings.Join(right, ", ")
}

// baseType is the name of the type without its length.
func (c *column) baseType() string {
	name, _, _ := strings.Cut(c.native, "(")
	return name
}

func aliased(alias string, columns []*column) []*column {
	return each(columns, func(c *column) *column {
		copied := *c
		copied.sql = alias + "." + c.sql
		return &copied
	})
}

// union returns columns, and then those of more that are not among them.
func union(columns, more []*column) []*column {
	for _, c := range more {
		if !slices.Contains(columns, c) {
			columns = append(slices.Clip(columns), c)
		}
	}
	return columns
}
