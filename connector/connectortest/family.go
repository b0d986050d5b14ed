package connectortest

import (
	"slices"
	"testing"

	"github.com/syncline/syncline/connector"
)

// childLimit is the Limit that the kit sets.
const childLimit = 5

// A ChildHarness is an empty table whose rows can have child rows.
type ChildHarness struct {
	// The Table leaves the children out: the kit adds them. Refused is also refused in a child's first column.
	Harness
	// Child has two text columns, like the table. The source makes the children's keys, and keeps
	// children in the order in which they were added. The kit sets Column, Limit and Unordered.
	Child connector.ChildSpec
	// ChildUser returns a user who works on the children of one row, and leaves that row untouched.
	ChildUser func(parent connector.Key) User
}

// RunChildren is [Run] for a connector that takes a [connector.ChildSpec].
func RunChildren(t *testing.T, setUp func(t *testing.T) ChildHarness) {
	t.Helper()
	for _, c := range childChecks() {
		t.Run(c.name, func(t *testing.T) { c.run(newFamilyTrial(t, setUp(t))) })
	}
}

// A familyTrial is a trial whose table has the children as its last column.
type familyTrial struct {
	*trial
	child     connector.ChildSpec
	childUser func(connector.Key) User
}

func newFamilyTrial(r reporter, h ChildHarness) *familyTrial {
	r.Helper()
	tr := &familyTrial{trial: newTrial(r, h.Harness), child: h.Child, childUser: h.ChildUser}
	tr.child.Column, tr.child.Limit, tr.child.Unordered = "the children", childLimit, true
	tr.Table.Columns = append(slices.Clone(h.Table.Columns), tr.child.Column)
	tr.Table.Children = []connector.ChildSpec{tr.child}
	tr.open()
	tr.Table = h.Table // The trial's own methods go on making values for the parent alone.
	return tr
}

func childRow(key connector.Key, p pair) connector.Row { return connector.Row{Key: key, Values: p[:]} }

// userAdds gives a row a child for each name, and returns them.
func (tr *familyTrial) userAdds(parent connector.Key, names ...string) []connector.Row {
	tr.Helper()
	var children []connector.Row
	for _, name := range names {
		p := texts(name, "note")
		key, err := tr.childUser(parent).Insert(tr.newKey(), p[:])
		tr.must("insert a child as a user", err)
		children = append(children, childRow(key, p))
	}
	return children
}

// userEdits renames a child, and returns it.
func (tr *familyTrial) userEdits(parent connector.Key, child connector.Row, name string) connector.Row {
	tr.Helper()
	child = childRow(child.Key, pair{connector.Text(name), child.Values[1]})
	tr.must("update a child as a user", tr.childUser(parent).Update(child.Key, child.Values))
	return child
}

func (tr *familyTrial) userMisses(parent connector.Key, child connector.Row) {
	tr.Helper()
	values, err := tr.childUser(parent).Read(child.Key)
	tr.must("read a child as a user", err)
	if values != nil {
		tr.Fatalf("a user still sees child %q of row %q", child.Key, parent)
	}
}

// childrenIn returns the children of one of rows.
func (tr *familyTrial) childrenIn(from string, rows []connector.Row, parent connector.Key) []connector.Row {
	tr.Helper()
	i, last := slices.IndexFunc(rows, func(row connector.Row) bool { return row.Key == parent }), len(tr.Table.Columns)
	if i < 0 || len(rows[i].Values) != last+1 || rows[i].Values[last].Kind() != connector.KindRows {
		tr.Fatalf("%s has %v, want row %q with child rows as its last value", from, rows, parent)
	}
	return rows[i].Values[last].Rows()
}

func (tr *familyTrial) matchChildren(from string, rows []connector.Row, parent connector.Key, want []connector.Row) {
	tr.Helper()
	if got := tr.childrenIn(from, rows, parent); !connector.Rows(got).Equal(connector.Rows(want)) {
		tr.Fatalf("%s has the children %v for row %q, want %v", from, got, parent, want)
	}
}

// has requires Scan, Get and a user to agree on the children of a row.
func (tr *familyTrial) has(parent connector.Key, want ...connector.Row) {
	tr.Helper()
	tr.matchChildren("Scan", tr.scan(), parent, want)
	tr.matchChildren("Get", tr.get(parent), parent, want)
	for _, child := range want {
		got, err := tr.childUser(parent).Read(child.Key)
		tr.must("read a child as a user", err)
		if !slices.EqualFunc(got, child.Values, connector.Value.Equal) {
			tr.Fatalf("a user sees %v in child %q of row %q, want %v", got, child.Key, parent, child.Values)
		}
	}
}

// stored requires a request to have left a row with children that hold want, and returns them with their keys.
func (tr *familyTrial) stored(receipt connector.Receipt, want ...pair) []connector.Row {
	tr.Helper()
	tr.status(receipt, connector.Applied)
	rows := []connector.Row{receipt.Row}
	if receipt.Row.Values == nil {
		rows = tr.get(receipt.Row.Key)
	}
	children := tr.childrenIn("the receipt", rows, receipt.Row.Key)
	if !slices.EqualFunc(children, want, func(child connector.Row, p pair) bool { return child.Key != "" && child.Meets(p[:]) }) {
		tr.Fatalf("the receipt has the children %v, want %v with their keys", children, want)
	}
	tr.has(receipt.Row.Key, children...)
	return children
}

// withChildren completes a request that was made for the parent alone.
func withChildren(req connector.Request, expect, children connector.Value) connector.Request {
	if req.Op != connector.Create {
		req.Expect = append(req.Expect, expect)
	}
	if req.Op != connector.Delete {
		req.Values = append(req.Values, children)
	}
	return req
}

func rowsOf(children ...connector.Row) connector.Value { return connector.Rows(children) }
