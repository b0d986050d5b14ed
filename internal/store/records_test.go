package store_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/codec"
)

type (
	ids  = []model.RecordID
	byID = map[model.RecordID]*golden.Record
)

func TestRecordsAreFoundByIDAndPagedByDomain(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		first, foreign, second, last := record(1, golden.Index{}), record(2, golden.Index{}), record(3, golden.Index{}), record(math.MaxInt64, golden.Index{})
		foreign.Domain = 2
		f.save(creating(last, second, foreign, first))
		ended := record(3, golden.Index{})
		ended.Ended, ended.Version = true, 2
		f.save(revising(second, ended))

		got(f.Records(ctx, ids{3, 99, 1, 3})).want(t, byID{1: first, 3: ended})
		got(f.Records(ctx, nil)).want(t, nil)
		got(f.RecordPage(ctx, 1, 0, 2)).want(t, []*golden.Record{first, ended})
		got(f.RecordPage(ctx, 1, 3, 2)).want(t, []*golden.Record{last})
		got(f.RecordIDs(ctx, 1, 1, 9)).want(t, ids{3, math.MaxInt64})
		got(f.RecordIDs(ctx, 0, 0, 3)).want(t, ids{1, 2, 3})
		got(f.CountRecords(ctx, 1)).want(t, 2)
		got(f.CountRecords(ctx, 7)).want(t, 0)
	})
}

func TestLookupsFollowARecordsIndex(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		due, writing, parked := golden.Mark{Mapping: 1, State: golden.Due}, golden.Mark{Mapping: 1, State: golden.Writing}, golden.Mark{Mapping: 2, State: golden.Parked}
		x := golden.Index{Marks: []golden.Mark{due, parked}, Targets: []golden.Target{-5, 6}}
		f.save(creating(record(1, x), record(2, x), record(3, x)))
		f.save(revising(record(2, x), record(2, golden.Index{Marks: []golden.Mark{writing, parked}, Targets: []golden.Target{6, 7}})))

		got(f.Marked(ctx, due, 0, 9)).want(t, ids{1, 3})
		got(f.Marked(ctx, writing, 0, 9)).want(t, ids{2})
		got(f.Marked(ctx, parked, 1, 1)).want(t, ids{2})
		got(f.CountMarks(ctx)).want(t, map[golden.Mark]int{due: 2, writing: 1, parked: 3})
		got(f.CountMarked(ctx, due, 9)).want(t, 2)
		got(f.CountMarked(ctx, parked, 2)).want(t, 2)
		got(f.Referrers(ctx, -5, 0, 9)).want(t, ids{1, 3})
		got(f.ReferrersFrom(ctx, -5, 1, 9)).want(t, ids{3})
		got(f.Referrers(ctx, 6, 1, 1)).want(t, ids{2})
		got(f.Referrers(ctx, 7, 0, 9)).want(t, ids{2})
	})
}

// A back end may cut a batch into chunks, and has a limit on the parameters of a statement.
func TestABatchMayHaveAnySize(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		next := model.RecordID(1)
		for _, size := range []int{1, 2, 7, 8, 9, 63, 64, 65, 73, 511, 513, 7001} {
			var create, forget golden.Decision
			var keys []golden.RowKey
			var all ids
			for ; len(all) < size; next++ {
				rec, key := record(next, marked(1, golden.Due)), row(1, connector.Key(fmt.Sprint(next)))
				all, keys = append(all, next), append(keys, key)
				create.Records, create.Keys = append(create.Records, golden.Revision{After: rec}), append(create.Keys, linked(key, next))
				forget.Records = append(forget.Records, golden.Revision{Before: rec, After: record(next, golden.Index{})})
				forget.Keys = append(forget.Keys, golden.KeyChange{RowKey: key})
			}

			f.save(create)
			records, states := got(f.Records(ctx, all)).must(t), got(f.KeyStates(ctx, keys)).must(t)
			for i, id := range all {
				if rec := records[id]; rec == nil || rec.Field(1).Value.Text() != id.String() || states[keys[i]] != create.Keys[i].KeyState {
					t.Fatalf("row %d of %d came back as %+v with %+v", i, size, rec, states[keys[i]])
				}
			}
			got(f.Marked(ctx, golden.Mark{Mapping: 1, State: golden.Due}, 0, size+1)).want(t, all)

			f.save(forget)
			got(f.KeyPage(ctx, row(1, ""), 1)).want(t, nil)
			got(f.CountMarks(ctx)).want(t, nil)
		}
	})
}

func TestADamagedRecordIsNamed(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.save(creating(record(1, golden.Index{}), record(2, golden.Index{})))
		f.tamper("UPDATE records SET body = ? WHERE id = 2", []byte{1, 2})

		_, err := f.Records(t.Context(), ids{1, 2})
		if !errors.Is(err, codec.ErrDamaged) || !strings.Contains(err.Error(), model.RecordID(2).String()) {
			t.Errorf("got %v", err)
		}
		got(f.Records(t.Context(), ids{1})).want(t, byID{1: record(1, golden.Index{})})
	})
}

func TestAStoreWithoutItsHeadIsNotWritten(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.tamper("DELETE FROM head")
		err := f.Update(t.Context(), func(context.Context, *store.Tx) error { return errors.New("the update ran") })
		if !errors.Is(err, codec.ErrDamaged) {
			t.Errorf("got %v", err)
		}
	})
}

// tamper runs a statement behind the store's back.
func (f *fixture) tamper(sql string, args ...any) {
	f.t.Helper()
	ctx := f.t.Context()
	b := got(f.open()).must(f.t)
	tx := got(b.Begin(ctx)).must(f.t)
	check(f.t, errors.Join(tx.Run(ctx, store.Statement{SQL: sql, Args: args}, nil), tx.Commit(ctx), b.Close()))
}
