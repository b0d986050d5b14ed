package connectortest

import (
	"context"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

func creates(tr *trial) {
	// Two rows are alike, so that only their order can tie them to their keys.
	rows := []pair{texts("Ann", "one"), texts("Bob", "two"), texts("Bob", "two"), texts("Cy", "three")}
	var reqs []connector.Request
	for _, p := range rows {
		reqs = append(reqs, tr.create(p))
	}
	want := contents{}
	for i, receipt := range tr.write(reqs...) {
		key := tr.applied(receipt, rows[i])
		if _, taken := want[key]; taken {
			tr.Fatalf("two creates got the key %q", key)
		}
		want[key] = rows[i]
	}
	tr.open()
	tr.holds(want)
}

func updates(tr *trial) {
	ann, bob, anne := texts("Ann", "one"), texts("Bob", "two"), texts("Anne", "uno")
	a, b := tr.userInserts(ann), tr.userInserts(bob)
	if key := tr.applied(tr.write(tr.update(a, ann, anne))[0], anne); key != a {
		tr.Fatalf("the receipt for row %q has the key %q", a, key)
	}
	// Some sources count a write that changes nothing as no write.
	tr.applied(tr.write(tr.update(a, anne, anne))[0], anne)
	tr.holds(contents{a: anne, b: bob})
}

func deletes(tr *trial) {
	p := texts("Ann", "twin")
	a, b := tr.userInserts(p), tr.userInserts(p)
	tr.status(tr.write(tr.delete(a, p))[0], connector.Applied)
	tr.holds(contents{b: p}, a)
	tr.status(tr.write(tr.delete(a, p))[0], connector.Applied, connector.Stale)
	tr.holds(contents{b: p}, a)
}

func absentIsNotNull(tr *trial) {
	name, null := connector.Text("Anne"), connector.Null()
	key := tr.userInserts(texts("Ann", "kept"))
	tr.applied(tr.write(tr.update(key, pair{}, pair{0: name}))[0], texts("Anne", "kept"))
	tr.applied(tr.write(tr.update(key, pair{}, pair{1: null}))[0], pair{name, null})
	created := tr.applied(tr.write(tr.create(pair{0: name}))[0], pair{name, null})
	tr.holds(contents{key: {name, null}, created: {name, null}})
}

// echoes requires one stored value to look the same from every side. Otherwise the hub would take
// the echo of its own write for an edit.
func echoes(tr *trial) {
	feed, isFeed := tr.table.(connector.Feed)
	var cursor connector.Cursor
	if isFeed {
		cursor = tr.position(feed)
	}
	want := contents{}
	for _, text := range awkwardTexts() {
		first, second := texts(text, "plain"), texts(text, text)
		key := tr.applied(tr.write(tr.create(first))[0], first)
		want[tr.applied(tr.write(tr.update(key, first, second))[0], second)] = second
	}
	tr.holds(want)
	if isFeed {
		tr.follow(feed, cursor, want)
	}
}

func tellsWhatItTruncated(tr *trial) {
	if tr.Limit == 0 {
		tr.Skipf("the harness states no limit")
	}
	before := texts("Ann", "short")
	key := tr.userInserts(before)
	receipt := tr.write(tr.update(key, before, pair{0: connector.Text(strings.Repeat("é", tr.Limit+5))}))[0]
	tr.status(receipt, connector.Applied, connector.Refused)
	stored := before
	if receipt.Status == connector.Applied {
		values, err := tr.User.Read(key)
		tr.must("read as a user", err)
		copy(stored[:], values)
		tr.applied(receipt, stored)
	}
	tr.holds(contents{key: stored})
}

func oneRefusalStopsNothingElse(tr *trial) {
	if tr.Refused.IsAbsent() {
		tr.Skipf("the harness names no value that is refused")
	}
	old, good, bad := texts("Old", "one"), texts("Good", "two"), pair{tr.Refused, connector.Text("three")}
	a, b := tr.userInserts(old), tr.userInserts(old)
	receipts := tr.write(tr.create(good), tr.create(bad), tr.update(a, old, bad), tr.update(b, old, good), tr.create(good))
	for _, refused := range receipts[1:3] {
		if tr.status(refused, connector.Refused); refused.Reason == "" {
			tr.Fatalf("a refusal gives no reason")
		}
	}
	want := contents{a: old}
	for _, i := range []int{0, 3, 4} {
		want[tr.applied(receipts[i], good)] = good
	}
	tr.holds(want)
}

func writesEndWithTheirContext(tr *trial) {
	p := texts("Ann", "too late")
	receipts, err := tr.writer()(tr.cancelled(), []connector.Request{tr.create(p)})
	if err == nil {
		tr.status(tr.counted(receipts, 1)[0], connector.Retry, connector.Unknown)
	}
	tr.holds(contents{})
	tr.applied(tr.write(tr.create(p))[0], p)
}

func losesARaceWithAUser(tr *trial) {
	ability[connector.ConditionalWriter](tr)
	read, hubs := texts("Anna", "note"), texts("Hub", "hub")
	edits := []pair{texts("Hanna", "note"), texts("ANNA", "note"), texts("Ánna", "note"), {read[0], connector.Null()}}
	for _, edit := range edits {
		raced, calm := tr.userInserts(read), tr.userInserts(read)
		tr.userUpdates(raced, edit)
		receipts := tr.write(tr.update(raced, read, hubs), tr.update(calm, read, hubs))
		tr.status(receipts[0], connector.Stale)
		tr.applied(receipts[1], hubs)
		tr.status(tr.write(tr.delete(raced, read))[0], connector.Stale)
		tr.userSees(raced, edit)
		// What the hub expects of the row as it now is, null included, is met.
		tr.applied(tr.write(tr.update(raced, edit, hubs))[0], hubs)
	}
}

func neverRevivesADeletedRow(tr *trial) {
	p := texts("Ann", "gone")
	key := tr.userInserts(p)
	tr.userDeletes(key)
	tr.status(tr.write(tr.update(key, p, texts("Anne", "back")))[0], connector.Stale)
	tr.holds(contents{}, key)
}

type writeFunc func(context.Context, []connector.Request) ([]connector.Receipt, error)

// writeFunc returns the method that the hub would write with, or nil.
func (tr *trial) writeFunc() writeFunc {
	switch w := tr.table.(type) {
	case connector.ConditionalWriter:
		return w.WriteIf
	case connector.Writer:
		return w.Write
	default:
		return nil
	}
}

func (tr *trial) writer() writeFunc {
	write := tr.writeFunc()
	if write == nil {
		tr.Skipf("the table cannot be written")
	}
	return write
}

func (tr *trial) write(reqs ...connector.Request) []connector.Receipt {
	tr.Helper()
	receipts, err := tr.writer()(tr.Context(), reqs)
	tr.must("write", err)
	return tr.counted(receipts, len(reqs))
}

func (tr *trial) counted(receipts []connector.Receipt, want int) []connector.Receipt {
	tr.Helper()
	if len(receipts) != want {
		tr.Fatalf("got %d receipts for %d requests", len(receipts), want)
	}
	return receipts
}

func (tr *trial) create(p pair) connector.Request {
	key := string(tr.newKey())
	return connector.Request{Op: connector.Create, Values: tr.values(p, connector.Text(key)), Token: "token-" + key}
}

func (tr *trial) update(key connector.Key, expect, p pair) connector.Request {
	var absent connector.Value
	return connector.Request{Op: connector.Update, Key: key, Values: tr.values(p, absent), Expect: tr.values(expect, absent)}
}

func (tr *trial) delete(key connector.Key, expect pair) connector.Request {
	return connector.Request{Op: connector.Delete, Key: key, Expect: tr.values(expect, connector.Value{})}
}

func (tr *trial) status(receipt connector.Receipt, allowed ...connector.Status) {
	tr.Helper()
	if !slices.Contains(allowed, receipt.Status) {
		tr.Fatalf("the receipt is %s (%q), want one of %v", receipt.Status, receipt.Reason, allowed)
	}
}

// applied requires the receipt and the source to agree that a row holds want, and returns its key.
func (tr *trial) applied(receipt connector.Receipt, want pair) connector.Key {
	tr.Helper()
	tr.status(receipt, connector.Applied)
	if receipt.Row.Key == "" {
		tr.Fatalf("the receipt has no key")
	}
	if receipt.Row.Values != nil {
		tr.matchRow("the receipt", receipt.Row, want)
	}
	tr.userSees(receipt.Row.Key, want)
	return receipt.Row.Key
}
