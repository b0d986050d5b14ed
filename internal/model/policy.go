package model

import (
	"slices"
	"time"
)

// Ops is a set of the operations on a row.
type Ops uint8

// The operations.
const (
	Creates Ops = 1 << iota
	Updates
	Deletes

	AllOps = Creates | Updates | Deletes
)

// Accepts reports whether the hub takes an operation from the source.
func (m *Mapping) Accepts(op Ops) bool { return m.Direction.Reads() && m.NotAccepted&op == 0 }

// Sends reports whether the hub sends an operation to the source.
func (m *Mapping) Sends(op Ops) bool { return m.Direction.Writes() && m.NotSent&op == 0 }

// An Approval says which changes wait for a steward. The zero Approval holds none.
type Approval struct {
	Create, Delete bool
	// Update names fields, and no groups.
	Update []string
	// When, if set, narrows all three. It sees the record as it would be, and as it was under [OldPrefix].
	When *Expression
}

// Guards reports whether the approval names a field.
func (a *Approval) Guards(f *Field) bool { return slices.Contains(a.Update, f.Name) }

// CompareWithin returns the longest time between two full comparisons. Each confirms every link.
func (m *Mapping) CompareWithin() time.Duration {
	if m.RefreshAfter > 0 {
		return min(m.CompareEvery, m.RefreshAfter)
	}
	return m.CompareEvery
}
