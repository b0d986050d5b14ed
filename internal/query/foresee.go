package query

import (
	"context"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// Foresee returns what the sources would lack of a record after an action on it, as far as that is new or
// carries one of some fields. If the action is refused, that is the error. Nothing is saved.
func (r *Reader) Foresee(ctx context.Context, id model.RecordID, fields []*model.Field, act func(*golden.Set) error) ([]Debt, error) {
	var debts []Debt
	var refusal error
	err := r.suppose(ctx, golden.NewFacts(), func(s *golden.Set, _ *golden.Facts) {
		before := s.Debts(id)
		if refusal = act(s); refusal != nil {
			return
		}
		// The cases that would hold these up are not open yet.
		debts = r.debts(id, nil, slices.DeleteFunc(s.Debts(id), func(d golden.Debt) bool {
			return !carries(d, fields) && slices.ContainsFunc(before, func(old golden.Debt) bool { return sameDebt(old, d) })
		}))
	})
	if err != nil {
		return nil, err
	}
	return debts, refusal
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
			changes = append(changes, Change{Field: f.Name, Old: r.value(f, old), New: r.value(f, v.Value), Rule: golden.Steward.String()})
		}
	}
	return changes
}
