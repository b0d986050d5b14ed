package connectortest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/syncline/syncline/connector"
)

const (
	cutsAtLimit     flaw = "yields no more children than the limit"
	replacesAll     flaw = "gives every child a new key"
	leavesOrphans   flaw = "deletes a parent without its children"
	movesAlone      flaw = "moves a parent without its children"
	dropsBadChild   flaw = "leaves out a child that is refused"
	expectsParent   flaw = "tests only the parent's values"
	feedsParentOnly flaw = "feeds no edit to a child"
)

func TestSoundChildrenPass(t *testing.T) {
	RunChildren(t, func(*testing.T) ChildHarness { return nestedHarness("") })
}

func TestEachFlawWithChildrenIsCaught(t *testing.T) {
	for f, name := range map[flaw]string{
		cutsAtLimit:     "reads children",
		replacesAll:     "writes children",
		leavesOrphans:   "writes children",
		movesAlone:      "moves children with their parent",
		dropsBadChild:   "a refused child undoes its request",
		expectsParent:   "loses a race for a child",
		feedsParentOnly: "feeds an edit to a child",
	} {
		checks, r := childChecks(), &recorder{T: t}
		c := checks[slices.IndexFunc(checks, func(c childCheck) bool { return c.name == name })]
		var wg sync.WaitGroup
		wg.Go(func() { c.run(newFamilyTrial(r, nestedHarness(f))) })
		if wg.Wait(); !r.failed {
			t.Errorf("a connector that %s passes %q", f, name)
		}
	}
}

// A nestedTable keeps the children of each row in a memory of their own.
type nestedTable struct {
	*memoryTable
	families map[connector.Key]*memory
}

func nestedHarness(f flaw) ChildHarness {
	h := memoryHarness(f)
	t := &nestedTable{&memoryTable{memory: h.User.(*memory), flaw: f}, map[connector.Key]*memory{}}
	t.complete = t.withChildren
	h.Connector = func(connector.SourceSpec) (connector.Source, error) { return t, nil }
	return ChildHarness{Harness: h, Child: connector.ChildSpec{Columns: h.Table.Columns[:2]}, ChildUser: func(parent connector.Key) User {
		if f != feedsParentOnly {
			t.log = append(t.log, parent)
		}
		return t.family(parent)
	}}
}

func (t *nestedTable) Table(connector.TableSpec) (connector.Table, error) { return t, nil }

func (t *nestedTable) family(parent connector.Key) *memory {
	t.families[parent] = cmp.Or(t.families[parent], &memory{rows: map[connector.Key][]connector.Value{}})
	return t.families[parent]
}

func (t *nestedTable) withChildren(row connector.Row) connector.Row {
	var children []connector.Row
	m := t.family(row.Key)
	for i, key := range m.log {
		if m.rows[key] != nil && slices.Index(m.log, key) == i && (t.flaw != cutsAtLimit || len(children) < childLimit) {
			children = append(children, m.row(key))
		}
	}
	row = withKey(row)
	row.Values = append(row.Values, rowsOf(children...))
	return row
}

func (t *nestedTable) WriteIf(_ context.Context, reqs []connector.Request) ([]connector.Receipt, error) {
	var receipts []connector.Receipt
	for _, req := range reqs {
		receipts = append(receipts, t.writeFamily(req))
	}
	return receipts, nil
}

func (t *nestedTable) writeFamily(req connector.Request) connector.Receipt {
	stated := rowsOf()
	if req.Op != connector.Delete {
		req.Values, stated = req.Values[:3], req.Values[3]
	}
	if req.Op != connector.Create && t.flaw == expectsParent {
		req.Expect = req.Expect[:3]
	}
	bad := func(child connector.Row) bool { return child.Values[0].Text() == "forbidden" }
	if slices.ContainsFunc(stated.Rows(), bad) && t.flaw != dropsBadChild {
		return connector.Receipt{Status: connector.Refused, Reason: "that name is forbidden"}
	}
	receipt := t.write(req)
	if to := receipt.Row.Key; req.Op == connector.Update && to != "" && to != req.Key && t.flaw != movesAlone {
		t.families[to], t.families[req.Key] = t.families[req.Key], nil
		receipt.Row = t.row(to)
	}
	if receipt.Status != connector.Applied || stated.IsAbsent() || req.Op == connector.Delete && t.flaw == leavesOrphans {
		return receipt
	}
	m := t.family(cmp.Or(receipt.Row.Key, req.Key))
	old := m.rows
	m.rows = map[connector.Key][]connector.Value{}
	for _, child := range slices.DeleteFunc(slices.Clone(stated.Rows()), bad) {
		values := []connector.Value{connector.Null(), connector.Null()}
		copy(values, old[child.Key])
		if child.Key == "" || t.flaw == replacesAll {
			child.Key = connector.Key(fmt.Sprint("new", len(m.log)))
		}
		m.put(child.Key, []connector.Value{cmp.Or(child.Values[0], values[0]), cmp.Or(child.Values[1], values[1])})
	}
	receipt.Row = t.row(receipt.Row.Key)
	return receipt
}
