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
	// Record is the candidate that LinkTo picks, and Values are those that EditAndRetry gives.
	Record model.RecordID
	Values []Statement
	// Version, unless it is zero, is the one that Record must still have.
	Version Version
	// Take names the fields in which the row's value is to stand after LinkTo, whatever the rules say,
	// and Keep those in which the record's is.
	Take, Keep []model.FieldID
	By         string
}

// ErrDecided is returned for a case that is no longer open.
var ErrDecided = errors.New("it is already decided")

// ErrOutdated is returned for a verdict that names a record which has ended since the case was opened.
var ErrOutdated = errors.New("its record has been deleted meanwhile; retry the case")

// ErrCandidateChanged is returned for a verdict on another version of a candidate than the present one.
var ErrCandidateChanged = errors.New("its candidate has changed meanwhile")

// Resolve carries out a verdict. What the brake holds is too much for one decision, so the caller
// must Release it. After an error the decision must be thrown away.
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
	if v.Action == Retry && m.IsImplied {
		s.judgeAllEdits(s.edit(c.Record)) // There is no row to read.
		return nil
	}
	if v.Action == Retry && c.Cause != WriteRefused {
		// The case stays open, and so goes on holding up its candidates, until the read has decided.
		s.Refresh(c.rowKey())
		return nil
	}
	s.closeCase(c, v.Action, v.By)
	defer s.actFor(v.By)()
	switch {
	case c.Cause == Brake:
		return nil
	case c.Cause == MaybeErased:
		s.resolveDoubt(m, c, v.Action)
		return nil
	case c.Record == 0:
		return s.resolveRow(m, c, v)
	default:
		return s.resolveRecord(m, s.edit(c.Record), c, v)
	}
}

// resolveRow carries out the verdict on a row that has no link.
func (s *Set) resolveRow(m *model.Mapping, c *Case, v Verdict) error {
	if v.Action == Reject && !c.Cause.isOfIdentity() {
		s.leaveOut(m, c.rowKey(), c.row(m).Values)
		return nil
	}
	if v.Action == Dismiss {
		return nil
	}
	defer s.Refresh(c.rowKey())
	obs, w := Seen(m, c.row(m), s.now.Tick), c.waiver()
	if m.IsChannel() {
		obs.stated = c.stated(m)
	}
	switch {
	case v.Action == Skip:
		w.Skips = append(slices.Clone(w.Skips), c.Step)
	case v.Action == EditAndRetry:
		asRead, read := &Record{}, s.rowValues(m, obs.Values)
		for _, f := range m.Domain.Fields {
			slot(&asRead.Fields, int(f.ID)).Value = read(f)
		}
		if err := s.checkCorrection(m.Domain, asRead, v.Values); err != nil {
			return err
		}
		w.Values = slices.Concat(slices.DeleteFunc(slices.Clone(w.Values), func(old Statement) bool { return hasStatement(v.Values, old.Field) }), v.Values)
	case c.Cause == Approval:
		w.Approved = true
	case c.Cause == InvalidRow:
		w.Lenient = true
	case v.Action == Create || v.Action == Reject:
		w.Approved, w.Apart = true, true
	default:
		return s.linkCandidate(m, c, v, obs)
	}
	s.identify(m, obs, w)
	return nil
}

func (s *Set) linkCandidate(m *model.Mapping, c *Case, v Verdict, obs Observation) error {
	if v.Action != LinkTo {
		v.Record = c.Candidates[0]
	}
	if !slices.Contains(c.Candidates, v.Record) {
		return fmt.Errorf("%s is not among its candidates %v", v.Record, c.Candidates)
	}
	rec := s.edit(s.survivor(v.Record))
	if rec == nil {
		return ErrDecided
	}
	if v.Version != 0 && (rec.ID != v.Record || rec.Version != v.Version) {
		return ErrCandidateChanged
	}
	picked := v.picked(m.Domain, s.CaseValues(m, c), rec.value)
	if v.Action == Restore && rec.Ended {
		if err := s.Restore(rec.ID, v.By); err != nil {
			return err
		}
	}
	switch lost, own := s.likeliestCreate(m, rec, c), s.linkToReturnTo(m, rec, obs); {
	case lost != nil && c.Cause == UncertainCreate:
		s.adoptRow(rec, lost, c.Key)
	case own != nil && c.Cause == UncertainCreate:
		s.begin(rec, own).comeBack(obs)
	case rec.Ended:
		return ErrOutdated
	case v.Action == Restore:
		s.join(m, rec, arrival{Observation: obs, waiver: c.waiver()})
	default:
		s.linkRow(m, rec, arrival{Observation: obs, waiver: c.waiver()})
	}
	if len(picked) == 0 {
		return nil
	}
	return s.Correct(rec.ID, Correction{Values: picked, By: v.By})
}

// CaseValues returns those that the data of a case stands for, with what stewards have put in their place.
func (s *Set) CaseValues(m *model.Mapping, c *Case) model.Lookup {
	read, given := s.rowValues(m, c.row(m).Values), c.waiver().Values
	return func(f *model.Field) model.Value {
		if i := slices.IndexFunc(given, func(v Statement) bool { return v.Field == f.ID }); i >= 0 {
			return given[i].Value
		}
		return read(f)
	}
}

// picked returns the values that Take and Keep name.
func (v Verdict) picked(d *model.Domain, row, record model.Lookup) (values []Statement) {
	for _, f := range d.Fields {
		switch {
		case slices.Contains(v.Take, f.ID):
			values = append(values, Statement{Field: f.ID, Value: row(f).OrEmpty()})
		case slices.Contains(v.Keep, f.ID):
			values = append(values, Statement{Field: f.ID, Value: record(f).OrEmpty()})
		}
	}
	return values
}

func hasStatement(values []Statement, id model.FieldID) bool {
	return slices.ContainsFunc(values, func(v Statement) bool { return v.Field == id })
}
