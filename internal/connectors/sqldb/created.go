package sqldb

import (
	"context"
	"slices"

	"github.com/syncline/syncline/connector"
)

// handle returns the column by which a new row is found again after a trigger has changed its key, or nil.
func (l *layout) handle() *column {
	if l.serial != nil {
		return l.serial
	}
	if l.anchor != nil && !slices.Contains(l.key, l.anchor) {
		return l.anchor
	}
	return nil
}

// traceable returns an INSERT in the form whose result tells newKeys the most.
func (l *layout) traceable(p *params, insertion string) statement {
	switch {
	case l.serial != nil || !l.insertReturns:
		return p.command(insertion)
	case l.handle() != nil:
		return p.query(insertion + " RETURNING " + l.readList([]*column{l.anchor}))
	default:
		return p.query(insertion + " RETURNING " + l.readList(l.key))
	}
}

// newKeys returns the key of the row that each of some traceable statements has inserted, or "" where it
// cannot be told. Each key comes from that statement's own result, never from the order of several rows.
func (l *layout) newKeys(ctx context.Context, s *session, results []result) ([]connector.Key, error) {
	keys := make([]connector.Key, len(results))
	for i, res := range results {
		switch {
		case res.affected != 1:
		case l.serial != nil:
			keys[i] = connector.Key(integer(res.serial).Text())
		case len(res.rows) == 1:
			keys[i] = keyOf(res.rows[0])
		}
	}
	handle := l.handle()
	if handle == nil || slices.Equal(l.key, []*column{handle}) {
		return keys, nil
	}

	byHandle := *l
	byHandle.key = []*column{handle}
	byHandle.selectRows = l.selecting(slices.Concat(byHandle.key, l.key))
	rows, err := byHandle.lookUp(keys, "").run(ctx, s)
	found := groupByKey(rows)
	return each(keys, func(handle connector.Key) connector.Key {
		if len(found[handle]) != 1 {
			return ""
		}
		return keyOf(found[handle][0].Values)
	}), err
}

// A trace says which of a transaction's edits insert the children of a step into one table.
type trace struct {
	step     *step
	from, to int
}

// traceChildren notes in each step the keys that its children have got. Traces has those of each child table.
func (tx *transaction) traceChildren(ctx context.Context, traces [][]trace, edits []result) error {
	for i, cl := range tx.children {
		var inserts []result
		for _, t := range traces[i] {
			inserts = append(inserts, edits[t.from:t.to]...)
		}
		keys, err := cl.newKeys(ctx, tx.session, inserts)
		if err != nil {
			return err
		}
		for _, t := range traces[i] {
			if t.step.sent == nil {
				t.step.sent = make([][]connector.Key, len(tx.children))
			}
			t.step.sent[i], keys = keys[:t.to-t.from], keys[t.to-t.from:]
		}
	}
	return nil
}

// inOrderSent returns children in the order of sent, which has their whole keys, and then those that a
// trigger has added. Unless all of sent are among them, nothing is sure and they stay as they are.
func (cl *childLayout) inOrderSent(children []cells, sent []connector.Key) []cells {
	places := make(map[connector.Key]int, len(sent))
	for i, key := range sent {
		places[key] = i
	}
	ordered := make([]cells, len(sent), len(sent)+len(children))
	for _, row := range children {
		if i, ok := places[keyOf(cl.pick(row, cl.key))]; ok && ordered[i] == nil {
			ordered[i] = row
		} else {
			ordered = append(ordered, row)
		}
	}
	if len(ordered) != len(children) {
		return children
	}
	return ordered
}
