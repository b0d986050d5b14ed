package store_test

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

func TestHistoryIsARecordsOwnEntries(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		a, b := record(1, golden.Index{}), record(2, golden.Index{})
		d := creating(a, b)
		want := map[model.RecordID][]golden.Entry{}
		for i, rec := range []*golden.Record{a, b, a, a, b} {
			e := golden.Entry{
				Position: golden.Position(i + 1), Previous: rec.LastEntry, Record: rec.ID, Run: 7, At: noon,
				Changes: []golden.Change{{Field: 1, New: model.Text("Bob")}},
			}
			rec.LastEntry, d.Log, want[rec.ID] = e.Position, append(d.Log, e), append(want[rec.ID], e)
		}
		d.NextID = 8
		f.save(d)

		got(f.History(ctx, a)).want(t, want[a.ID])
		got(f.RecentEntries(ctx, a.LastEntry, 1000)).want(t, want[a.ID])
		got(f.RecentEntries(ctx, a.LastEntry, 2)).want(t, want[a.ID][len(want[a.ID])-2:])
		got(f.History(ctx, b)).want(t, want[b.ID])
		got(f.History(ctx, record(3, golden.Index{}))).want(t, nil)
		got(f.ReadHead(ctx)).want(t, store.Head{Tick: 1, NextID: 8, NextPosition: 6})
	})
}

func TestARunAddsUpOverItsTransactions(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		read := store.Run{ID: 1, Kind: store.ReadRun, Mapping: 4, At: noon, Changed: 2}
		idle := store.Run{ID: 2, Kind: store.WriteRun, At: noon}
		edit := store.Run{ID: 3, Kind: store.StewardRun, At: noon, Changed: 1}
		f.update(func(ctx context.Context, tx *store.Tx) error {
			return errors.Join(tx.AddToRun(ctx, read), tx.AddToRun(ctx, idle), tx.AddToRun(ctx, edit))
		})
		f.update(func(ctx context.Context, tx *store.Tx) error {
			return tx.AddToRun(ctx, store.Run{ID: 1, Kind: store.UpkeepRun, At: noon.Add(time.Hour), Changed: 3})
		})

		read.Changed = 5
		got(f.Runs(t.Context(), math.MaxInt64, 9)).want(t, []store.Run{edit, read})
		got(f.Runs(t.Context(), math.MaxInt64, 1)).want(t, []store.Run{edit})
		got(f.Runs(t.Context(), 3, 9)).want(t, []store.Run{read})
	})
}
