package store

import (
	"context"
	"fmt"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store/codec"
)

// History returns all log entries of a record, oldest first.
func (r Reader) History(ctx context.Context, rec *golden.Record) ([]golden.Entry, error) {
	return r.HistoryAfter(ctx, rec, 0)
}

// HistoryAfter is History from the entry after a position on.
func (r Reader) HistoryAfter(ctx context.Context, rec *golden.Record, after golden.Position) ([]golden.Entry, error) {
	if rec.LastEntry <= after {
		return nil, nil
	}
	var entries []golden.Entry
	err := r.chains(ctx, []golden.Position{rec.LastEntry}, after+1, func(e *golden.Entry) { entries = append(entries, *e) })
	return entries, err
}

// chains calls each for some entries and for those before them in their records, as far back as a position, oldest first.
func (r Reader) chains(ctx context.Context, last []golden.Position, from golden.Position, each func(*golden.Entry)) error {
	// Each entry names the one before it, which spares the log an index by record.
	const sql = `WITH RECURSIVE bound AS (SELECT CAST(? AS bigint) AS first_position), chain AS (
		SELECT position, previous, record, run, body FROM log WHERE position IN ({rows})
		UNION ALL SELECT log.position, log.previous, log.record, log.run, log.body FROM chain JOIN log ON log.position = chain.previous
		WHERE chain.previous >= (SELECT first_position FROM bound)
	) SELECT position, previous, record, run, body FROM chain ORDER BY position`
	return r.queryBatch(ctx, sql, []any{int64(from)}, batchOf(last), scanEntry(each))
}

// RunEntries returns the next entries of a run after a position, oldest first.
func (r Reader) RunEntries(ctx context.Context, run Run, after golden.Position, limit int) ([]golden.Entry, error) {
	var entries []golden.Entry
	err := r.query(ctx, "SELECT position, previous, record, run, body FROM log WHERE position > ? AND position <= ? AND run = ? ORDER BY position LIMIT ?",
		[]any{int64(max(after, run.First-1)), int64(run.Last), int64(run.ID), limit}, scanEntry(func(e *golden.Entry) { entries = append(entries, *e) }))
	return entries, err
}

func scanEntry(keep func(*golden.Entry)) func(Scan) error {
	return func(scan Scan) error {
		var position, previous, record, run int64
		var body []byte
		if err := scan(&position, &previous, &record, &run, &body); err != nil {
			return err
		}
		e := &golden.Entry{Position: golden.Position(position), Previous: golden.Position(previous), Record: model.RecordID(record), Run: model.RunID(run)}
		if err := codec.DecodeEntry(body, e); err != nil {
			return fmt.Errorf("the history of record %s: %w", e.Record, err)
		}
		keep(e)
		return nil
	}
}

func (tx *Tx) saveLog(ctx context.Context, d golden.Decision) error {
	var b Batch
	for i := range d.Log {
		e := &d.Log[i]
		b.add([]int64{int64(e.Position), int64(e.Previous), int64(e.Record), int64(e.Run)}, codec.EncodeEntry(e))
	}
	return tx.execBatch(ctx, "INSERT INTO log (position, previous, record, run, body) {rows}", &b)
}
