package golden

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/syncline/syncline/internal/model"
)

// A Version counts the changes to one record, from one.
type Version int64

// A Record is the hub's one truth about one thing, with all that the hub remembers of its links.
type Record struct {
	ID               model.RecordID
	Domain           model.DomainID
	Version          Version
	Created, Updated time.Time
	Ended            bool
	// Erased says that the hub has forgotten all that the record said, at the time Updated. Such a record is
	// ended for good. It has no fields, and its entries in the log have no values.
	Erased bool
	// Erasure is set in an erased record, unless that was merged into another.
	Erasure *Erasure
	// MergedInto is the record that took this one's place. Such a record is ended and has no links.
	MergedInto model.RecordID
	// Provisional says that the domain's back end has yet to accept the record.
	Provisional bool
	// Apart names records that a steward has found to be different ones.
	Apart []model.RecordID
	// Fields is indexed by field id less one. It keeps fields that the config no longer has.
	Fields []Field
	Links  []*Link
	// Consents are the answers to approvals of what is sent.
	Consents []Consent
	// LastLink is the highest link number ever given out in this record.
	LastLink LinkNo
	// LastEntry is the record's newest entry in the log.
	LastEntry Position
	// Index lists the lookups that lead to this record, so that a store can tell which to change.
	Index Index
}

// A Field is the golden value of one field, and where it came from.
type Field struct {
	Value model.Value
	Origin
	// Pinned says that only a steward can change the value.
	Pinned bool
	// PinnedIn is the absorbed record that the pin came from, if it came with a merge. A split gives it back.
	PinnedIn model.RecordID
	// Ruled is when a steward last set it. What the sources had said before no longer counts.
	Ruled    Position
	Followed *Followed
	// Items has the origins of the parts of a collection, once they differ.
	Items map[string]Origin
}

// An Origin says who last changed a value, and in which version of the record.
type Origin struct {
	Version Version
	Mapping model.MappingID
	Link    LinkNo
	// User is who made the edit, if known.
	User string
	// Chain counts the writes of the hub that led to the value, each setting off a trigger that made
	// the next. It is zero for a value that was simply read.
	Chain int
	// Edited tells an edit from a value that a row already had when it was linked.
	Edited bool
	// Steward says that the value is from no link.
	Steward bool
	// Undone says that an undo has put the value back, here or in the field that this one follows.
	Undone bool
}

// isCarried reports whether a value has come from another record, and not from a row or a steward of its own.
func (o Origin) isCarried() bool { return o.Version != 0 && o.Link == 0 && !o.Steward }

// Field returns a field of the record. One that nobody has filled is the zero Field.
func (r *Record) Field(id model.FieldID) Field { return at(r.Fields, int(id)) }

// Value is like Field for a caller that needs only the value.
func (r *Record) Value(id model.FieldID) model.Value {
	if int(id) > len(r.Fields) {
		return model.Value{}
	}
	return r.Fields[id-1].Value
}

func (r *Record) value(f *model.Field) model.Value { return r.Value(f.ID) }

func (r *Record) link(no LinkNo) *Link {
	return r.findLink(func(l *Link) bool { return l.No == no })
}

// linkedIn returns a link that stands in a mapping, or nil.
func (r *Record) linkedIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.State == Linked })
}

func (r *Record) linksIn(m model.MappingID) []*Link {
	return slices.DeleteFunc(slices.Clone(r.Links), func(l *Link) bool { return l.Mapping != m || l.State != Linked })
}

func (r *Record) findLink(is func(*Link) bool) *Link {
	if i := slices.IndexFunc(r.Links, is); i >= 0 {
		return r.Links[i]
	}
	return nil
}

func (r *Record) hasLink(is func(*Link) bool) bool { return slices.ContainsFunc(r.Links, is) }

// linkTo returns the link that has a row's key, in whatever state, or nil.
func (r *Record) linkTo(k RowKey) *Link {
	return r.findLink(func(l *Link) bool { return l.rowKey() == k })
}

func (r *Record) pendingIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.State == Pending })
}

func (r *Record) endedIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.EndedRecord })
}

func (r *Record) hasRowIn(m model.MappingID) bool {
	return r.hasLink(func(l *Link) bool { return l.Mapping == m && l.hasRow() })
}

func (r *Record) addLink(l *Link) *Link {
	r.LastLink++
	l.No = r.LastLink
	r.Links = append(r.Links, l)
	return l
}

func (r *Record) dropLink(l *Link) {
	r.Links = slices.DeleteFunc(slices.Clone(r.Links), func(other *Link) bool { return other == l })
}

// Lacks reports whether the hub would create a row for the record in a mapping, were nothing in the way.
func (r *Record) Lacks(m *model.Mapping) bool {
	return !r.Ended && m.Direction.Writes() && !r.hasLink(func(l *Link) bool {
		return l.Mapping == m.ID && (l.State != Deleted || l.RowStays)
	})
}

func (r *Record) clone() *Record {
	c := *r
	c.Erasure = r.Erasure.clone()
	c.Fields, c.Links, c.Consents = slices.Clone(r.Fields), slices.Clone(r.Links), slices.Clone(r.Consents)
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Items != nil {
			f.Items = maps.Clone(f.Items)
		}
	}
	for i, l := range c.Links {
		c.Links[i] = l.clone()
	}
	return &c
}

// differsFrom looks first at what nearly every change moves, since comparing all is slow.
func (r *Record) differsFrom(before *Record) bool {
	return before == nil || r.LastEntry != before.LastEntry || !slices.Equal(r.Index.Marks, before.Index.Marks) ||
		!slices.EqualFunc(r.Links, before.Links, func(a, b *Link) bool { return a.Touched == b.Touched }) || !reflect.DeepEqual(r, before)
}

// at returns the element of a list that is indexed by an id less one, or zero past its end.
func at[T any](list []T, id int) T {
	if id > len(list) {
		var zero T
		return zero
	}
	return list[id-1]
}

// slot is like at, but grows the list so that the element can be set.
func slot[T any](list *[]T, id int) *T {
	if short := id - len(*list); short > 0 {
		*list = append(*list, make([]T, short)...)
	}
	return &(*list)[id-1]
}
