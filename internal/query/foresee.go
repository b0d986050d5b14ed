package query

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// Foresee returns what the sources would lack of a record after an action on it, as far as that is new or
// carries one of some fields. If the action is refused, that is the error. Nothing is saved.
func (r *Reader) Foresee(ctx context.Context, id model.RecordID, fields []*model.Field, act func(*golden.Set) error) ([]Debt, error) {
	var debts []golden.Debt
	var refusal error
	facts := golden.NewFacts()
	decision, err := r.decide(ctx, facts, func(s *golden.Set) {
		before := s.Debts(id)
		if refusal = act(s); refusal == nil {
			debts = slices.DeleteFunc(s.Debts(id), func(d golden.Debt) bool {
				return !carries(d, fields) && slices.ContainsFunc(before, func(old golden.Debt) bool { return sameDebt(old, d) })
			})
		}
	})
	if err = cmp.Or(err, refusal); err != nil {
		return nil, err
	}
	for _, revision := range decision.Records {
		facts.Records[revision.After.ID] = revision.After
	}
	// The cases that would hold these up are not open yet.
	return r.debts(id, facts.Records, nil, debts), nil
}

// suppose is decide for a caller that only looks.
func (r *Reader) suppose(ctx context.Context, facts *golden.Facts, do func(*golden.Set, *golden.Facts)) error {
	_, err := r.decide(ctx, facts, func(s *golden.Set) { do(s, facts) })
	return err
}

// decide calls do until it lacks no facts, and saves nothing. It asks no service either: those have failed.
func (r *Reader) decide(ctx context.Context, facts *golden.Facts, do func(*golden.Set)) (golden.Decision, error) {
	now, head := time.Now().UTC(), r.view.Head
	moment := golden.Moment{Time: now, Began: now, Tick: head.Tick, NextID: head.NextID, NextPosition: head.NextPosition}
	for facts.Answers = map[golden.CallKey]golden.Answer{}; ; {
		decision, needs := golden.Decide(r.view.Model, facts, moment, do)
		if needs.Empty() {
			return decision, nil
		}
		for _, c := range needs.Calls {
			facts.Answers[c.Key()] = golden.Answer{Err: errors.New("not asked")}
		}
		if err := r.store.Load(ctx, facts, needs); err != nil {
			return golden.Decision{}, err
		}
	}
}

func sameDebt(a, b golden.Debt) bool {
	sameLink := a.Link == b.Link || a.Link != nil && b.Link != nil && a.Link.No == b.Link.No
	return sameLink && a.Mapping == b.Mapping && a.Purpose == b.Purpose && a.Field == b.Field && a.Hold == b.Hold
}

// Stored returns the record of a name as the store has it, for a caller that means to change it.
func (r *Reader) Stored(ctx context.Context, domain, name string) (*golden.Record, error) {
	return r.find(ctx, domain, name)
}

// Changes shows what a steward's values would change in a record.
func (r *Reader) Changes(rec *golden.Record, values []golden.Statement) []Change {
	var changes []Change
	for _, v := range values {
		if f, old := r.field(rec.Domain, v.Field), rec.Field(v.Field).Value; !old.Equal(v.Value) {
			changes = append(changes, r.change(f, old, v.Value, golden.Steward))
		}
	}
	return changes
}
