package sim

import (
	"context"
	"errors"
	"slices"

	"github.com/syncline/syncline/internal/golden"
)

// decideCases is a steward who knows which customer is which, and otherwise decides as the dice fall.
// It returns how many cases were open.
func (r *run) decideCases(ctx context.Context) int {
	cases, err := r.openCases(ctx)
	if err != nil {
		r.expect(err)
		return 0
	}
	for _, c := range cases {
		v := golden.Verdict{Action: pick(r.dice, []golden.Action{golden.Approve, golden.Reject})}
		switch c.Cause {
		case golden.WriteRefused, golden.AwaitsDelete:
			v.Action = golden.Retry
		case golden.Flapping:
			v.Action = golden.Reject
		case golden.Duplicate, golden.AmbiguousMatch, golden.UncertainCreate:
			v = r.identify(ctx, c)
		}
		r.tracef("a steward says %s to %s of mapping %d key %q", v.Action, c.Cause, c.Mapping, c.Key)
		if err := r.engine.Resolve(ctx, c.ID, v); err != nil && !errors.Is(err, golden.ErrDecided) && !errors.Is(err, golden.ErrOutdated) {
			r.expect(err)
		}
	}
	return len(cases)
}

// identify links a row to the candidate that is its customer, or else makes it a record of its own.
func (r *run) identify(ctx context.Context, c *golden.Case) golden.Verdict {
	records, err := r.auditor.Records(ctx, c.Candidates)
	if err != nil {
		panic(err)
	}
	customer := c.Data[slices.IndexFunc(c.Data, func(cell golden.Cell) bool { return cell.Column == email })].Value.Text()
	// Of a user's row and the hub's own, the hub's is decided first, and the other is then a duplicate.
	rows := r.ledger.rowsWhere(func(row *rowStory) bool {
		return row.live && row.customer == customer && row.system == r.systems[c.Mapping-1]
	})
	if c.Cause == golden.UncertainCreate && len(rows) > 1 && slices.ContainsFunc(rows, func(row *rowStory) bool {
		return row.key != c.Key && row.creation != nil && row == rows[len(rows)-1] && !r.isLinked(ctx, row.system, row.key)
	}) {
		return golden.Verdict{Action: golden.Retry}
	}
	for _, id := range c.Candidates {
		if customerOf(records[id]) == customer {
			return golden.Verdict{Action: golden.LinkTo, Record: id}
		}
	}
	return golden.Verdict{Action: golden.Reject}
}
