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
	if c.Statement != "" && slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return e.Correlate.Blank }) {
		cleanup.fail("a statement takes the place of all other cleanup", "let it blank the tokens of the items too, and remove their `cleanup`")
	}
	if c.Blank && c.By != model.BySyncKey {
		cleanup.fail("`cleanup: true` blanks a token, and only `by: sync_key` has one", "remove it, or give a statement for the source to run")
	}
	return c
}

// correlateItems is correlate for the items of a collection in a domain.
func (m *mapping) correlateItems(v value, d *model.Domain) model.Correlate {
	if v.given() && d.IssuedBy != m.Source.Name {
		v.fail("items are only correlated in the back end that issues their record's key",
			fmt.Sprintf("remove it, or give domain %s `issued_by: %s`", d.Name, m.Source.Name))
		return model.Correlate{}
	}
	m.Correlate = m.correlate(v)
	switch m.checkColumns(); {
	case m.Correlate.Statement != "":
		v.child("cleanup").fail("items take no statement for `cleanup`", "write `cleanup: true` to blank their tokens, or let the mapping's own statement see to them")
	case m.Correlate.By == model.ByOrder && len(m.Correlate.Columns) > 0:
		v.child("columns").fail("items are stored in the order in which they are sent", "remove `columns`")
	}
	return m.Correlate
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
