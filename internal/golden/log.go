package golden

import (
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
	User    string
	// LinkWas and LinkIs are the states of that row's link. LinkWas is zero for a new link.
	LinkWas, LinkIs LinkState
	// KeyWas is set if the link had another key before.
	KeyWas connector.Key
	// Other is the survivor of a merge in the entry of the record that ends, and the reverse.
	Other model.RecordID

	Changes  []Change
	Refusals []Refusal
	// Unsaid is what the row had said before in the fields where it now says something else.
	Unsaid []Statement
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
}

// A Refusal is a value that did not get where it was going. Field is zero for a whole row.
type Refusal struct {
	Field  model.FieldID
	Value  connector.Value
	Rule   Rule
	Reason string
}

// A Statement is a value that a source gave a field.
type Statement struct {
	Field model.FieldID
	Value model.Value
}

// A Rule is why a value won or lost.
type Rule uint8

// The rules. Their numbers are stored, and never change.
const (
	// FirstValue filled an empty field when its row was linked.
	FirstValue Rule = iota + 1
	// Latest is an edit that met no conflict.
	Latest
	// Authority decided a conflict.
	Authority
	// AcceptedFirst decided a conflict at equal authority.
	AcceptedFirst
	// FullValue replaced its own cut form.
	FullValue
	// Invalid is a bad value.
	Invalid
	// WriteOnly is an edit to a field that its source may not change.
	WriteOnly
	// Steward is a person's decision.
	Steward
	// Merged came with another record.
	Merged
	// Resolved is a reference whose target has become known, or was merged.
	Resolved
	// SourceRefused is a write that the source would not take.
	SourceRefused
	// Replaced is a value that gave way to a newer one, or to a delete, in its own row before it was judged.
	Replaced
	// TakenForDefault is a value that a created row has in a column which the source fills by itself.
	TakenForDefault
)

func (r Rule) String() string {
	return [...]string{
		"", "first_value", "latest", "authority", "accepted_first", "full_value", "invalid",
		"write_only", "steward", "merged", "resolved", "source_refused", "replaced", "taken_for_default",
	}[r]
}

// An event is one thing that happens to a record, mostly through one of its links.
// It makes at most one version and one entry.
type event struct {
	*Set
	rec     *Record
	mapping *model.Mapping
	link    *Link
	entry   Entry
	// replaces and chain are those of the edits that the event reads.
	replaces bool
	chain    int
}

// begin starts an event. The link is nil for one that concerns the record alone.
func (s *Set) begin(rec *Record, l *Link) *event {
	ev := &event{Set: s, rec: rec, link: l}
	if l != nil {
		ev.mapping, ev.entry.LinkWas, ev.entry.KeyWas = s.model.MappingByID(l.Mapping), l.State, l.Key
	}
	return ev
}

// origin is that of a value which this event sets.
func (ev *event) origin(edited bool) Origin {
	return Origin{Version: ev.rec.Version + 1, Mapping: ev.link.Mapping, Link: ev.link.No, Edited: edited, Chain: ev.chain}
}

func (ev *event) set(id model.FieldID, v model.Value, origin Origin, rule Rule) {
	f := slot(&ev.rec.Fields, int(id))
	ev.entry.Changes = append(ev.entry.Changes, Change{Field: id, Old: f.Value, New: v, Rule: rule})
	f.Value, f.Origin = v, origin
}

func (ev *event) refuse(id model.FieldID, v connector.Value, rule Rule, reason string) {
	ev.entry.Refusals = append(ev.entry.Refusals, Refusal{Field: id, Value: v, Rule: rule, Reason: reason})
}

// commit ends the event, and logs it if it is worth an entry.
func (ev *event) commit() {
	e, rec := &ev.entry, ev.rec
	if ev.link != nil {
		e.Mapping, e.Key, e.LinkIs = ev.link.Mapping, ev.link.Key, ev.link.State
	}
	if e.KeyWas == e.Key {
		e.KeyWas = ""
	}
	if e.Op == Noted && (len(e.Changes) > 0 || e.Other != 0) {
		e.Op = Updated
	}
	// The row that the hub itself creates is no news: the link tells all there is to know of it.
	relinked := e.LinkWas != e.LinkIs && e.LinkWas != Pending || e.KeyWas != ""
	if e.Op == Noted && !relinked && len(e.Refusals) == 0 && len(e.Unsaid) == 0 {
		return
	}
	if e.Op != Noted {
		rec.Version++
		rec.Updated = ev.now.Time
		ev.noteMatchKeys(rec)
	}
	e.Position, e.Previous = ev.now.NextPosition+Position(len(ev.log)), rec.LastEntry
	e.Record, e.Run, e.At, e.Version = rec.ID, ev.now.Run, ev.now.Time, rec.Version
	rec.LastEntry = e.Position
	ev.log = append(ev.log, *e)
}

// AsOf returns the fields and state that a record had at one of its versions, without its links.
// The entries are all of the record's, oldest first.
func AsOf(rec *Record, entries []Entry, v Version) *Record {
	past := &Record{ID: rec.ID, Domain: rec.Domain, Created: rec.Created}
	for _, e := range entries {
		if e.Version > v || e.Op == Noted {
			continue
		}
		past.Version, past.Updated = e.Version, e.At
		switch e.Op {
		case Ended:
			past.Ended, past.MergedInto = true, e.Other
		case Restored:
			past.Ended = false
		}
		for _, c := range e.Changes {
			slot(&past.Fields, int(c.Field)).Value = c.New
		}
	}
	return past
}
