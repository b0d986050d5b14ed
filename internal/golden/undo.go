package golden

import (
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// An Undo says which entries of the log are to be taken back.
type Undo struct {
	// Runs are in ascending order. Their entries are at positions from First to Last.
	Runs        []model.RunID
	First, Last Position
	// Since and Until, where set, leave out what those runs did at other times.
	Since, Until time.Time
	By           string

	// after, where set, leaves out the entries up to that position. Only the core sets it, for one record.
	after Position
}

// Names reports whether a run is one of those that are taken back.
func (u *Undo) Names(run model.RunID) bool {
	_, found := slices.BinarySearch(u.Runs, run)
	return found
}

func (u *Undo) covers(e *Entry) bool {
	return u.after < e.Position && e.Position <= u.Last && u.Names(e.Run) && !e.At.Before(u.Since) && (u.Until.IsZero() || !e.At.After(u.Until))
}

// An undoing is an undo at work on one record.
type undoing struct {
	*Set
	*Undo
	rec    *Record
	domain *model.Domain
	// past has the record's entries from the undo's first on, without those that the undo itself has made.
	past []*Entry
	// spoken is known once the record's values are being taken back.
	spoken wordLog
	// descent counts the references from this record to the one whose turn it is. Only that one is changed.
	descent int
}

func (s *Set) newUndoing(u *Undo, rec *Record) *undoing {
	return &undoing{Set: s, Undo: u, rec: rec, domain: s.model.DomainByID(rec.Domain), past: s.entriesOf(rec.ID, u.First)}
}

// Undo takes back all that an undo covers of a record, as far as nothing has happened since that rests on it.
// The rest is logged as refused. What it puts back is as old as it was, and so conflicts with no edit that
// the hub has yet to read.
//
// The caller goes through the log backward, and calls it for each entry of the undo's runs. Only the call
// for a record's newest does anything.
func (s *Set) Undo(u *Undo, id model.RecordID, at Position) {
	rec := s.view(id)
	if rec == nil || rec.Erased || s.model.DomainByID(rec.Domain) == nil {
		return
	}
	x := s.newUndoing(u, rec)
	if i := lastIndex(x.past, u.covers); i < 0 || x.past[i].Position != at {
		return
	}
	defer s.actFor(u.By)()
	s.undoes = true
	defer func() { s.undoes = false }()

	x.rec = s.edit(id)
	x.undoMergesAndSplits()
	if x.rec.MergedInto != 0 {
		x.revertInSurvivor()
	} else if !x.waitForRows() {
		x.revertInPlace()
	}
	x.revertInHeirs()
}

func (x *undoing) revertInPlace() {
	ev := x.begin(x.rec, nil)
	x.reviseLife(ev)
	if !x.isNew() {
		x.revertValues(ev, nil)
		x.relinkAll()
	}
	ev.commit()
}

// keep logs that something about the record or the row as a whole is not taken back.
func (ev *event) keep(reason string) { ev.logRefusal(0, connector.Value{}, LaterEdit, reason) }

// note is keep in an entry of its own.
func (x *undoing) note(reason string) {
	ev := x.begin(x.rec, nil)
	ev.keep(reason)
	ev.commit()
}

// describeLater says what has come after the entries that the undo covers.
func (x *undoing) describeLater(e *Entry) string {
	switch m := x.model.MappingByID(e.Mapping); {
	case m != nil:
		return "it was changed later, in " + m.Source.Name
	case e.Undo:
		return "it was changed later, by another undo"
	case e.Other != 0:
		return "it was changed later, by a merge or split"
	case e.Steward != "":
		return "it was changed later, by a steward"
	default:
		return "it was changed later"
	}
}

// A step is one change to one thing, such as a field, a cell of an item, or whether the record lives.
type step[T any] struct {
	entry   *Entry
	was, is T
}

// retraced is what an undo finds when it goes back through the steps of one thing.
type retraced[T any] struct {
	// back is the oldest of the covered steps that nothing else has followed. What it displaced is to be put back.
	back *step[T]
	// later is the newest step that stands and is not covered, and buried the newest covered one before that.
	later, buried *step[T]
}

// retrace passes over what other undos have taken back, so that runs can be undone one after the other.
func retrace[T any](u *Undo, steps []step[T], equal func(a, b T) bool) retraced[T] {
	var t retraced[T]
	for i := len(steps) - 1; i >= 0 && t.buried == nil; i-- {
		st := &steps[i]
		cancels := -1
		if st.entry.Undo {
			cancels = lastIndex(steps[:i], func(earlier step[T]) bool { return equal(earlier.was, st.is) })
		}
		switch covered := u.covers(st.entry); {
		case covered && t.later == nil:
			t.back = st
		case covered:
			t.buried = st
		case cancels >= 0:
			i = cancels
		case t.later == nil:
			t.later = st
		}
	}
	return t
}

func same[T comparable](a, b T) bool { return a == b }
