package golden

import (
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Case is something that waits for a steward's decision.
//
// It is about a row that has no link, about the [Trouble] of a link, or about a mapping's brake.
type Case struct {
	ID     model.CaseID
	Cause  Cause
	Reason string
	Opened time.Time

	Domain  model.DomainID
	Mapping model.MappingID
	Key     connector.Key
	// Record and Link are set for the trouble of a link, and Field too for that of a field.
	Record model.RecordID
	Link   LinkNo
	Field  model.FieldID
	// Candidates are the records that a row may belong to.
	Candidates []model.RecordID
	// Data is what the source held in the columns concerned.
	Data []Cell

	// Outcome is empty while the case is open.
	Outcome Action
	Closed  time.Time
	By      string
}

// A Cell is the content of one column.
type Cell struct {
	Column string
	Value  connector.Value
}

// A Cause is the kind of a case.
type Cause string

// The causes.
const (
	// RequiredMissing is a new row without a usable value for a required field.
	RequiredMissing Cause = "required_missing"
	// AmbiguousMatch is a new row that matches several records.
	AmbiguousMatch Cause = "ambiguous_match"
	// Duplicate is a new row that matches a record which has a row in that mapping.
	Duplicate Cause = "duplicate"
	// UncertainCreate is a new row that a create whose reply was lost may have made.
	UncertainCreate Cause = "uncertain_create"
	// AwaitsDelete is a new row that matches an ended record whose delete has not reached every source.
	AwaitsDelete Cause = "awaits_delete"
	// MissingKey is the rows of a mapping that have no key.
	MissingKey Cause = "missing_key"
	// RepeatedKey is a key that several rows share.
	RepeatedKey Cause = "repeated_key"
	// BadValue is a bad value that a row already had when it was linked.
	BadValue Cause = "bad_value"
	// RequiredCleared is an edit that empties a required field.
	RequiredCleared Cause = "required_cleared"
	// Flapping is a value that the hub cannot settle.
	Flapping Cause = "flapping"
	// WriteRefused is a parked write.
	WriteRefused Cause = "write_refused"
	// CrossedDelete is an edit to a row whose record was deleted elsewhere.
	CrossedDelete Cause = "crossed_delete"
	// Brake is a mass change that is held.
	Brake Cause = "brake"
)

// An Action is what a steward does with a case, or how else it was closed.
type Action string

// The actions.
const (
	Approve Action = "approve"
	Reject  Action = "reject"
	Retry   Action = "retry"
	Dismiss Action = "dismiss"
	// LinkTo links a row to one of the case's candidates.
	LinkTo Action = "link"

	// Superseded and CauseGone close a case without a steward.
	Superseded Action = "superseded"
	CauseGone  Action = "cause_gone"
)

// Actions lists what a steward can do with the case.
func (c *Case) Actions() []Action {
	switch c.Cause {
	case Duplicate, AmbiguousMatch, UncertainCreate:
		if len(c.Candidates) == 1 {
			return []Action{Approve, LinkTo, Reject, Retry, Dismiss}
		}
		return []Action{LinkTo, Reject, Retry, Dismiss}
	case RequiredMissing, RepeatedKey, WriteRefused:
		return []Action{Retry, Dismiss}
	case BadValue, AwaitsDelete:
		return []Action{Reject, Retry, Dismiss}
	case RequiredCleared, Flapping:
		return []Action{Approve, Reject, Dismiss}
	case CrossedDelete, Brake:
		return []Action{Approve, Reject}
	default:
		return []Action{Dismiss}
	}
}

// Records lists the records that the case names.
func (c *Case) Records() []model.RecordID {
	if c.Record != 0 {
		return []model.RecordID{c.Record}
	}
	return c.Candidates
}

func (c *Case) rowKey() RowKey { return RowKey{c.Mapping, c.Key} }

// row returns the row of a case that is about one, as it was read.
func (c *Case) row(m *model.Mapping) connector.Row {
	row := connector.Row{Key: c.Key, Values: make([]connector.Value, len(m.Columns))}
	for _, cell := range c.Data {
		if col := m.Column(cell.Column); col != nil {
			row.Values[col.Index] = cell.Value
		}
	}
	return row
}
