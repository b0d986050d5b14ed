package fake

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/syncline/syncline/connector"
)

// ErrDown is an error for a Gate. Before a write it is answered with Retry, as a refused connection is.
// So is a ThrottledError. Any other error leaves the hub not knowing what became of its write.
var ErrDown = errors.New("the source is down")

type conditionalWriter struct{ v *view }

func (w conditionalWriter) WriteIf(ctx context.Context, reqs []connector.Request) ([]connector.Receipt, error) {
	return w.v.write(ctx, reqs, true)
}

type writer struct{ v *view }

func (w writer) Write(ctx context.Context, reqs []connector.Request) ([]connector.Receipt, error) {
	return w.v.write(ctx, reqs, false)
}

// Apply carries out a request on the spot, as a program does that sits beside the table.
func (t *Table) Apply(columns []string, req connector.Request) connector.Receipt {
	return (&view{t, connector.TableSpec{Columns: columns}}).apply(req, false)
}

func (v *view) write(ctx context.Context, reqs []connector.Request, conditional bool) ([]connector.Receipt, error) {
	if err := v.pass(ctx, BeforeWrite); err != nil {
		for _, req := range reqs {
			if req.Op == connector.Create && v.table.OnCutOff != nil {
				v.table.OnCutOff(func() { v.apply(req, conditional) })
			}
		}
		retry := connector.Receipt{Status: connector.Retry, Reason: err.Error()}
		if throttled, ok := errors.AsType[*connector.ThrottledError](err); ok {
			retry.RetryAfter = throttled.RetryAfter
		} else if !errors.Is(err, ErrDown) {
			return nil, err
		}
		return slices.Repeat([]connector.Receipt{retry}, len(reqs)), nil
	}
	receipts := make([]connector.Receipt, len(reqs))
	for i, req := range reqs {
		t := v.table
		changes, late := len(t.changes), len(t.late)
		receipts[i] = v.apply(req, conditional)
		// A move is also the end of the old key, of which the receipt says nothing.
		if t.OmitsEchoes && req.NoEcho && (req.Key == "" || req.Key == receipts[i].Row.Key) {
			t.changes, t.late = t.changes[:changes], t.late[:late]
		}
	}
	if err := v.pass(ctx, AfterWrite); err != nil {
		return nil, err
	}
	if v.table.Miscounts {
		return receipts[:len(receipts)-1], nil
	}
	return receipts, nil
}

func (v *view) apply(req connector.Request, conditional bool) connector.Receipt {
	t, key := v.table, req.Key
	var before, after Cells
	r := t.find(key)
	switch {
	case req.Op == connector.Create:
		r, key = nil, t.NextKey()
	case r == nil || conditional && !v.row(r).Meets(req.Expect):
		return connector.Receipt{Status: connector.Stale}
	default:
		before = r.cells
	}

	changes := Cells{}
	for i, value := range req.Values {
		if !value.IsAbsent() {
			changes[CellOf(v.spec.Columns[i])] = value
		}
	}
	switch req.Op {
	case connector.Create:
		if after = t.merged(t.Defaults, changes); t.OnCreate != nil {
			t.OnCreate(after)
		}
		t.showKey(after, t.keyOf(after, key))
	case connector.Update, connector.Cleanup:
		if after = t.merged(before, changes); t.Trigger != nil {
			t.Trigger(after)
		}
	}
	key = t.keyOf(after, key)
	if reason := t.refusal(r, key, after); reason != "" {
		return connector.Receipt{Status: connector.Refused, Reason: reason}
	}

	receipt := connector.Receipt{Status: connector.Applied, Row: connector.Row{Key: key}}
	if req.Op == connector.Delete {
		t.Delete(key)
	} else {
		if req.Op == connector.Create {
			r = t.add(key)
		}
		t.move(r, key)
		t.store(r, after)
		r.echo = &row{key: key, cells: after, version: r.version}
		if receipt.Row = v.row(r); t.Terse {
			receipt.Row.Values = nil
		}
	}
	if t.OnWrite != nil {
		t.OnWrite(req, key, maps.Clone(before), maps.Clone(after))
	}
	return receipt
}
