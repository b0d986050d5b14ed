package ingest

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// readColumns returns the columns from which a mapping takes edits.
func readColumns(m *model.Mapping) (columns []*model.Column) {
	for _, e := range m.Entries {
		if e.Direction.Reads() {
			columns = append(columns, e.Columns...)
		}
	}
	return columns
}

func (sc *scan) noteShown(rows []connector.Row) {
	sc.unshown = slices.DeleteFunc(sc.unshown, func(c *model.Column) bool {
		return slices.ContainsFunc(rows, func(row connector.Row) bool { return !row.Values[c.Index].IsAbsent() })
	})
}

// verifyColumns stops a mapping if a column that held values is in no row of a whole scan. That is all that shows
// of a renamed property in a source without a schema, whose edits would otherwise be missed for good.
// One batch of links is asked what it held, since this recurs with each scan while a column has never been filled.
func (p *pass) verifyColumns(ctx context.Context, sc *scan) error {
	if len(sc.unshown) == 0 || sc.roll.shown == 0 {
		return nil
	}
	keys, err := p.port.Reader().KeyPage(ctx, golden.RowKey{Mapping: p.mapping.ID}, engine.BatchSize)
	if err != nil {
		return err
	}
	var ids []model.RecordID
	for _, k := range keys {
		if k.Record != 0 && sc.roll.isShown(k.Key) {
			ids = append(ids, k.Record)
		}
	}
	records, err := p.port.Reader().Records(ctx, ids)
	if err != nil {
		return err
	}
	for _, c := range sc.unshown {
		if slices.ContainsFunc(ids, func(id model.RecordID) bool { return records[id] != nil && records[id].HoldsValue(p.mapping, c) }) {
			return &engine.SourceError{Err: &engine.MisfitError{Findings: []model.Finding{{Column: c.Name, Problem: connector.Problem{
				What:   fmt.Sprintf("no record of %s has %q any more", p.mapping, c.Name),
				Remedy: "map what has taken its place, or remove the field from the mapping; if a service leaves out what is empty, set `omits_nulls: true`",
			}}}}}
		}
	}
	return nil
}
