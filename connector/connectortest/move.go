package connectortest

import "github.com/syncline/syncline/connector"

func movesARow(tr *trial) {
	ann, bob, anne := texts("Ann", "one"), texts("Bob", "two"), texts("Anne", "one")
	a, b, free := tr.userInserts(ann), tr.userInserts(bob), tr.newKey()
	receipts := tr.write(tr.move(a, b, ann, anne), tr.update(b, bob, bob))
	tr.status(receipts[0], connector.Refused)
	tr.applied(receipts[1], bob)
	if _, conditional := tr.table.(connector.ConditionalWriter); conditional {
		tr.status(tr.write(tr.move(a, free, bob, anne))[0], connector.Stale)
	}
	tr.holds(contents{a: ann, b: bob}, free)

	if key := tr.applied(tr.write(tr.move(a, free, ann, pair{0: anne[0]}))[0], anne); key != free {
		tr.Fatalf("the receipt for a move from %q to %q has the key %q", a, free, key)
	}
	tr.holds(contents{free: anne, b: bob}, a)
}

func movesChildren(tr *familyTrial) {
	var absent connector.Value
	p := texts("Ann", "parent")
	first, second, third := tr.userInserts(p), tr.newKey(), tr.newKey()
	children := tr.userAdds(first, "x", "y")
	tr.status(tr.write(withChildren(tr.move(first, second, p, pair{}), rowsOf(children...), absent))[0], connector.Applied)
	if children = tr.childrenIn("Get", tr.get(second), second); len(children) != 2 {
		tr.Fatalf("row %q has moved with the children %v, want both of its own", first, children)
	}

	// The first child is edited on the way, the second deleted, and one is added.
	z := texts("z", "new")
	stated := rowsOf(childRow(children[0].Key, pair{0: connector.Text("X")}), childRow("", z))
	tr.stored(tr.write(withChildren(tr.move(second, third, p, pair{}), rowsOf(children...), stated))[0], texts("X", "note"), z)

	// A row that takes an old key finds no children waiting there.
	_, err := tr.User.Insert(first, p[:])
	tr.must("insert as a user", err)
	tr.has(first)
}

// move returns an update that gives a row another key, or skips the check if no row can be given one.
func (tr *trial) move(from, to connector.Key, expect, p pair) connector.Request {
	if len(tr.Table.Columns) < 3 || tr.FixedKeys {
		tr.Skipf("the key cannot be written")
	}
	req := tr.update(from, expect, p)
	req.Values[2] = connector.Text(string(to))
	return req
}
