package fake

import (
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
)

// keyOf returns the key that a row's cells give it, or otherwise if they give it none.
func (t *Table) keyOf(cells Cells, otherwise connector.Key) connector.Key {
	if v := cells.Get(t.KeyColumn); t.KeyColumn != "" && v.Kind() != connector.KindNull {
		return connector.Key(v.Text())
	}
	return otherwise
}

// showKey puts a new row's key into its key column, unless that is where the key came from.
func (t *Table) showKey(cells Cells, key connector.Key) {
	if t.KeyColumn != "" && t.keyOf(cells, "") != key {
		cells[t.KeyColumn] = connector.Text(string(key))
	}
}

// refusal returns why the table will not let a row have this key and these cells, or "".
// The row is nil for a create, and the cells are for a delete.
func (t *Table) refusal(r *row, key connector.Key, after Cells) string {
	if t.KeyColumn != "" && after != nil {
		if t.keyOf(after, "") == "" {
			return fmt.Sprintf("%s must not be empty", t.KeyColumn)
		}
		if (r == nil || r.key != key) && t.find(key) != nil {
			return fmt.Sprintf("%s %s is taken", t.KeyColumn, key)
		}
	}
	for name, column := range t.Columns {
		if v := after.Get(name); column.Unique && v.Text() != "" && slices.ContainsFunc(t.rows, func(other *row) bool { return other != r && other.cells.Get(name).Equal(v) }) {
			return "a unique value is taken"
		}
	}
	if t.Refuse != nil {
		return t.Refuse(key, after)
	}
	return ""
}

// move gives a row a key. To the feed, another key is a delete under the old one.
func (t *Table) move(r *row, key connector.Key) {
	if r.key != key {
		t.changes = append(t.changes, r.key)
		r.key, r.echo = key, nil
		t.reserve(key)
	}
}
