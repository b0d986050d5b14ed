package connectortest

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
)

const (
	memoryLimit = 60
	memoryPage  = 10
)

// A flaw is one way in which the memory connector breaks the contract.
type flaw string

const (
	dropsLastPage     flaw = "drops the last page of a scan"
	foldsKeys         flaw = "ignores the case of keys"
	ignoresContext    flaw = "ignores its context"
	stripsQuotes      flaw = "strips quotes from what it writes"
	swapsReceipts     flaw = "returns receipts out of order"
	clearsAbsent      flaw = "takes absent for null"
	hidesTruncation   flaw = "reports what was sent, not what was stored"
	stopsAtRefusal    flaw = "refuses all that follows a refusal"
	ignoresExpect     flaw = "writes unconditionally"
	foldsExpect       flaw = "compares without regard to case"
	upserts           flaw = "creates the row that it cannot update"
	skipsDeletes      flaw = "only says that it deletes"
	movesOverARow     flaw = "moves a row onto another"
	copiesToMove      flaw = "leaves a moved row under its old key too"
	respellsInFeed    flaw = "spells values differently in its feed"
	skipsBetweenPages flaw = "skips a change between pages"
	startsAtOpening   flaw = "forgets changes from before it was opened"
	guessesCursor     flaw = "takes any cursor"
)

// A memory is a source that cuts long text, and its own User.
type memory struct {
	rows map[connector.Key][]connector.Value
	log  []connector.Key
	// complete adds to a row what is kept elsewhere, if it is set.
	complete func(connector.Row) connector.Row
}

func memoryHarness(f flaw) Harness {
	m := &memory{rows: map[connector.Key][]connector.Value{}, complete: withKey}
	return Harness{
		Connector: func(connector.SourceSpec) (connector.Source, error) {
			return &memoryTable{memory: m, flaw: f, opened: len(m.log)}, nil
		},
		Table:    connector.TableSpec{Key: []string{"id"}, Columns: []string{"name", "note", "id"}},
		User:     m,
		Limit:    memoryLimit,
		Refused:  connector.Text("forbidden"),
		PageSize: memoryPage,
	}
}

func withKey(row connector.Row) connector.Row {
	row.Values = append(row.Values, connector.Text(string(row.Key)))
	return row
}

func (m *memory) Insert(key connector.Key, values []connector.Value) (connector.Key, error) {
	return key, m.Update(key, values)
}

func (m *memory) Update(key connector.Key, values []connector.Value) error {
	m.put(key, values)
	return nil
}

func (m *memory) Delete(key connector.Key) error {
	m.remove(key)
	return nil
}

func (m *memory) Read(key connector.Key) ([]connector.Value, error) { return m.rows[key], nil }

func (m *memory) put(key connector.Key, values []connector.Value) {
	values = slices.Clone(values)
	if name := []rune(values[0].Text()); len(name) > memoryLimit {
		values[0] = connector.Text(string(name[:memoryLimit]))
	}
	m.rows[key], m.log = values, append(m.log, key)
}

func (m *memory) remove(key connector.Key) {
	delete(m.rows, key)
	m.log = append(m.log, key)
}

func (m *memory) row(key connector.Key) connector.Row {
	row := connector.Row{Key: key, Values: slices.Clone(m.rows[key])}
	if m.complete != nil && row.Values != nil {
		return m.complete(row)
	}
	return row
}

// A memoryTable is the connector to a memory.
type memoryTable struct {
	*memory
	flaw   flaw
	opened int
}

func (t *memoryTable) Table(connector.TableSpec) (connector.Table, error) { return t, nil }

func (*memoryTable) Close() error { return nil }

func (t *memoryTable) Scan(ctx context.Context) iter.Seq2[[]connector.Row, error] {
	return func(yield func([]connector.Row, error) bool) {
		keys := slices.Sorted(maps.Keys(t.rows))
		if t.flaw == dropsLastPage && len(keys) > memoryPage {
			keys = keys[:len(keys)/memoryPage*memoryPage]
		}
		for page := range slices.Chunk(keys, memoryPage) {
			if rows, err := t.Get(ctx, page); !yield(rows, err) || err != nil {
				return
			}
		}
	}
}

func (t *memoryTable) Get(ctx context.Context, keys []connector.Key) ([]connector.Row, error) {
	if ctx.Err() != nil && t.flaw != ignoresContext {
		return nil, ctx.Err()
	}
	var rows []connector.Row
	for stored := range t.rows {
		if slices.ContainsFunc(keys, func(key connector.Key) bool {
			return key == stored || t.flaw == foldsKeys && strings.EqualFold(string(key), string(stored))
		}) {
			rows = append(rows, t.row(stored))
		}
	}
	return rows, nil
}

func (t *memoryTable) WriteIf(ctx context.Context, reqs []connector.Request) ([]connector.Receipt, error) {
	if ctx.Err() != nil && t.flaw != ignoresContext {
		return nil, ctx.Err()
	}
	receipts := make([]connector.Receipt, len(reqs))
	for i, req := range reqs {
		if t.flaw == stopsAtRefusal && i > 0 && receipts[i-1].Status == connector.Refused {
			receipts[i] = receipts[i-1]
		} else {
			receipts[i] = t.write(req)
		}
	}
	if t.flaw == swapsReceipts {
		slices.Reverse(receipts)
	}
	return receipts, nil
}

func (t *memoryTable) write(req connector.Request) connector.Receipt {
	key, to := req.Key, req.Key
	if req.Op != connector.Delete {
		to = cmp.Or(connector.Key(req.Values[2].Text()), key)
	}
	switch {
	case req.Op != connector.Create && !t.meets(key, req.Expect):
		return connector.Receipt{Status: connector.Stale}
	case req.Op == connector.Delete:
		if t.flaw != skipsDeletes {
			t.remove(key)
		}
		return connector.Receipt{Status: connector.Applied}
	case req.Values[0].Text() == "forbidden":
		return connector.Receipt{Status: connector.Refused, Reason: "that name is forbidden"}
	case to != key && t.rows[to] != nil && t.flaw != movesOverARow:
		return connector.Receipt{Status: connector.Refused, Reason: "that key is taken"}
	}
	values := []connector.Value{connector.Null(), connector.Null()}
	if t.flaw != clearsAbsent {
		copy(values, t.rows[key])
	}
	for i, v := range req.Values[:2] {
		if t.flaw == stripsQuotes && strings.Contains(v.Text(), "'") {
			v = connector.Text(strings.ReplaceAll(v.Text(), "'", ""))
		}
		if !v.IsAbsent() {
			values[i] = v
		}
	}
	if req.Op == connector.Update && to != key && t.flaw != copiesToMove {
		t.remove(key)
	}
	if t.put(to, values); t.flaw == hidesTruncation {
		return connector.Receipt{Status: connector.Applied, Row: withKey(connector.Row{Key: to, Values: values})}
	}
	return connector.Receipt{Status: connector.Applied, Row: t.row(to)}
}

func (t *memoryTable) meets(key connector.Key, expect []connector.Value) bool {
	if t.rows[key] == nil {
		return t.flaw == upserts
	}
	alike := func(a, b connector.Value) bool { return strings.EqualFold(a.Text(), b.Text()) }
	return t.row(key).Meets(expect) || t.flaw == ignoresExpect || t.flaw == foldsExpect && slices.EqualFunc(t.rows[key], expect[:2], alike)
}

func (t *memoryTable) Position(context.Context) (connector.Cursor, error) {
	return connector.Cursor(strconv.Itoa(len(t.log))), nil
}

func (t *memoryTable) Changes(_ context.Context, after connector.Cursor) (connector.Page, error) {
	from, err := strconv.Atoi(string(after))
	if err != nil && t.flaw != guessesCursor {
		return connector.Page{}, connector.ErrCursorLost
	}
	if t.flaw == startsAtOpening {
		from = max(from, t.opened)
	}
	to := min(from+memoryPage, len(t.log))
	page := connector.Page{CaughtUp: to == len(t.log)}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(t.log[from:to]))) {
		row := t.row(key)
		if row.Values == nil {
			page.Gone = append(page.Gone, connector.Gone{Key: key})
			continue
		}
		if t.flaw == respellsInFeed && row.Values[0].Text() == "007" {
			row.Values[0] = connector.Number("7")
		}
		page.Rows = append(page.Rows, row)
	}
	if t.flaw == skipsBetweenPages && !page.CaughtUp {
		to++
	}
	page.Next = connector.Cursor(strconv.Itoa(to))
	return page, nil
}
