package fake

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/syncline/syncline/connector"
)

// pageSize is small, so that even a few rows take several pages.
const pageSize = 3

// Open returns the table as a connector shows it to the hub, with the abilities that its quirks leave it.
func (t *Table) Open(spec connector.TableSpec) connector.Table {
	v := &view{t, spec}
	t.childColumns = map[string][]string{}
	for _, child := range spec.Children {
		t.childColumns[CellOf(child.Column)] = child.Columns
	}
	switch {
	case t.Blind && t.Feed:
		return struct {
			*view
			writer
			feed
		}{v, writer{v}, feed{v}}
	case t.Blind:
		return struct {
			*view
			writer
		}{v, writer{v}}
	case t.Feed:
		return struct {
			*view
			conditionalWriter
			feed
		}{v, conditionalWriter{v}, feed{v}}
	default:
		return struct {
			*view
			conditionalWriter
		}{v, conditionalWriter{v}}
	}
}

// A view is a table with the columns of one mapping.
type view struct {
	table *Table
	spec  connector.TableSpec
}

func (v *view) pass(ctx context.Context, p Point) error {
	if err := ctx.Err(); err != nil || v.table.Gate == nil {
		return err
	}
	return v.table.Gate(p)
}

// read makes a read that may fail before it is made, or be late or lost after.
func read[T any](ctx context.Context, v *view, do func() T) (result T, err error) {
	if err := v.pass(ctx, BeforeRead); err != nil {
		return result, err
	}
	return do(), v.pass(ctx, AfterRead)
}

func (v *view) row(r *row) connector.Row {
	out := connector.Row{Key: r.key, Values: make([]connector.Value, len(v.spec.Columns))}
	for i, column := range v.spec.Columns {
		// A cell that was set to absent stands for a column that the source does not show.
		if value, set := r.cells[CellOf(column)]; set {
			out.Values[i] = value
		} else if v.isChildren(column) {
			out.Values[i] = connector.Rows(nil)
		} else {
			out.Values[i] = connector.Null()
		}
	}
	if v.table.Versions {
		out.Version = r.version
	}
	return out
}

func (v *view) rowsWhere(keep func(connector.Key) bool) []connector.Row {
	var rows []connector.Row
	for _, r := range v.table.rows {
		if keep(r.key) {
			rows = append(rows, v.row(r))
		}
	}
	return rows
}

// Scan reads a snapshot, so its last page is as old as its first.
func (v *view) Scan(ctx context.Context) iter.Seq2[[]connector.Row, error] {
	return func(yield func([]connector.Row, error) bool) {
		rows, err := read(ctx, v, func() []connector.Row {
			return v.rowsWhere(func(k connector.Key) bool { return v.table.Skips == nil || !v.table.Skips(k) })
		})
		for ; err == nil && len(rows) > 0; err = v.pass(ctx, AfterRead) {
			n := min(pageSize, len(rows))
			if !yield(rows[:n], nil) {
				return
			}
			rows = rows[n:]
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (v *view) Get(ctx context.Context, keys []connector.Key) ([]connector.Row, error) {
	return read(ctx, v, func() []connector.Row {
		return v.rowsWhere(func(k connector.Key) bool { return slices.Contains(keys, k) })
	})
}

func (v *view) Describe(ctx context.Context) (connector.Schema, error) {
	schema := connector.Schema{Name: v.table.Name, Children: v.describeChildren()}
	for _, name := range slices.Concat(v.spec.Key, v.spec.Columns) {
		if column, ok := v.table.describe(name); ok && !v.isChildren(name) {
			schema.Columns = append(schema.Columns, column)
		}
	}
	return schema, v.pass(ctx, BeforeRead)
}

func (t *Table) describe(name string) (connector.Column, bool) {
	column := t.Columns[name]
	column.Name, column.HasDefault = name, !t.Defaults[name].IsAbsent()
	return column, !slices.Contains(t.Dropped, name)
}

type feed struct{ v *view }

func (f feed) Position(ctx context.Context) (connector.Cursor, error) {
	return read(ctx, f.v, func() connector.Cursor { return cursor(len(f.v.table.changes)) })
}

func (f feed) Changes(ctx context.Context, after connector.Cursor) (connector.Page, error) {
	t := f.v.table
	from, err := strconv.Atoi(string(after))
	if err != nil || from < t.sealed || from > len(t.changes) {
		return connector.Page{}, connector.ErrCursorLost
	}
	return read(ctx, f.v, func() connector.Page {
		to := min(from+pageSize, len(t.changes))
		if t.Replay != nil {
			from = max(from-t.Replay(), 0)
		}
		keys := slices.Compact(slices.Sorted(slices.Values(t.changes[from:to])))
		page := connector.Page{Next: cursor(to), CaughtUp: to == len(t.changes)}
		for _, key := range keys {
			switch rows := f.v.rowsWhere(func(k connector.Key) bool { return k == key }); {
			case key == "":
			case len(rows) > 1:
				page.Touched = append(page.Touched, key)
			case len(rows) == 1 && t.OldEcho != nil && t.find(key).echo != nil && t.OldEcho():
				page.Rows = append(page.Rows, f.v.row(t.find(key).echo))
				t.changes = append(t.changes, key)
			case len(rows) == 1:
				page.Rows = append(page.Rows, rows[0])
			case t.FeedDeletes || t.mergedInto[key] != "":
				page.Gone = append(page.Gone, connector.Gone{Key: key, MergedInto: t.mergedInto[key]})
			}
		}
		return page
	})
}

func (f feed) Confirm(_ context.Context, upTo connector.Cursor) error {
	if f.v.table.OnConfirm != nil {
		f.v.table.OnConfirm(upTo)
	}
	return nil
}

func cursor(place int) connector.Cursor { return connector.Cursor(strconv.Itoa(place)) }
