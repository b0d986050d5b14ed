package store

import (
	"context"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A LossState is how far a change that waits for the brake has got.
type LossState int

// The states of a loss. Their numbers are stored, and never change.
const (
	// Waiting has not been weighed yet. It is the state of a new loss.
	Waiting LossState = iota
	// Held waits for a steward.
	Held
	// ToApply and ToRevert wait for the job that releases them.
	ToApply
	ToRevert
)

// A RecordLoss is one hazard of one record.
type RecordLoss struct {
	Record model.RecordID
	Hazard golden.Hazard
}

// TallyLosses counts a mapping's losses in one state.
func (r Reader) TallyLosses(ctx context.Context, m model.MappingID, state LossState) ([]golden.Tally, error) {
	var tallies []golden.Tally
	err := r.query(ctx, "SELECT hazard, count(*) FROM losses WHERE mapping = ? AND state = ? GROUP BY hazard ORDER BY hazard",
		[]any{int64(m), int64(state)}, func(scan Scan) error {
			var hazard, n int64
			err := scan(&hazard, &n)
			tallies = append(tallies, golden.Tally{Hazard: golden.Hazard(hazard), Records: int(n)})
			return err
		})
	return tallies, err
}

// MoveLosses puts all of a mapping's losses in one state into another.
func (tx *Tx) MoveLosses(ctx context.Context, m model.MappingID, from, to LossState) error {
	return tx.exec(ctx, "UPDATE losses SET state = ? WHERE mapping = ? AND state = ?", int64(to), int64(m), int64(from))
}

// Losses returns a mapping's losses in one state from the next records after an id, in order.
// It returns all those of a record or none.
func (r Reader) Losses(ctx context.Context, m model.MappingID, state LossState, after model.RecordID, records int) ([]RecordLoss, error) {
	const sql = `SELECT record, hazard FROM losses WHERE mapping = ? AND state = ? AND record > ? AND record <= (
		SELECT max(record) FROM (
			SELECT DISTINCT record FROM losses WHERE mapping = ? AND state = ? AND record > ? ORDER BY record LIMIT ?
		) AS page
	) ORDER BY record, hazard`
	var losses []RecordLoss
	err := r.query(ctx, sql, []any{int64(m), int64(state), int64(after), int64(m), int64(state), int64(after), records}, func(scan Scan) error {
		var record, hazard int64
		err := scan(&record, &hazard)
		losses = append(losses, RecordLoss{model.RecordID(record), golden.Hazard(hazard)})
		return err
	})
	return losses, err
}
