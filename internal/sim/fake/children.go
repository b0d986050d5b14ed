package fake

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
)

// CellOf returns the name under which a table keeps a column of the hub's. That of child rows is the name of
// their table, and a quirk names one of their columns as in "phones.number".
func CellOf(column string) string {
	name, _, _ := strings.Cut(column, "(")
	return name
}

// storedChildren returns child rows as the table keeps them. One that has a key updates that child.
// The others are new, and get keys that ascend.
func (t *Table) storedChildren(cell string, before, rows []connector.Row) connector.Value {
	stored := make([]connector.Row, len(rows))
	for i, r := range rows {
		j := slices.IndexFunc(before, func(old connector.Row) bool { return old.Key == r.Key })
		if stored[i].Key = r.Key; j < 0 {
			t.lastChild++
			stored[i].Key = connector.Key(strconv.Itoa(t.lastChild))
		}
		for k, v := range r.Values {
			name := cell
			if k < len(t.childColumns[cell]) {
				name += "." + t.childColumns[cell][k]
			}
			switch {
			case !v.IsAbsent():
				v = t.Stored(name, v)
			case j >= 0:
				v = before[j].Values[k]
			default:
				v = t.Defaults.Get(name)
			}
			stored[i].Values = append(stored[i].Values, v)
		}
		if cell == t.KeyedChildren {
			stored[i].Key = connector.Key(stored[i].Values[0].Text())
		}
	}
	slices.SortFunc(stored, func(a, b connector.Row) int {
		return cmp.Or(cmp.Compare(len(a.Key), len(b.Key)), cmp.Compare(a.Key, b.Key))
	})
	return connector.Rows(stored)
}

func (v *view) describeChildren() map[string]connector.Schema {
	children := map[string]connector.Schema{}
	for _, child := range v.spec.Children {
		schema := connector.Schema{Name: CellOf(child.Column)}
		for _, name := range child.Columns {
			if c, ok := v.table.describe(schema.Name + "." + name); ok {
				c.Name = name
				schema.Columns = append(schema.Columns, c)
			}
		}
		children[child.Column] = schema
	}
	return children
}

func (v *view) isChildren(column string) bool {
	return slices.ContainsFunc(v.spec.Children, func(c connector.ChildSpec) bool { return c.Column == column })
}
