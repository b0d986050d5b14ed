package golden

import (
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Position is the place of an entry in the log. Positions count from one, in commit order.
type Position int64

// An Entry is one event in the life of a record. It keeps what the event displaced.
type Entry struct {
	Position Position
	// Previous is the record's entry before this one, or zero.
	Previous Position
	Record   model.RecordID
	Run      model.RunID
	At       time.Time
	Op       Op
	// Version is that of the record after the event.
	Version Version

	// Mapping and Key name the row that the event came from, if one did.
	Mapping model.MappingID
	Key     connector.Key
	// User is the person in that source, if it tells. Steward is the one whose action the event is.
	User, Steward string
	// Link is that row's link, and LinkWas and LinkIs are its states. LinkWas is zero for a new link.
	Link            LinkNo
	LinkWas, LinkIs LinkState
	// KeyWas is set if the link had another key before.
	KeyWas connector.Key
	// Other is the survivor of a merge in the entry of the record that ends, and the reverse.
	// If Split is set, it is the other side of that. Moved are the rows that have changed their record.
	Other model.RecordID
	Split bool
	Moved []RowKey
	// Match is why a row was linked, if a rule found its record.
	Match Match
	// Accepted says that the back end has accepted the record.
	Accepted bool
	// WasProvisional and Provisional are the record's state before and after. A merge or a split can change it too.
	WasProvisional, Provisional bool
	// Inserted says that the record is made of a row which is new in its source. Any other may have been there for years.
	Inserted bool
	// Undo says that the event takes others back.
	Undo bool

	Changes  []Change
	Refusals []Refusal
	Unsaid   []Retraction
	Pins     []Pin
}

// IsArrival reports whether the entry is that of the side which leaves in a split.
func (e *Entry) IsArrival() bool { return e.Split && (e.Op == Created || e.Op == Restored) }

// absorbs reports whether the entry is that of the record which is kept in a merge.
func (e *Entry) absorbs() bool { return e.Other != 0 && !e.Split && e.Op != Ended }

// unsays reports whether a link has changed its word on a field.
func (e *Entry) unsays(f *model.Field) bool {
	return slices.ContainsFunc(e.Unsaid, func(said Retraction) bool { return said.Field == f.ID })
}

// A Retraction is what a link had said of a field, and when, until it said something else.
type Retraction struct {
	Link  LinkNo
	Field model.FieldID
	Value model.Value
	At    Position
}

// A Pin says that a steward has pinned a field, or lifted that.
type Pin struct {
	Field  model.FieldID
	Pinned bool
}

// An Op is what an event did to its record.
type Op uint8

// The operations. Their numbers are stored, and never change.
const (
	// Noted made no new version: a link changed, or a value lost or was refused.
	Noted Op = iota
	Created
	Updated
	Ended
	Restored
)

func (op Op) String() string { return [...]string{"note", "create", "update", "delete", "restore"}[op] }

// A Change gives a field a new golden value.
type Change struct {
	Field    model.FieldID
	Old, New model.Value
	Rule     Rule
	// From is the mapping whose value it is, where that is not the entry's own.
	From model.MappingID
	// Displaced and Ruled are what the field had with the old value.
	Displaced Origin
	Ruled     Position
}

// A Refusal is a value that did not get where it was going. Field is zero for a whole row.
type Refusal struct {
	Field  model.FieldID
	Value  connector.Value
	Rule   Rule
	Reason string
	// Notice says that it is a person's edit, so that they are to be told. User is who, if known.
	Notice bool
	User   string
}

// A Statement is a value that a source gave a field.
type Statement struct {
	Field model.FieldID
	Value model.Value
}
