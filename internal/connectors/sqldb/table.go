package sqldb

import (
	"context"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/connectors/pglog"
)

// A table is the table or view of one mapping.
type table struct {
	*source
	name tableName
	// spec lists real columns only, without the stand-ins for children.
	spec     connector.TableSpec
	cleanup  cleanup
	children []*child
	// implied names the columns that the settings of a child table add to those of its spec.
	implied []string
	// feed is nil unless the table is followed by replication.
	feed *pglog.Feed
}

var (
	_ connector.ConditionalWriter = (*table)(nil)
	_ connector.Describer         = (*table)(nil)
	_ connector.Checker           = (*table)(nil)
	_ connector.Feed              = stampedTable{}
)

// Describe implements [connector.Describer].
func (t *table) Describe(ctx context.Context) (connector.Schema, error) {
	return withSession(ctx, t.dialect, func(s *session) (connector.Schema, error) {
		schema, err := t.describe(ctx, s, nil)
		if err != nil || len(t.children) == 0 {
			return schema, err
		}
		schema.Children = make(map[string]connector.Schema, len(t.children))
		for _, c := range t.children {
			if schema.Children[c.column], err = c.describe(ctx, s, c.filled()); err != nil {
				return connector.Schema{}, err
			}
		}
		return schema, nil
	})
}

// describe leaves out the children. The columns that filled names count as having a default.
func (t *table) describe(ctx context.Context, s *session, filled []string) (connector.Schema, error) {
	rel, err := t.dialect.inspect(ctx, s, t.name)
	if err != nil {
		return connector.Schema{}, err
	}
	columns := rel.columns
	spelling := map[*column]string{}
	for _, name := range t.mentioned() {
		c := rel.find(name, t.dialect.grammar())
		if c == nil {
			continue
		}
		spelling[c] = name
		if !slices.Contains(columns, c) {
			columns = append(columns, c) // A hidden column is shown to those who ask for it.
		}
	}
	g := t.dialect.grammar()
	key := each(t.spec.Key, func(name string) *column { return rel.find(name, g) })
	schema := connector.Schema{Name: t.name.String(), Columns: make([]connector.Column, len(columns))}
	for i, c := range columns {
		schema.Columns[i] = c.Column
		if name, ok := spelling[c]; ok {
			schema.Columns[i].Name = name
		}
		schema.Columns[i].Unique = rel.uniqueWithin([]*column{c}, g) != nil || slices.Contains(key, c) && rel.uniqueWithin(key, g) != nil
		// A view does not show the defaults of its tables, so it is trusted to fill its key.
		if rel.view && slices.Contains(t.spec.Key, schema.Columns[i].Name) {
			schema.Columns[i].HasDefault = true
		}
		if slices.ContainsFunc(filled, func(name string) bool { return g.sameName(name, c.Name) }) {
			schema.Columns[i].HasDefault = true
		}
	}
	return schema, nil
}

// mentioned returns every column that the mapping names, some perhaps twice.
func (t *table) mentioned() []string {
	names := slices.Concat(t.spec.Key, t.implied, t.spec.Columns)
	if t.spec.ChangedAt != "" {
		names = append(names, t.spec.ChangedAt)
	}
	return names
}

// Get implements [connector.Table].
func (t *table) Get(ctx context.Context, keys []connector.Key) ([]connector.Row, error) {
	return withSession(ctx, t.dialect, func(s *session) ([]connector.Row, error) {
		l, err := t.layout(ctx, s)
		if err != nil {
			return nil, err
		}
		return l.get(ctx, s, keys)
	})
}
