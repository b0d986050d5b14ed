package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// ErrNoCase is returned for an id that names no case.
var ErrNoCase = errors.New("there is no such case")

// Resolve carries out a steward's verdict on a case. Of two that decide at once, the second gets
// an error that wraps [golden.ErrDecided].
func (e *Engine) Resolve(ctx context.Context, id model.CaseID, v golden.Verdict) error {
	return e.update(ctx, func(ctx context.Context, t *txn) error {
		c, err := t.Case(ctx, id)
		switch {
		case err != nil:
			return err
		case c == nil:
			return ErrNoCase
		case c.Outcome != "":
			return fmt.Errorf("%w (%s)", golden.ErrDecided, c.Outcome)
		}
		run := &Run{Kind: store.StewardRun, Mapping: c.Mapping}
		if _, err := t.decide(ctx, run, func(s *golden.Set) error { return s.Resolve(c, v) }); err != nil || c.Cause != golden.Brake {
			return err
		}
		if err := t.ChangeState(ctx, c.Mapping, func(s *store.MappingState) { s.Braking, s.Passed = false, nil }); err != nil {
			return err
		}
		return t.release(ctx, run, store.Held, v.Action == golden.Approve)
	})
}

// Merge makes two records one, which has the id of keep.
func (e *Engine) Merge(ctx context.Context, keep, other model.RecordID) error {
	return e.act(ctx, func(s *golden.Set) error { return s.Merge(keep, other) })
}

// Correct gives a record a steward's values and pins.
func (e *Engine) Correct(ctx context.Context, id model.RecordID, c golden.Correction) error {
	return e.act(ctx, func(s *golden.Set) error { return s.Correct(id, c) })
}

// End ends a record for a steward.
func (e *Engine) End(ctx context.Context, id model.RecordID, by string) error {
	return e.act(ctx, func(s *golden.Set) error { return s.End(id, by) })
}

// Restore makes an ended record live again for a steward.
func (e *Engine) Restore(ctx context.Context, id model.RecordID, by string) error {
	return e.act(ctx, func(s *golden.Set) error { return s.Restore(id, by) })
}

// Unlink parts a row from its record for a steward.
func (e *Engine) Unlink(ctx context.Context, row golden.RowKey, by string) error {
	return e.act(ctx, func(s *golden.Set) error { return s.Unlink(row, by) })
}

// act carries out one action of a steward, as a run of its own.
func (e *Engine) act(ctx context.Context, do func(*golden.Set) error) error {
	return e.update(ctx, func(ctx context.Context, t *txn) error {
		_, err := t.decide(ctx, &Run{Kind: store.StewardRun}, do)
		return err
	})
}
