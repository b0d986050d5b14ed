package dry

import (
	"context"
	"slices"

	"github.com/syncline/syncline/connector"
)

// A maker works out the row that a source would hold after a write.
type maker struct {
	columns []column
	key     []keyColumn
	// keys and childKeys count the placeholders that have been given out.
	keys, childKeys int
}

// A column is one of those that the hub reads or writes.
type column struct {
	// blank is what a create leaves in it by giving it no value.
	blank connector.Value
	// notNull says that the source takes no create which leaves it blank.
	notNull bool
	// children is set if it stands for child rows.
	children []column
}

type keyColumn struct {
	connector.Column
	// index is the column's place among a row's values, or -1.
	index int
}

func newMaker(ctx context.Context, table connector.Table, spec connector.TableSpec) (_ *maker, err error) {
	var schema connector.Schema
	if describer, ok := table.(connector.Describer); ok {
		if schema, err = describer.Describe(ctx); err != nil {
			return nil, err
		}
	}
	m := &maker{columns: columnsOf(schema, spec.Columns)}
	for _, child := range spec.Children {
		m.columns[slices.Index(spec.Columns, child.Column)] = column{
			blank: connector.Rows(nil), children: columnsOf(schema.Children[child.Column], child.Columns),
		}
	}
	for _, name := range spec.Key {
		m.key = append(m.key, keyColumn{described(schema, name), slices.Index(spec.Columns, name)})
	}
	return m, nil
}

// columnsOf leaves a column absent if the source would fill it, since nobody knows with what.
func columnsOf(schema connector.Schema, names []string) []column {
	columns := make([]column, len(names))
	for i, name := range names {
		if c := described(schema, name); !c.HasDefault && !c.ReadOnly {
			columns[i] = column{blank: connector.Null(), notNull: c.NotNull}
		}
	}
	return columns
}

func described(schema connector.Schema, name string) connector.Column {
	if i := slices.IndexFunc(schema.Columns, func(c connector.Column) bool { return c.Name == name }); i >= 0 {
		return schema.Columns[i]
	}
	return connector.Column{Name: name}
}

// create returns a new row. What the values lack of its key is made up, anew at each call.
func (m *maker) create(values []connector.Value) Change {
	var c Change
	c.After.Values, _ = m.set(m.columns, nil, values)
	parts := make([]string, len(m.key))
	for i, k := range m.key {
		if parts[i] = k.in(values); parts[i] != "" {
			continue
		}
		if !c.Placeholder {
			c.Placeholder = true
			m.keys++
		}
		made := placeholder(k.Column, m.keys)
		if parts[i] = made.Text(); k.index >= 0 {
			c.After.Values[k.index] = made
		}
	}
	c.After.Key = connector.JoinKey(parts...)
	return c
}

// update returns a row with some values set, or false if they name a child that it does not have.
func (m *maker) update(row connector.Row, values []connector.Value) (_ connector.Row, ok bool) {
	after := connector.Row{Key: m.keyAfter(row, values)}
	if row.Version != 0 {
		after.Version = row.Version + 1
	}
	after.Values, ok = m.set(m.columns, row.Values, values)
	return after, ok
}

// keyAfter returns the key that an update gives a row.
func (m *maker) keyAfter(row connector.Row, values []connector.Value) connector.Key {
	parts, ok := row.Key.Split(len(m.key))
	if !ok {
		return row.Key
	}
	moves := false
	for i, k := range m.key {
		// A source may spell a value otherwise in a key than in its column.
		if part := k.in(values); part != "" && part != k.in(row.Values) {
			parts[i], moves = part, true
		}
	}
	if !moves {
		return row.Key
	}
	return connector.JoinKey(parts...)
}

func (k keyColumn) in(values []connector.Value) string {
	if k.index < 0 || values == nil {
		return ""
	}
	return values[k.index].Text()
}

// set returns what a row or a child holds after a write. Held is nil for a new one.
func (m *maker) set(columns []column, held, values []connector.Value) (after []connector.Value, ok bool) {
	after = make([]connector.Value, len(columns))
	for i, c := range columns {
		if after[i] = c.blank; held != nil {
			after[i] = held[i]
		}
		switch {
		case values[i].IsAbsent():
		case c.children == nil:
			after[i] = values[i]
		default:
			if after[i], ok = m.setChildren(c.children, after[i].Rows(), values[i].Rows(), held == nil); !ok {
				return nil, false
			}
		}
	}
	return after, true
}

// setChildren keeps the children in the order in which they are stated, as a source may.
func (m *maker) setChildren(columns []column, held, stated []connector.Row, allNew bool) (connector.Value, bool) {
	byKey := make(map[connector.Key][]connector.Value, len(held))
	for _, child := range held {
		byKey[child.Key] = child.Values
	}
	children := make([]connector.Row, len(stated))
	for i, child := range stated {
		values, known := byKey[child.Key]
		if allNew || child.Key == "" {
			values, child.Key = nil, m.childKey(byKey)
		} else if !known {
			return connector.Value{}, false
		}
		children[i].Key = child.Key
		children[i].Values, _ = m.set(columns, values, child.Values)
	}
	return connector.Rows(children), true
}

func (m *maker) childKey(siblings map[connector.Key][]connector.Value) connector.Key {
	for {
		m.childKeys++
		key := connector.Key(placeholder(connector.Column{}, m.childKeys).Text())
		if _, taken := siblings[key]; !taken {
			return key
		}
	}
}
