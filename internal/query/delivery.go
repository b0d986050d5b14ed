package query

import (
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A Delivery is how an event stands in a mapping that it concerns.
type Delivery struct {
	MappingName
	State DeliveryState
	// Reason says why it is not delivered, and Case names the one that must be decided first, if any.
	Reason, Case string
}

// A DeliveryState says whether a source has got a change. Of a change's fields, the one that has fared worst counts.
type DeliveryState int

// The states, from best to worst.
const (
	// Delivered says that the source has the change, or a later one.
	Delivered DeliveryState = iota
	// NotSent says that the source is meant to go without.
	NotSent
	StillOwed
	Refused
)

func (s DeliveryState) String() string {
	return [...]string{"delivered", "withheld", "owed", "refused"}[s]
}

func deliveryTo(m *model.Mapping, e *golden.Entry, rec *golden.Record, debts []golden.Debt, explain func(golden.Debt) Debt) (_ Delivery, concerned bool) {
	if m.IsImplied || !m.Direction.Writes() {
		return Delivery{}, false
	}
	var fields []*model.Field
	for _, f := range m.Domain.Fields {
		if slices.ContainsFunc(e.Changes, func(c golden.Change) bool { return c.Field == f.ID }) {
			fields = append(fields, f)
		}
	}
	worst := Delivery{MappingName: NameOf(m)}
	for _, d := range debts {
		whole := e.Op != golden.Updated && slices.Contains([]golden.Purpose{golden.ToCreate, golden.ToRestore, golden.ToDelete}, d.Purpose)
		if state := stateOfDebt(d); d.Mapping == m && d.Purpose != 0 && state > worst.State && (whole || carries(d, fields)) {
			debt := explain(d)
			worst.State, worst.Reason, worst.Case = state, debt.Reason, debt.Case
		}
	}
	if m.ID == e.Mapping && !e.Undo && e.Steward == "" {
		return worst, worst.State > NotSent // This is where it came from.
	}
	arrived := golden.Linked
	if e.Op == golden.Ended {
		arrived = golden.Deleted
	}
	hasRow := slices.ContainsFunc(rec.Links, func(l *golden.Link) bool { return l.Mapping == m.ID && l.State == arrived })
	takes := e.Op != golden.Updated || carries(golden.Debt{Mapping: m, Purpose: golden.ToCreate}, fields)
	return worst, worst.State != Delivered || hasRow && takes
}

func stateOfDebt(d golden.Debt) DeliveryState {
	switch {
	case d.Hold == golden.IsParked:
		return Refused
	case d.Hold.Lasts():
		return NotSent
	default:
		return StillOwed
	}
}
