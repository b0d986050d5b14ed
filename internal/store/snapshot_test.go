package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/store"
)

func TestSnapshotSeesNoLaterCommit(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.save(creating(record(1, marked(1, 1))))
		before := got(f.ReadHead(t.Context())).must(t)
		check(t, f.Snapshot(t.Context(), func(ctx context.Context, r store.Reader) error {
			f.save(creating(record(2, marked(1, 1))))
			f.another().save(creating(record(3, marked(1, 1))))
			got(r.ReadHead(ctx)).want(t, before)
			return nil
		}))
		equal(t, got(f.ReadHead(t.Context())).must(t).Tick, before.Tick+2)
	})
}

// Every table is filled from its schema, so one that a migration adds is covered too.
func TestCopyKeepsEveryRowOfEveryTable(t *testing.T) {
	onEachBackend(t, func(t *testing.T, from *fixture) {
		want := fillEveryTable(from)
		for _, b := range backends {
			to := (&fixture{t: t, open: b.create(t)}).another()
			check(t, store.Copy(t.Context(), from.Store, to.Store))
			if rows := dumped(to); !slices.Equal(rows, want) {
				t.Errorf("%s has %d rows that are not the %d put in", b.name, len(rows), len(want))
			}
			if err := store.Copy(t.Context(), from.Store, to.Store); !errors.Is(err, store.ErrNotEmpty) {
				t.Errorf("a second copy into %s: %v", b.name, err)
			}
		}
	})
}

func TestFailedRefillChangesNothing(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.save(creating(record(1, marked(1, 1))))
		before := dumped(f)
		ctx, cancel := context.WithCancel(t.Context())
		if err := f.Refill(ctx, func(store.Sink) error { cancel(); return nil }); err == nil {
			t.Error("a cancelled refill succeeded")
		}
		if err := f.Refill(t.Context(), func(put store.Sink) error { return put(store.Table{Name: "jobs"}, &store.Batch{}) }); err == nil {
			t.Error("rows without their columns were taken")
		}
		equal(t, dumped(f), before)
	})
}

// fillEveryTable returns the rows that it has put in. Those of records take several pages by their size,
// and those of row_keys by their number.
func fillEveryTable(f *fixture) (rows []string) {
	tables := got(f.Tables(f.t.Context())).must(f.t)
	check(f.t, f.Refill(f.t.Context(), func(put store.Sink) error {
		for _, table := range tables {
			n, size := len(awkwardKeys), 0
			switch {
			case table.Key[0] == "one":
				n = 1
			case table.Name == "records":
				size = 300_000
			case table.Name == "row_keys":
				n = 5000
			}
			b := madeUp(table, n, size)
			if !strings.HasPrefix(table.Name, "search_") && table.Name != "sessions" { // No copy carries these.
				rows = append(rows, lines(table, b)...)
			}
			check(f.t, put(table, b))
		}
		return nil
	}))
	slices.Sort(rows)
	return rows
}

func madeUp(t store.Table, n, size int) *store.Batch {
	b := &store.Batch{Len: n, Ints: make([][]int64, len(t.Ints)), Blobs: make([][][]byte, len(t.Blobs)), Texts: make([][]string, len(t.Texts))}
	for i := range n {
		number := int64(i + 1)
		if t.Name == "row_keys" {
			number = int64(i / len(awkwardKeys))
		}
		for c := range b.Ints {
			b.Ints[c] = append(b.Ints[c], number+int64(c))
		}
		if c := slices.Index(t.Ints, "fence"); c >= 0 {
			b.Ints[c][i] = 0 // A store keeps its own.
		}
		for c := range b.Blobs {
			b.Blobs[c] = append(b.Blobs[c], append(make([]byte, size), awkwardKeys[i%len(awkwardKeys)]...))
		}
		for c := range b.Texts {
			b.Texts[c] = append(b.Texts[c], fmt.Sprint("é'", i))
		}
	}
	return b
}

func dumped(f *fixture) (rows []string) {
	check(f.t, f.Dump(f.t.Context(), func(t store.Table, b *store.Batch) error {
		rows = append(rows, lines(t, b)...)
		return nil
	}))
	slices.Sort(rows)
	return rows
}

func lines(t store.Table, b *store.Batch) []string {
	rows := slices.Repeat([]string{t.Name}, b.Len)
	for i := range rows {
		for _, column := range b.Ints {
			rows[i] += fmt.Sprint("|", column[i])
		}
		for _, column := range b.Blobs {
			rows[i] += "|" + string(column[i])
		}
		for _, column := range b.Texts {
			rows[i] += "|" + column[i]
		}
	}
	return rows
}

func TestARefillBringsNoOldFenceBack(t *testing.T) {
	onEachBackend(t, func(t *testing.T, f *fixture) {
		f.acquire("crm", alone)
		before := got(f.ReadHead(t.Context())).must(t)
		fillEveryTable(f)
		equal(t, got(f.ReadHead(t.Context())).must(t).Fence, before.Fence)
	})
}
