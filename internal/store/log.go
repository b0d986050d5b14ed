package store

import (
	"context"
	"fmt"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store/codec"
)

// History returns all log entries of a record, oldest first.
func (r Reader) History(ctx context.Context, rec *golden.Record) ([]golden.Entry, error) {
	// Each entry names the one before it, which spares the log an index by record.
	const sql = `WITH RECURSIVE chain AS (
		SELECT position, previous, run, body FROM log WHERE position = ?
		UNION ALL SELECT log.position, log.previous, log.run, log.body FROM log JOIN chain ON log.position = chain.previous
	) SELECT position, previous, run, body FROM chain ORDER BY position`
	var entries []golden.Entry
	err := r.query(ctx, sql, []any{int64(rec.LastEntry)}, func(scan Scan) error {
		var position, previous, run int64
		var body []byte
		if err := scan(&position, &previous, &run, &body); err != nil {
			return err
		}
		e := golden.Entry{Position: golden.Position(position), Previous: golden.Position(previous), Record: rec.ID, Run: model.RunID(run)}
		if err := codec.DecodeEntry(body, &e); err != nil {
			return fmt.Errorf("the history of record %s: %w", rec.ID, err)
		}
		entries = append(entries, e)
		return nil
	})
	return entries, err
}

func (tx *Tx) saveLog(ctx context.Context, d golden.Decision) error {
	var b Batch
	for i := range d.Log {
		e := &d.Log[i]
		b.add([]int64{int64(e.Position), int64(e.Previous), int64(e.Record), int64(e.Run)}, codec.EncodeEntry(e))
	}
	return tx.execBatch(ctx, "INSERT INTO log (position, previous, record, run, body) {rows}", &b)
}

// A Run is one whole read, delivery or steward action, with everything that it caused.
type Run struct {
	ID   model.RunID
	Kind RunKind
	// Mapping is zero for a run that concerns no one mapping.
	Mapping model.MappingID
	At      time.Time
	// Changed counts the versions and links that the run made.
	Changed int
}

// A RunKind says what started a run.
type RunKind string

// The kinds of run.
const (
	ReadRun    RunKind = "read"
	WriteRun   RunKind = "write"
	StewardRun RunKind = "steward"
	// UpkeepRun follows from a changed config, or from a change to a record that others refer to.
	UpkeepRun RunKind = "upkeep"
)

// AddToRun saves a run, or adds its count to that of the run with its id.
func (tx *Tx) AddToRun(ctx context.Context, run Run) error {
	return tx.exec(ctx, "INSERT INTO runs (id, kind, mapping, at, changed) VALUES (?, ?, ?, ?, ?) "+
		"ON CONFLICT (id) DO UPDATE SET changed = runs.changed + excluded.changed",
		int64(run.ID), string(run.Kind), int64(run.Mapping), run.At.UnixMicro(), run.Changed)
}

// Runs returns the next runs before an id that changed something, newest first.
func (r Reader) Runs(ctx context.Context, before model.RunID, limit int) ([]Run, error) {
	var runs []Run
	err := r.query(ctx, "SELECT id, kind, mapping, at, changed FROM runs WHERE id < ? AND changed > 0 ORDER BY id DESC LIMIT ?",
		[]any{int64(before), limit}, func(scan Scan) error {
			var id, mapping, at, changed int64
			var kind string
			err := scan(&id, &kind, &mapping, &at, &changed)
			runs = append(runs, Run{model.RunID(id), RunKind(kind), model.MappingID(mapping), time.UnixMicro(at).UTC(), int(changed)})
			return err
		})
	return runs, err
}
