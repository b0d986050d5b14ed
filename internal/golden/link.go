package golden

import (
	"slices"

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
	// Made says that the hub has created the row.
	Made bool
	// Former is the record that the link was in before its first merge, if it has been through one.
	Former model.RecordID
	// Late says that the row came to a record that had been merged already, and so to none of its parts for sure.
	// Like is the link that such a row, or one that the hub has made, resembled most when it came, if any.
	Late bool
	Like LinkNo
	// InMerge says that the row has been in a merge in its source since it was last read. If it is gone, that is no delete.
	InMerge bool
	// Winner is the row that it has lost such a merge to, and that its key stands for.
	Winner connector.Key
	// Superseded says that this is only the key and the place of a deleted row, whose link another has taken over.
	Superseded bool

	// Held is what the source holds, in its own form, indexed by column id less one.
	// While the link is pending, it is what the create sent.
	Held []connector.Value
	// Fields is indexed by field id less one.
	Fields []Memory
	// Masks stand for what the row holds of an erased person. Held has nothing in their place.
	Masks []Mask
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
	// Notice is what the row's notice column is still to be sent.
	Notice string
	// Notices are still to be sent as requests, the oldest first. The slice is replaced, never modified.
	Notices []connector.Notice
	// Qualified says that the record has met the mapping's send_when while it had this link. It is only
	// kept where leaving deletes the row.
	Qualified bool

	// Missing says that the row was found deleted, and that the brake has not let that through yet.
	Missing bool
	// DeleteAwaits says that the brake has let it through, and that it now waits for approval.
	DeleteAwaits bool
	// RowStays says that a missing, deleted or unlinked row still exists, flagged or outside the mapping.
	RowStays bool
	// EndedRecord says that the delete of this row is what ended the record.
	EndedRecord bool
	// Trouble concerns the whole row, and Waiver the edits that wait in it.
	Trouble *Trouble
	Waiver  *Waiver

	Channel ChannelState
}

func (l *Link) rowKey() RowKey { return RowKey{l.Mapping, l.Key} }

func (l *Link) held(c *model.Column) connector.Value { return at(l.Held, int(c.ID)) }

func (l *Link) hold(c *model.Column, v connector.Value) { *slot(&l.Held, int(c.ID)) = v }

// Content returns what the link's source holds for an entry.
func (l *Link) Content(e *model.Entry) connector.Value { return e.Content(l.held) }

// holdContent is the reverse of Content.
func (l *Link) holdContent(e *model.Entry, content connector.Value) {
	for i, c := range e.Columns {
		l.hold(c, e.Cell(content, i))
	}
}

// standing returns the record as the link's row stands for it.
func (l *Link) standing(m *model.Mapping, rec *Record) model.Lookup {
	return func(f *model.Field) model.Value {
		if e := m.Entry(f.ID); e != nil && l.recall(e).Column != 0 {
			return l.recall(e).StandsFor
		}
		return rec.value(f)
	}
}

func (l *Link) waiver() Waiver {
	if l.Waiver == nil {
		return Waiver{}
	}
	return *l.Waiver
}

// heldRow returns the held values in the order of a row.
func (l *Link) heldRow(m *model.Mapping) []connector.Value {
	values := make([]connector.Value, len(m.Columns))
	for _, c := range m.Columns {
		values[c.Index] = l.held(c)
	}
	return values
}

// recall returns the memory of an entry, which is zero if it is about another column. The caller must not modify it,
// and must copy it to keep it past a change of the link.
func (l *Link) recall(e *model.Entry) *Memory {
	if i := int(e.Field.ID) - 1; i < len(l.Fields) && l.Fields[i].Column == e.Bound().ID {
		return &l.Fields[i]
	}
	return &Memory{}
}

// memory is like recall, for a caller that changes it.
func (l *Link) memory(e *model.Entry) *Memory {
	mem := slot(&l.Fields, int(e.Field.ID))
	if mem.Column != e.Bound().ID {
		*mem = Memory{Column: e.Bound().ID, Said: mem.Said, SaidAt: mem.SaidAt}
	}
	return mem
}

// remembers reports whether any memory of the link is of some kind.
func (l *Link) remembers(is func(*Memory) bool) bool {
	for i := range l.Fields {
		if is(&l.Fields[i]) {
			return true
		}
	}
	return false
}

// hasRow reports whether the link has a row, or may be about to.
func (l *Link) hasRow() bool { return l.State == Linked || l.hasOpenCreate() }

// hasOpenCreate reports whether the link's create has gone out, and its row is not known yet.
func (l *Link) hasOpenCreate() bool { return l.State == Pending && l.Flight != nil }

// isOwn reports whether the link has a row that its source has made itself.
func (l *Link) isOwn() bool { return l.State == Linked && !l.Made }

// hasLostRow reports whether the link's source has deleted its row.
func (l *Link) hasLostRow() bool {
	return l.Missing || l.State == Deleted || l.State == Unlinked && l.Key != "" && !l.RowStays
}

// isDeaf reports whether a mapping has a column for a field, and is never sent it.
func isDeaf(mod *model.Model, id model.MappingID, f model.FieldID) bool {
	m := mod.MappingByID(id)
	return m != nil && m.Entry(f) != nil && !m.Entry(f).Direction.Writes()
}

func (l *Link) flying() bool { return l.Flight != nil && !l.Flight.Lost }

func (l *Link) hasEdits(m *model.Mapping) bool {
	return slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return l.recall(e).Edit != nil })
}

// isEdited is like hasEdits, but does not count a first value that waits, which is nobody's edit.
func (l *Link) isEdited(m *model.Mapping) bool {
	return slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return l.recall(e).Edit != nil && !l.recall(e).Edit.First })
}

func (l *Link) clone() *Link {
	c := *l
	c.Held, c.Fields = slices.Clone(l.Held), slices.Clone(l.Fields)
	return &c
}
