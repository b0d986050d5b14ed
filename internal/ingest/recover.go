package ingest

import (
	"context"
	"math"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// Recover does the stage that a mapping has reached after its comparison. It can be done again after any failure.
// Like Reread, it is for the worker that writes to the table.
func Recover(ctx context.Context, port *engine.Port, v engine.View, table connector.Table, m *model.Mapping) error {
	if stage := v.Stage(m); stage == store.Weighing || stage == store.Concluding {
		return port.Reconcile(ctx, v, m)
	}
	began, err := port.Tick(ctx)
	if err != nil {
		return err
	}
	keys, err := unlinkedKeys(ctx, port.Reader(), m)
	if err != nil {
		return err
	}
	in := newIntake(port, table, m)
	rows, err := in.get(ctx, keys, began)
	if err == nil && len(rows) > 0 {
		err = port.Pair(ctx, v, in.run, rows, began)
	}
	if err != nil {
		return err
	}
	return port.EndStage(ctx, m.ID)
}

// unlinkedKeys returns the keys that the comparison has left for later, and those of rows that have a case.
// A steward may have decided that since the backup.
func unlinkedKeys(ctx context.Context, r store.Reader, m *model.Mapping) ([]connector.Key, error) {
	keys, err := r.Rereads(ctx, m.ID, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	linked := seenKeys{}
	for from := (golden.RowKey{Mapping: m.ID}); ; {
		page, err := r.KeyPage(ctx, from, keyPage)
		if err != nil {
			return nil, err
		}
		for _, k := range page {
			if k.Linked {
				linked.add(k.Key)
			} else if k.Record == 0 {
				keys = append(keys, k.Key)
			}
		}
		if len(page) < keyPage {
			keys = slices.DeleteFunc(keys, func(k connector.Key) bool { return k == "" || linked.has(k) })
			return slices.Compact(slices.Sorted(slices.Values(keys))), nil
		}
		from.Key = page[len(page)-1].Key + "\x00"
	}
}
