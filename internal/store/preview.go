package store

import (
	"context"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// journalSize is how many updates may come between a preview and its use.
const journalSize = 64

// A Preview is some keys and their records, read before an update so that it holds the store's lock for less time.
type Preview struct {
	// head was read first. All else is at least as new.
	head    Head
	keys    map[golden.RowKey]golden.KeyState
	records map[model.RecordID]*golden.Record
}

// Preview reads what an update will need to decide on some rows.
func (r Reader) Preview(ctx context.Context, keys []golden.RowKey) (p Preview, err error) {
	if p.head, err = r.ReadHead(ctx); err != nil {
		return p, err
	}
	if p.keys, err = r.KeyStates(ctx, keys); err != nil {
		return p, err
	}
	var ids []model.RecordID
	for _, k := range keys {
		state := p.keys[k]
		if p.keys[k] = state; state.Record != 0 {
			ids = append(ids, state.Record)
		}
	}
	p.records, err = r.Records(ctx, distinct(ids))
	return p, err
}

// A footnote says what one update has saved, and at which head it has left the store.
type footnote struct {
	head    Head
	keys    []golden.RowKey
	records []model.RecordID
}

func (f *footnote) add(d golden.Decision) {
	for _, k := range d.Keys {
		// A key may be a part of a large row or blob, which the journal must not keep alive.
		f.keys = append(f.keys, golden.RowKey{Mapping: k.Mapping, Key: connector.Key(strings.Clone(string(k.Key)))})
	}
	for _, rev := range d.Records {
		f.records = append(f.records, rev.After.ID)
	}
}

// Use lets Load draw on what still holds of a preview, until the next Save. That is nothing if another process
// has written since.
func (tx *Tx) Use(p Preview) {
	journal := tx.desk.journal
	at := slices.IndexFunc(journal, func(f footnote) bool { return f.head == p.head })
	if at < 0 {
		return
	}
	for _, since := range append(slices.Clip(journal[at+1:]), tx.saved) {
		for _, k := range since.keys {
			delete(p.keys, k)
		}
		for _, id := range since.records {
			delete(p.records, id)
		}
	}
	tx.preview = p
}

// keysAtHand is like KeyStates, but may have zero states too.
func (tx *Tx) keysAtHand(ctx context.Context, keys []golden.RowKey) (map[golden.RowKey]golden.KeyState, error) {
	var others []golden.RowKey
	for _, k := range keys {
		if _, ok := tx.preview.keys[k]; !ok {
			others = append(others, k)
		}
	}
	if len(others) == 0 {
		return tx.preview.keys, nil
	}
	found, err := tx.KeyStates(ctx, others)
	for _, k := range keys {
		if state, ok := tx.preview.keys[k]; ok {
			found[k] = state
		}
	}
	return found, err
}
