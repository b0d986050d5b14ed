package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store/codec"
)

// A RefusalFilter picks log entries. The zero filter picks all.
type RefusalFilter struct {
	Run      model.RunID
	Mappings []model.MappingID
}

// Picks reports whether Refusals would return an entry.
func (f RefusalFilter) Picks(e *golden.Entry) bool {
	return len(e.Refusals) > 0 && (f.Run == 0 || f.Run == e.Run) && (len(f.Mappings) == 0 || slices.Contains(f.Mappings, e.Mapping))
}

// A LogEntry is an entry, and the domain of its record.
type LogEntry struct {
	golden.Entry
	Domain model.DomainID
}

// Refusals returns the next log entries before a position that have a refusal, newest first.
// It reads no other entry, however many there are.
func (r Reader) Refusals(ctx context.Context, f RefusalFilter, before golden.Position, limit int) ([]LogEntry, error) {
	sql, args := "SELECT position FROM refusals WHERE position < ?", []any{int64(before)}
	if f.Run != 0 {
		sql, args = sql+" AND run = ?", append(args, int64(f.Run))
	}
	if len(f.Mappings) > 0 {
		sql += " AND mapping IN (?" + strings.Repeat(", ?", len(f.Mappings)-1) + ")"
		for _, m := range f.Mappings {
			args = append(args, int64(m))
		}
	}
	positions, err := integers[golden.Position](ctx, r, sql+" ORDER BY position DESC LIMIT ?", append(args, limit)...)
	if err != nil {
		return nil, err
	}
	return r.Entries(ctx, positions)
}

// Entries returns the log entries at some positions, newest first.
func (r Reader) Entries(ctx context.Context, positions []golden.Position) ([]LogEntry, error) {
	const sql = `SELECT position, previous, record, run, coalesce((SELECT domain FROM records WHERE id = log.record), 0), body
		FROM log WHERE position IN ({rows})`
	var entries []LogEntry
	err := r.queryBatch(ctx, sql, nil, batchOf(positions), func(scan Scan) error {
		var position, previous, record, run, domain int64
		var body []byte
		if err := scan(&position, &previous, &record, &run, &domain, &body); err != nil {
			return err
		}
		e := golden.Entry{Position: golden.Position(position), Previous: golden.Position(previous), Record: model.RecordID(record), Run: model.RunID(run)}
		if err := codec.DecodeEntry(body, &e); err != nil {
			return fmt.Errorf("the history of record %s: %w", e.Record, err)
		}
		entries = append(entries, LogEntry{e, model.DomainID(domain)})
		return nil
	})
	slices.SortFunc(entries, func(a, b LogEntry) int { return cmp.Compare(b.Position, a.Position) })
	return entries, err
}

func (tx *Tx) saveRefusals(ctx context.Context, d golden.Decision) error {
	var b Batch
	for i := range d.Log {
		if e := &d.Log[i]; len(e.Refusals) > 0 {
			b.add([]int64{int64(e.Position), int64(e.Run), int64(e.Mapping)})
		}
	}
	return tx.execBatch(ctx, "INSERT INTO refusals (position, run, mapping) {rows}", &b)
}
