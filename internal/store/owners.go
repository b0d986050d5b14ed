package store

import (
	"context"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store/codec"
)

// owners are records, cases and log entries that were read without stopping at damage.
type owners struct {
	records map[model.RecordID]*golden.Record
	cases   map[model.CaseID]*golden.Case
	// rows are all that they call for in the lookups.
	rows map[lookupRow]bool
	// damaged has the ids and positions of those that could not be read. What they call for is unknown.
	damaged map[int64]bool
}

// readOwners takes ids and positions alike. An id includes the time, and so is far above any position.
func (r Reader) readOwners(ctx context.Context, ids []int64) (*owners, error) {
	o := &owners{
		records: map[model.RecordID]*golden.Record{}, cases: map[model.CaseID]*golden.Case{},
		rows: map[lookupRow]bool{}, damaged: map[int64]bool{},
	}
	for _, table := range []struct {
		sql  string
		keep func(id, run int64, body []byte) ([]lookupRow, error)
	}{
		{"SELECT id, id, body FROM records WHERE id IN ({rows})", o.keepRecord},
		{"SELECT id, id, body FROM cases WHERE id IN ({rows})", o.keepCase},
		{"SELECT position, run, body FROM log WHERE position IN ({rows})", o.keepEntry},
	} {
		if err := r.queryBatch(ctx, table.sql, nil, batchOf(distinct(ids)), func(scan Scan) error {
			var id, run int64
			var body []byte
			if err := scan(&id, &run, &body); err != nil {
				return err
			}
			rows, damage := table.keep(id, run, body)
			for _, row := range rows {
				o.rows[row] = true
			}
			o.damaged[id] = damage != nil
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return o, nil
}

func (o *owners) keepRecord(id, _ int64, body []byte) ([]lookupRow, error) {
	rec, err := codec.DecodeRecord(model.RecordID(id), body)
	if err != nil {
		return nil, err
	}
	o.records[rec.ID] = rec
	return rowsOfRecord(rec), nil
}

func (o *owners) keepCase(id, _ int64, body []byte) ([]lookupRow, error) {
	c, err := codec.DecodeCase(model.CaseID(id), body)
	if err != nil {
		return nil, err
	}
	o.cases[c.ID] = c
	return rowsOfCase(c), nil
}

func (*owners) keepEntry(position, run int64, body []byte) ([]lookupRow, error) {
	e := golden.Entry{Position: golden.Position(position), Run: model.RunID(run)}
	if err := codec.DecodeEntry(body, &e); err != nil {
		return nil, err
	}
	return rowsOfEntry(&e), nil
}

// link returns the link that a record has with a key, or nil.
func (o *owners) link(id model.RecordID, k golden.RowKey) *golden.Link {
	if rec := o.records[id]; rec != nil {
		if i := slices.IndexFunc(rec.Links, func(l *golden.Link) bool { return l.Mapping == k.Mapping && l.Key == k.Key }); i >= 0 {
			return rec.Links[i]
		}
	}
	return nil
}

// disowns reports whether a record certainly has no link with a key.
func (o *owners) disowns(id model.RecordID, k golden.RowKey) bool {
	return !o.damaged[int64(id)] && o.link(id, k) == nil
}
