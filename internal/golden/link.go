package golden

import (
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Tick counts the transactions of a store. It orders reads against writes without any clock.
type Tick int64

// A LinkNo tells the links of one record apart.
type LinkNo int

// A LinkState says what a link ties its record to.
type LinkState uint8

// The states of a link. Their numbers are stored, and never change.
const (
	// Pending is a row that the hub has tried to create, and has no key for.
	Pending LinkState = iota + 1
	Linked
	// Deleted is a row that is gone or flagged. The link stays, to know the row if it comes back.
	Deleted
	// Unlinked is a row that the hub leaves alone and does not create again.
	Unlinked
)

// A Link ties one row of a source to a record.
//
// What its pointers point at is never modified, only replaced, so copies of a link can share it.
type Link struct {
	No      LinkNo
	Mapping model.MappingID
	Key     connector.Key
	State   LinkState

	// Held is what the source holds, in its own form, indexed by column id less one.
	// While the link is pending, it is what the create sent.
	Held []connector.Value
	// Fields is indexed by field id less one.
	Fields []Memory
	// SourceVersion is the source's own number for the row's state, if it has one.
	SourceVersion uint64
	// Touched is when the hub last learned something of the row. A read that began earlier is out of date.
	Touched Tick

	// Flight is the one request whose outcome is not known yet.
	Flight *Flight
	// Unread says that nothing is sent until the row has been read again.
	Unread bool
	// Singly says that fields are sent one at a time, to find the one that the source refuses.
	Singly bool
	// Stales counts the stale receipts in a row that no read has explained.
	Stales int
	// Cleanup says that the mapping's cleanup is still to be sent.
	Cleanup bool

	// Missing says that the row was found deleted, and that the brake has not let that through yet.
	Missing bool
	// RowStays says that a missing, deleted or unlinked row still exists, flagged or outside the mapping.
	RowStays bool
	// EndedRecord says that the delete of this row is what ended the record.
	EndedRecord bool
	// Trouble concerns the whole row.
	Trouble *Trouble
}

// Memory is what a link remembers of one field. The zero Memory is that of a field never read.
type Memory struct {
	// Column is the column that this memory is about. If the config names another, it is void.
	Column model.ColumnID
	// StandsFor is the golden value that the held value represents. If it is none, a set-back is owed.
	StandsFor model.Value
	// Base is the version of the golden field that the link last caught up with.
	Base Version
	// Said is the last value that the source itself contributed.
	Said model.Value
	// Refused says that the held value is a bad one.
	Refused bool

	Sent    *Sent
	Edit    *Edit
	Bounce  *Bounce
	Trouble *Trouble
}

// A Flight is a request that has gone out.
type Flight struct {
	Ticket  Ticket
	Purpose Purpose
	// Version is that of the record when the request was made.
	Version Version
	// Lost says that the request has ended without a receipt.
	Lost bool
}

// A Purpose is what a request is for. A source sees all but creates and real deletes as updates.
type Purpose uint8

// The purposes. Their numbers are stored, and never change.
const (
	ToCreate Purpose = iota + 1
	ToUpdate
	ToDelete
	ToRestore
	ToCleanUp
)

func (p Purpose) String() string {
	return [...]string{"nothing", "create", "update", "delete", "restore", "cleanup"}[p]
}

// Sent is the open write of a field.
type Sent struct {
	// Value is the golden value, of Version, and Raw is how it went out. A create leaves an empty
	// value out, so that Raw is absent.
	Value   model.Value
	Version Version
	Raw     connector.Value
	Stage   Stage
	// Landed says that the source has acknowledged the value at least once.
	Landed bool
	// Tries counts how often the source has acknowledged it.
	Tries int
	// Aside are the other values that checks have shown, oldest first.
	Aside []Aside
}

// A Stage is how far an open write has got.
type Stage uint8

// The stages. Their numbers are stored, and never change.
const (
	// InFlight is part of the request that is under way.
	InFlight Stage = iota + 1
	// Unanswered was part of a request that ended without a receipt.
	Unanswered
	// Acknowledged was applied, but what the source stored is not known yet.
	Acknowledged
	// Again is to be sent once more, to see how the source stores it.
	Again
	// reported has a receipt that tells what the source stored. It is closed at once, and never saved.
	reported
)

// An Aside is a value that may be the source's alteration of a write, or a user's edit.
type Aside struct {
	Raw  connector.Value
	User string
	// Follows says that the write is known to have landed before.
	Follows bool
}

// An Edit is a change that was read but is not judged yet. Its field is not written meanwhile.
type Edit struct {
	Raw  connector.Value
	User string
	// Was is what the column held before. If that comes back, there was no edit.
	Was connector.Value
	// Overwritten says that the source no longer holds Raw, since the hub wrote there while it was
	// set aside. It is then judged against Base.
	Overwritten bool
	Base        Version
	// Replaces says that it came with a row that has nothing to do with the one held before.
	Replaces bool
	// Chain is the Origin.Chain that the value would have.
	Chain int
	// Passed says that the brake, or a steward, has let it through.
	Passed bool
}

// A Bounce counts how often a source has gone back to one value after the hub wrote another.
type Bounce struct {
	Digest uint32
	Count  int
	At     time.Time
}

func (l *Link) rowKey() RowKey { return RowKey{l.Mapping, l.Key} }

func (l *Link) held(c *model.Column) connector.Value { return at(l.Held, int(c.ID)) }

func (l *Link) hold(c *model.Column, v connector.Value) { *slot(&l.Held, int(c.ID)) = v }

// heldRow returns the held values in the order of a row.
func (l *Link) heldRow(m *model.Mapping) []connector.Value {
	values := make([]connector.Value, len(m.Columns))
	for _, c := range m.Columns {
		values[c.Index] = l.held(c)
	}
	return values
}

// recall returns the memory of an entry, which is zero if it is about another column.
func (l *Link) recall(e *model.Entry) Memory {
	if mem := at(l.Fields, int(e.Field.ID)); mem.Column == e.Bound().ID {
		return mem
	}
	return Memory{}
}

// memory is like recall, for a caller that changes it.
func (l *Link) memory(e *model.Entry) *Memory {
	mem := slot(&l.Fields, int(e.Field.ID))
	if mem.Column != e.Bound().ID {
		*mem = Memory{Column: e.Bound().ID}
	}
	return mem
}

func (l *Link) flying() bool { return l.Flight != nil && !l.Flight.Lost }

func (l *Link) hasEdits(m *model.Mapping) bool {
	return slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return l.recall(e).Edit != nil })
}

func (l *Link) clone() *Link {
	c := *l
	c.Held, c.Fields = slices.Clone(l.Held), slices.Clone(l.Fields)
	return &c
}
