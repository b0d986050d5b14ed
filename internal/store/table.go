package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Table is a table of a store, alike in every back end.
type Table struct {
	Name string
	// Ints, Blobs and Texts name the columns of a Batch of its rows.
	Ints, Blobs, Texts []string
	// Key names the columns of its primary key.
	Key []string
}

func (t Table) columns() []string { return slices.Concat(t.Ints, t.Blobs, t.Texts) }

// tables asks the database, so that no migration can add what a copy leaves out.
func (s *Store) tables(ctx context.Context, r Reader) ([]Table, error) {
	var tables []Table
	err := r.query(ctx, s.backend.ListColumns(), nil, func(scan Scan) error {
		var table, column, kind string
		var place int64
		if err := scan(&table, &column, &kind, &place); err != nil || table == MigrationsTable {
			return err
		}
		if len(tables) == 0 || tables[len(tables)-1].Name != table {
			tables = append(tables, Table{Name: table})
		}
		return tables[len(tables)-1].add(column, kind, int(place))
	})
	if i := slices.IndexFunc(tables, func(t Table) bool { return len(t.Key) == 0 }); err == nil && i >= 0 {
		err = fmt.Errorf("the store has a table %q that is not the hub's\n  move it elsewhere", tables[i].Name)
	}
	return tables, err
}

func (t *Table) add(column, kind string, placeInKey int) error {
	switch kind {
	case "integer", "bigint":
		t.Ints = append(t.Ints, column)
	case "blob", "bytea":
		t.Blobs = append(t.Blobs, column)
	case "text":
		t.Texts = append(t.Texts, column)
	default:
		return fmt.Errorf("the store's table %q has a column %q that is not the hub's\n  move it elsewhere", t.Name, column)
	}
	if placeInKey > 0 {
		t.Key = append(t.Key, make([]string, max(0, placeInKey-len(t.Key)))...)
		t.Key[placeInKey-1] = column
	}
	return nil
}

// quoted lists names for SQL.
func quoted(names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return strings.Join(list, ", ")
}
