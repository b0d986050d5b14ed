package golden

import (
	"cmp"
	"errors"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// ErrSameRecord is returned for a merge of a record with itself.
var ErrSameRecord = errors.New("the two are one record already")

// Merge makes two live records of one domain one, whatever has been said of them before.
func (s *Set) Merge(keepID, otherID model.RecordID, by string) error {
	keep, errKeep := s.editLive(keepID)
	other, errOther := s.editLive(otherID)
	switch {
	case errKeep != nil || errOther != nil:
		return cmp.Or(errKeep, errOther)
	case keep == other:
		return ErrSameRecord
	case keep.Domain != other.Domain:
		return ErrNoRecord
	}
	defer s.actFor(by)()
	s.absorb(keep, other)
	return nil
}

// MergeWith is Merge with a steward's choice of values. One that the merge would give anyway keeps its origin.
// After an error the decision must be thrown away.
func (s *Set) MergeWith(keepID, otherID model.RecordID, picked []Statement, by string) error {
	if err := s.Merge(keepID, otherID, by); err != nil {
		return err
	}
	merged := s.view(s.survivor(keepID))
	picked = slices.DeleteFunc(slices.Clone(picked), func(v Statement) bool { return merged.Field(v.Field).Value.Equal(v.Value) })
	if len(picked) == 0 {
		return nil
	}
	return s.Correct(keepID, Correction{Values: picked, By: by})
}

// absorb gives keep the links of other, and the values and pins that it lacks. The id of other leads to it from now on.
func (s *Set) absorb(keep, other *Record) {
	gain := s.begin(keep, nil)
	gain.entry.Other = other.ID
	renumbered := map[LinkNo]LinkNo{}
	for _, l := range other.Links {
		was := l.No
		l.Former = cmp.Or(l.Former, other.ID)
		renumbered[was] = gain.takeLink(l).No
	}
	renumberLikes(other.Links, renumbered)
	for _, l := range keep.Links {
		// A create that was refused, perhaps because of the other's row, is no longer wanted.
		if l.State == Pending && l.Flight == nil && keep.hasRowIn(l.Mapping) {
			keep.dropLink(l)
		}
	}
	pinned := gain.pinnedOnlyIn(other)
	for _, f := range s.model.DomainByID(keep.Domain).Fields {
		theirs := other.Field(f.ID)
		theirs.Origin = Origin{Version: keep.Version + 1, Mapping: theirs.Mapping, Link: renumbered[theirs.Link]}
		if slices.Contains(pinned, f) {
			gain.gainPinned(f, theirs, other.ID)
		} else {
			gain.gainValue(f, theirs)
		}
	}
	apart := slices.Concat(keep.Apart, other.Apart)
	keep.Provisional, keep.Apart = keep.Provisional && other.Provisional, nil
	s.keepApart(keep, slices.DeleteFunc(apart, func(id model.RecordID) bool { return s.survivor(id) == other.ID }))
	gain.reelectAll()
	gain.commit()

	other.Links, other.Ended, other.MergedInto = nil, true, keep.ID
	end := s.begin(other, nil)
	end.entry.Op, end.entry.Other = Ended, keep.ID
	end.commit()
	clear(s.creates)
	s.wakeReferrers(other)
	s.wakeReferrers(keep)
}

// gainValue takes in what an absorbed record had in a field. Two values conflict as at a first link.
func (ev *event) gainValue(f *model.Field, theirs Field) {
	own, latest := ev.rec.Field(f.ID), f.Survive.By == model.ByLatest
	switch {
	case own.Value.IsNone() && theirs.Value.IsEmpty() && !theirs.Value.IsNone() && !f.IsMirror():
		// A clear may still be owed to the other's rows, and a field that nobody has filled owes nothing.
		field := slot(&ev.rec.Fields, int(f.ID))
		field.Value, field.Origin = theirs.Value, theirs.Origin
	case theirs.Value.IsEmpty() || theirs.Value.Equal(own.Value) || f.IsMirror():
	case own.Value.IsEmpty() && !own.Pinned && (latest || len(f.Unit) == 1):
		ev.set(f.ID, theirs.Value, theirs.Origin, Merged)
	case len(f.ItemKey) > 0 && !own.Pinned && latest:
		if all := withoutKey(ev.withItemsOf(f, ev.resolved(f, own.Value), theirs.Value)); !all.Equal(own.Value) {
			ev.set(f.ID, all, theirs.Origin, Merged)
		}
	case latest && ev.outranks(f, theirs, own):
		ev.set(f.ID, theirs.Value, theirs.Origin, Authority)
	case latest || own.Pinned:
		ev.logRefusal(f.ID, cellText(theirs.Value), Merged, "the record that was kept has its own value")
	}
}

// outranks reports whether one value of a field is from a source of higher authority than another.
func (s *Set) outranks(f *model.Field, a, b Field) bool {
	from, rival := s.model.MappingByID(a.Mapping), s.model.MappingByID(b.Mapping)
	return from != nil && rival != nil && !b.Pinned && !b.Steward && f.AuthorityOf(from.Source) > f.AuthorityOf(rival.Source)
}

// takeLink moves a link from another record to the event's, whose versions it has seen none of.
func (ev *event) takeLink(l *Link) *Link {
	ev.rec.addLink(l)
	l.Trouble = l.Trouble.unparked()
	for i := range l.Fields {
		mem := &l.Fields[i]
		mem.Base, mem.Context, mem.Gaps, mem.Trouble = 0, 0, nil, mem.Trouble.unparked()
		if t := mem.Trouble; t.is(BadValue) {
			mem.Trouble = &Trouble{Cause: BadValue, Reason: t.Reason, Dismissed: t.Dismissed}
		}
		if mem.Sent != nil {
			mem.amendSent(func(sent *Sent) { sent.Version, sent.Context = 0, 0 })
		}
	}
	if l.Key != "" {
		state, _ := ev.key(l.rowKey())
		ev.pointKey(ev.rec, l, state.Digest)
		ev.entry.Moved = append(ev.entry.Moved, l.rowKey())
	}
	return l
}
