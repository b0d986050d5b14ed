package config

import (
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/suggest"
)

// correlate must be read last, when the columns that a create writes are known.
func (m *mapping) correlate(v value) model.Correlate {
	b := v.block("correlate")
	defer b.rejectUnknown()

	var c model.Correlate
	c.By = choose(b.require("by", "use one of: sync_key, fields, order"), model.ByContent,
		[]option[model.CorrelateBy]{{"sync_key", model.BySyncKey}, {"fields", model.ByFields}, {"order", model.ByOrder}})
	column, columns, cleanup := b.get("column"), b.get("columns"), b.get("cleanup")

	switch c.By {
	case model.ByContent:
		return c
	case model.BySyncKey:
		c.Column = m.column(b.require("column", "name the column that carries the hub's token: `column: hub_ref`"), roleSyncKey)
	case model.ByFields:
		c.Columns = b.require("columns", "name the columns that tell new rows apart: `columns: [email]`").distinct(m.createdColumn)
	case model.ByOrder:
		c.Columns = m.columnList(columns, roleOrder)
	}
	if c.By != model.BySyncKey && column.given() {
		column.fail("`column` is only for `by: sync_key`", "write `columns`, or remove it")
	}
	if c.By == model.BySyncKey && columns.given() {
		columns.fail("`columns` is not for `by: sync_key`", "write `column`, or remove it")
	}

	statement := cleanup.textOr("")
	if blank, isBoolean := parseBoolean(statement); isBoolean {
		c.Blank = blank
	} else {
		c.Statement = statement
	}
	if c.Blank && c.By != model.BySyncKey {
		cleanup.fail("`cleanup: true` blanks a token, and only `by: sync_key` has one", "remove it, or give a statement for the source to run")
	}
	return c
}

// createdColumn reads the name of a column that must get its value from the hub in a new row.
func (m *mapping) createdColumn(v value) (string, bool) {
	var written []string
	for _, e := range m.Entries {
		if e.Direction.Writes() && !e.HasChildRows {
			written = append(written, writtenColumns(e)...)
		}
	}
	for _, c := range m.Where {
		written = append(written, c.Column)
	}
	for _, a := range slices.Concat(m.OnCreate, m.OnWrite) {
		written = append(written, a.Column)
	}

	column, ok := v.text()
	if ok && len(m.Entries) > 0 && !slices.Contains(written, column) {
		v.fail(fmt.Sprintf("a create does not write column %s, so it cannot identify the new row", v.quoted()), suggest.Remedy(column, written))
	}
	return column, ok
}
