package golden

import (
	"errors"
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A Verdict is a steward's decision on a case.
type Verdict struct {
	Action Action
	// Record is the candidate that LinkTo picks.
	Record model.RecordID
	By     string
}

// ErrDecided is returned for a case that is no longer open.
var ErrDecided = errors.New("it is already decided")

// ErrOutdated is returned for a verdict that names a record which has ended since the case was opened.
var ErrOutdated = errors.New("its record has been deleted meanwhile; retry the case")

// Resolve carries out a verdict. What the brake holds is too much for one decision, so the caller
// must Release it.
func (s *Set) Resolve(loaded *Case, v Verdict) error {
	if !slices.Contains(loaded.Actions(), v.Action) {
		return fmt.Errorf("%s does not fit a case of %s; its actions are %v", v.Action, loaded.Cause, loaded.Actions())
	}
	is := func(c *Case) bool { return c.ID == loaded.ID }
	var c *Case
	if loaded.Record != 0 {
		s.edit(loaded.Record)
		c = firstOpen(s.cases.byRecord[loaded.Record], is)
	} else {
		s.key(loaded.rowKey())
		c = s.cases.find(loaded.rowKey(), is)
	}
	m := s.model.MappingByID(loaded.Mapping)
	if c == nil || m == nil {
		return ErrDecided
	}
	if v.Action == Retry && c.Cause != WriteRefused {
		// The case stays open, and so goes on holding up its candidates, until the read has decided.
		s.Refresh(c.rowKey())
		return nil
	}
	s.closeCase(c, v.Action, v.By)
	switch {
	case c.Cause == Brake:
		return nil
	case c.Record == 0:
		return s.resolveRow(m, c, v)
	}
	rec := s.edit(c.Record)
	ev := s.begin(rec, rec.link(c.Link))
	ev.entry.User = v.By
	ev.resolveTrouble(c, v.Action)
	ev.commit()
	s.judgeAllEdits(rec)
	return nil
}

func (s *Set) resolveRow(m *model.Mapping, c *Case, v Verdict) error {
	if v.Action == Dismiss {
		return nil
	}

	obs := Seen(m, c.row(m), s.now.Tick)
	defer s.Refresh(c.rowKey())
	if v.Action == Reject {
		if m.Direction.Reads() {
			s.createRecord(m, obs)
		}
		return nil
	}

	if v.Action == Approve {
		v.Record = c.Candidates[0]
	}
	if !slices.Contains(c.Candidates, v.Record) {
		return fmt.Errorf("%s is not among its candidates %v", v.Record, c.Candidates)
	}
	rec := s.edit(s.survivor(v.Record))
	if rec == nil {
		return ErrDecided
	}
	switch lost := rec.pendingIn(m.ID); {
	case lost != nil && lost.Flight != nil && lost.Flight.Lost && c.Cause == UncertainCreate:
		s.adoptRow(rec, lost, c.Key)
	case rec.Ended:
		return ErrOutdated
	default:
		s.linkRow(m, rec, obs)
	}
	return nil
}

func (ev *event) resolveTrouble(c *Case, action Action) {
	l := ev.link
	trouble := &l.Trouble
	if c.Field != 0 {
		trouble = &l.Fields[c.Field-1].Trouble
	}
	switch {
	case c.Cause != WriteRefused && c.Cause != BadValue:
		*trouble = nil
		ev.resolveEdits(c, action)
	case action == Dismiss:
		dismissed := **trouble
		dismissed.Dismissed = true
		*trouble = &dismissed
	case c.Cause == WriteRefused:
		*trouble = nil
	default:
		*trouble = nil
		l.Fields[c.Field-1].StandsFor = model.Value{}
	}
}

// resolveEdits decides on the edits that a case held back. Dismissed ones stay in their source alone.
func (ev *event) resolveEdits(c *Case, action Action) {
	if c.Cause == CrossedDelete && action == Approve {
		ev.restore()
	}
	for _, e := range ev.mapping.Entries {
		edit := ev.link.recall(e).Edit
		if edit == nil || c.Field != 0 && c.Field != e.Field.ID {
			continue
		}
		mem := ev.link.memory(e)
		mem.Bounce = nil
		if mem.Trouble.is(Flapping) {
			mem.Trouble = nil
		}
		switch {
		case action == Dismiss:
			ev.refuse(e.Field.ID, edit.Raw, Steward, "a steward left the edit in its source alone")
			mem.Edit = nil
		case action == Reject:
			ev.setBack(e, Steward, "a steward rejected the edit")
		case c.Cause == RequiredCleared && e.Field.Required && clears(e, edit):
			ev.setBack(e, Invalid, "the field is required")
		default:
			ev.pass(e)
			mem.Edit.Chain = 0 // The copy is this event's own, and a person has now taken part.
		}
	}
	ev.judgeEdits()
}
