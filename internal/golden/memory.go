package golden

import (
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// Memory is what a link remembers of one field. The zero Memory is that of a field never read.
type Memory struct {
	// Column is the column that this memory is about. If the config names another, only Said and SaidAt still hold.
	Column model.ColumnID
	// StandsFor is the golden value that the held value represents.
	StandsFor model.Value
	// Base is the version of the golden field that the link last caught up with.
	Base Version
	// Context is the version of the record from whose other fields the column was last computed.
	Context Version
	// Said is the last value that the source itself contributed. SaidAt is when, if a rule has had to know
	// or it was an edit that won. A reference that an edit has left alone names the row that the record's did.
	Said   model.Value
	SaidAt Position
	// AsOf is the version of a channel's row at which the column held what the link does.
	AsOf uint64
	// Gaps are those of its last writes, oldest first, unless it has been edited since. The slice is replaced, never modified.
	Gaps []Gap
	// Maybe is what a channel's column holds instead, if the push of that came after the last write and not before.
	Maybe connector.Value
	// Renamed leads from the keys of the items that it stands for to those that a back end has given them since.
	Renamed map[string]string
	// Altered is a digest of what the source made of the last write, if that is something else, or of an edit that a
	// steward left there. It is the only proof that a column rightly stands for a value which it does not spell.
	Altered uint32
	// Void says that the held value only stood for StandsFor before, and that the column must be written whatever the golden value is.
	Void bool
	// Local says that a loose column has a value of its own.
	Local bool
	// Refused says that the held value is a bad one, by the config of which RefusedBy is a digest.
	Refused   bool
	RefusedBy uint32

	Sent    *Sent
	Edit    *Edit
	Bounce  *Bounce
	Trouble *Trouble
}

// amendSent changes the open write, which copies of the link may share.
func (mem *Memory) amendSent(change func(*Sent)) {
	sent := *mem.Sent
	change(&sent)
	mem.Sent = &sent
}

// Sent is the open write of a field.
type Sent struct {
	// Value is the golden value, of Version, and Raw is how it went out. A create leaves an empty
	// value out, so that Raw is absent.
	Value   model.Value
	Version Version
	Raw     connector.Value
	// Before is what the columns of a bundle held, and Context becomes that of the memory.
	Before  connector.Value
	Context Version
	Stage   Stage
	// Landed says that the source has acknowledged the value at least once.
	Landed bool
	// Proposed says that it is part of a provisional record's create, which the back end may correct.
	Proposed bool
	// Tries counts how often the source has acknowledged it.
	Tries int
	// Aside are the other values that checks have shown, oldest first.
	Aside []Aside
	// Moved says that a push has changed the column since it was last sent or checked. Stated says that one has
	// spoken of it since it was last sent, and Heard is the version of the last that did.
	Moved  bool
	Stated bool
	Heard  uint64
	// LeftOut says that a channel's create has left the column out. First is then the earliest value that has been
	// pushed for it, and FirstAt the version of that.
	LeftOut bool
	First   connector.Value
	FirstAt uint64
	// Gap is zero unless a channel numbers its versions.
	Gap Gap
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
	// Version is that of a channel's row which held it.
	Version uint64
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
	// Stays says that the write was then refused, so that the source may still have the children that the edit adds.
	Stays bool
	// Prior is what the children of a collection stood for at that base.
	Prior model.Value
	// Replaces says that it came with a row that has nothing to do with the one held before.
	Replaces bool
	// Chain is the Origin.Chain that the value would have.
	Chain int
	// Passed says that the brake, or a steward, has let it through.
	Passed bool
	// Awaits says that it waits for approval, and Approved that it has got that.
	Awaits, Approved bool
	// First says that it is what the column had when it was first read, and so nobody's edit.
	First bool
	// Again says that it was refused before, and is only being given another chance.
	Again bool
}

// A Bounce counts how often a source has gone back to one value after the hub wrote another.
type Bounce struct {
	Digest uint32
	Count  int
	At     time.Time
}
