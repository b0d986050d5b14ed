package golden

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Case is something that waits for a steward's decision.
//
// It is about a row that has no link, about a link, about what a record is to send a mapping, about
// a mapping's brake, or about an event that a stream has not sent.
type Case struct {
	ID     model.CaseID
	Cause  Cause
	Reason string
	Opened time.Time
	// Run has opened it. It is zero if a stream has.
	Run model.RunID

	Domain  model.DomainID
	Mapping model.MappingID
	Key     connector.Key
	// Record is set unless the case is about a row or the brake. Link is set if it is about a link, and
	// Field too if it is about one field of that.
	Record model.RecordID
	Link   LinkNo
	Field  model.FieldID
	// Candidates are the records that a row may belong to.
	Candidates []model.RecordID
	// Evidence says why, for those of them that a match rule has found.
	Evidence []Evidence
	// Matches lead the records that a waiting row will match to its case, so that they become candidates.
	Matches []MatchKey
	// Data is what the source held in the columns concerned.
	Data []Cell
	// Step is the number of the step that failed.
	Step int
	// Waiver is what stewards have decided in the earlier cases of a row, as it is now.
	Waiver *Waiver
	// Questions hold back the creates of the record that the row may become.
	Questions []Question
	// Unsent is the record of an event that was too large for the stream that Key names. Such a case has no mapping
	// and names no record, so it takes part in no decision.
	Unsent model.RecordID

	// Outcome is empty while the case is open.
	Outcome Action
	Closed  time.Time
	By      string
}

// A Cell is the content of one column.
type Cell struct {
	Column string
	Value  connector.Value
	// Was is what the column held before, if the case is about a change.
	Was connector.Value
}

// A Cause is the kind of a case.
type Cause string

// The causes.
const (
	// RequiredMissing is a new row without a usable value for a required field.
	RequiredMissing Cause = "required_missing"
	// AmbiguousMatch is a new row that matches several records.
	AmbiguousMatch Cause = "ambiguous_match"
	// UncertainMatch is a new row of which a learned rule cannot tell whether it belongs to a record.
	UncertainMatch Cause = "uncertain_match"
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
	// Oversize is a row past the size limit.
	Oversize Cause = "oversize"
	// OversizeEvent is an event past the size limit of a stream.
	OversizeEvent Cause = "oversize_event"
	// InvalidRow is an observation with a bad value, in a domain that has those reviewed.
	InvalidRow Cause = "invalid"
	// StepFailed is an observation that a step did not let through.
	StepFailed Cause = "step_failed"
	// Approval is a create, edit or delete in a source that waits for a steward.
	Approval Cause = "approval"
	// SendApproval is the same for a change that is to be sent.
	SendApproval Cause = "send_approval"
	// BadItems is a collection whose items cannot be told apart, or are too many.
	BadItems Cause = "bad_items"
	// Unresolved is a reference whose target is not known.
	Unresolved Cause = "unresolved"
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
	// MaybeErased is a row that may be an erased person's, or somebody else's.
	MaybeErased Cause = "maybe_erased"
	// Brake is a mass change that is held.
	Brake Cause = "brake"
)

// Causes lists every cause.
func Causes() []Cause {
	return []Cause{
		RequiredMissing, AmbiguousMatch, UncertainMatch, Duplicate, UncertainCreate, AwaitsDelete, MissingKey, RepeatedKey, Oversize, InvalidRow,
		StepFailed, Approval, SendApproval, BadItems, Unresolved, BadValue, RequiredCleared, Flapping, WriteRefused, CrossedDelete, MaybeErased, Brake,
		ForgottenLink, ForgottenRow, Diverged, OversizeEvent, UnsettledCreate,
	}
}

// isOfIdentity reports whether a case of this cause asks which record a row belongs to.
func (c Cause) isOfIdentity() bool {
	return c == AmbiguousMatch || c == UncertainMatch || c == Duplicate || c == UncertainCreate || c == AwaitsDelete || c == ForgottenLink
}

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
	// Create makes a row a record of its own, whatever it matches.
	Create Action = "create"
	// EditAndRetry puts a steward's values in the place of the source's.
	EditAndRetry Action = "edit"
	// Skip goes on without the step that failed.
	Skip Action = "skip"
	// Restore makes the case's ended record live again.
	Restore Action = "restore"

	// Superseded and CauseGone close a case without a steward.
	Superseded Action = "superseded"
	CauseGone  Action = "cause_gone"
)

// Actions lists what a steward can do with the case.
func (c *Case) Actions() []Action {
	switch c.Cause {
	case Duplicate, AmbiguousMatch, UncertainMatch, UncertainCreate, ForgottenLink:
		actions := []Action{Approve, LinkTo, Create, Reject, Retry, EditAndRetry, Dismiss}
		if c.Cause == UncertainCreate || c.Cause == ForgottenLink {
			actions = []Action{Approve, LinkTo, Create, Reject, Retry, Dismiss}
		}
		if len(c.Candidates) > 1 {
			return actions[1:]
		}
		return actions
	case MaybeErased:
		return []Action{Approve, Create, Retry}
	case AwaitsDelete:
		return []Action{Restore, Create, Reject, Retry, Dismiss}
	case RequiredMissing, WriteRefused, Unresolved:
		return []Action{Retry, EditAndRetry, Dismiss}
	case RepeatedKey, Oversize, OversizeEvent:
		return []Action{Retry, Dismiss}
	case BadItems:
		return []Action{Retry, Reject}
	case BadValue:
		return []Action{Reject, Retry, EditAndRetry, Dismiss}
	case InvalidRow:
		return []Action{Approve, Reject, Retry, EditAndRetry, Dismiss}
	case StepFailed:
		return []Action{Retry, Skip, EditAndRetry, Reject, Dismiss}
	case RequiredCleared:
		return []Action{Approve, Reject, EditAndRetry, Dismiss}
	case Flapping:
		return []Action{Approve, Reject, Dismiss}
	case CrossedDelete:
		return []Action{Approve, Restore, Reject}
	case Approval:
		if len(c.Data) > 0 {
			return []Action{Approve, Reject, EditAndRetry}
		}
		return []Action{Approve, Reject}
	case SendApproval, Brake, Diverged, ForgottenRow, UnsettledCreate:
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

// Stamp stands for what can change in a case without superseding it.
func (c *Case) Stamp() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, c.Candidates, c.Reason)))
}

func (c *Case) rowKey() RowKey { return RowKey{c.Mapping, c.Key} }

// row returns the row of a case that is about one, as it was read.
func (c *Case) row(m *model.Mapping) connector.Row {
	row := connector.Row{Key: c.Key, Values: c.stated(m)}
	for _, cell := range c.Data {
		if col := m.Column(cell.Column); col != nil && m.IsChannel() {
			row.Values[col.Index] = orNull(cell.Value)
		}
	}
	return row
}

// stated returns the values of a case's row. Those of a channel are absent where no push has given one.
func (c *Case) stated(m *model.Mapping) []connector.Value {
	values := make([]connector.Value, len(m.Columns))
	for _, cell := range c.Data {
		if col := m.Column(cell.Column); col != nil {
			values[col.Index] = cell.Value
		}
	}
	return values
}

func (c *Case) waiver() Waiver {
	if c == nil || c.Waiver == nil {
		return Waiver{}
	}
	return *c.Waiver
}

// appendCells adds the columns of an entry to the data of a case, unless another of its bundle has added
// the same. They differ where the hub has overwritten one edit, and a steward must see both.
func appendCells(data []Cell, e *model.Entry, content, was connector.Value) []Cell {
	for i, c := range e.Columns {
		if !slices.ContainsFunc(data, func(cell Cell) bool { return cell.Column == c.Name && cell.Value.Equal(e.Cell(content, i)) }) {
			data = append(data, Cell{c.Name, e.Cell(content, i), e.Cell(was, i)})
		}
	}
	return data
}

func sameData(a, b []Cell) bool {
	return slices.EqualFunc(a, b, func(a, b Cell) bool { return a.Column == b.Column && a.Value.Equal(b.Value) })
}
