package golden

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/model"
)

// An arrival is a row without a link, on its way to a record.
type arrival struct {
	Observation
	waiver Waiver
	// values and bad are as screen returns them.
	values *draft
	bad    []fault
}

// identify finds the record of a row that has no link, or makes one.
func (s *Set) identify(m *model.Mapping, obs Observation, w Waiver) {
	if !m.Accepts(model.Creates) {
		s.identifyAmongLive(m, obs, w)
		return
	}
	needed := s.needs.count()
	values, bad, failure := s.screen(m, obs.Values, w)
	var hits, ended []model.RecordID
	if !w.Apart {
		hits, ended = s.match(m.Domain, values.evidence)
	}
	a := arrival{obs, w, values, bad}
	switch {
	case s.needs.count() > needed:
		// Going on would only be thrown away.
	case len(bad) > 0 && m.Domain.ReviewsInvalid && !w.Lenient:
		s.holdArrival(m, a, Case{Cause: InvalidRow, Reason: describeFaults(bad) + "; the row is left out", Candidates: hits})
	// With its record known, the row is linked, and the steps get their next try on more values.
	case failure != nil && len(hits) != 1:
		s.holdArrival(m, a, Case{Cause: StepFailed, Step: failure.step, Reason: failure.String() + "; the row is left out", Candidates: hits})
	case len(hits) > 0:
		s.identifyAmongHits(m, a, hits)
	default:
		s.identifyAmongEnded(m, a, ended)
	}
}

// identifyAmongLive is for a mapping that makes no records. A row that matches none is forgotten, and so
// is matched again at every comparison, which is too often to call a service.
func (s *Set) identifyAmongLive(m *model.Mapping, obs Observation, w Waiver) {
	offline := w
	offline.Skips = slices.Concat(w.Skips, serviceSteps(m.Domain))
	needed := s.needs.count()
	values, _, _ := s.screen(m, obs.Values, offline)
	switch hits, _ := s.match(m.Domain, values.evidence); {
	case s.needs.count() > needed:
	case len(hits) == 0:
		s.forget(RowKey{m.ID, obs.Key})
	case !w.Apart:
		s.identifyAmongHits(m, arrival{Observation: obs, waiver: w}, hits)
	}
}

func (s *Set) identifyAmongHits(m *model.Mapping, a arrival, hits []model.RecordID) {
	if len(hits) > 1 {
		s.holdArrival(m, a, Case{Cause: AmbiguousMatch, Reason: fmt.Sprintf("the row matches %d records", len(hits)), Candidates: hits})
	} else {
		s.join(m, s.edit(hits[0]), a.Observation, a.waiver)
	}
}

// join ties a row to the one live record that it matches.
func (s *Set) join(m *model.Mapping, rec *Record, obs Observation, w Waiver) {
	if vacated := rec.vacatedIn(m.ID); vacated != nil {
		s.takeOver(m, rec, vacated, obs, w)
	} else if twin := rec.linkedIn(m.ID); twin != nil && !m.LinkDuplicates {
		reason := fmt.Sprintf("the row matches a record that is already linked to key %q here", twin.Key)
		s.holdArrival(m, arrival{Observation: obs, waiver: w}, Case{Cause: Duplicate, Reason: reason, Candidates: []model.RecordID{rec.ID}})
	} else {
		s.linkRow(m, rec, obs, w)
	}
}

// identifyAmongEnded deals with a row that matches no live record, and perhaps some ended ones.
func (s *Set) identifyAmongEnded(m *model.Mapping, a arrival, ended []model.RecordID) {
	// While a record has rows left, a second one would be created beside them, and both might live on.
	if i := slices.IndexFunc(ended, func(id model.RecordID) bool {
		return s.view(id).endedIn(m.ID) == nil && s.isBeingDeleted(s.view(id))
	}); i >= 0 {
		s.holdArrival(m, a, Case{
			Cause: AwaitsDelete, Candidates: ended[i : i+1],
			Reason: "the row matches a deleted record that still has rows elsewhere, and waits until they are gone",
		})
		return
	}
	for _, id := range slices.Backward(ended) {
		if s.view(id).endedIn(m.ID) != nil {
			rec := s.edit(id)
			s.takeOver(m, rec, rec.endedIn(m.ID), a.Observation, a.waiver)
			return
		}
	}
	s.createRecord(m, a)
}

// isBeingDeleted reports whether an ended record has a row that is still to be deleted or decided on.
func (s *Set) isBeingDeleted(rec *Record) bool {
	return rec.findLink(func(l *Link) bool {
		m := s.model.MappingByID(l.Mapping)
		if m == nil || l.State != Linked && l.State != Pending {
			return false
		}
		return !s.deleteHold(m, rec, l).Lasts() || l.Trouble != nil || l.isEdited(m)
	}) != nil
}

// holdArrival hands what stewards have decided about a row on to its next case.
func (s *Set) holdArrival(m *model.Mapping, a arrival, c Case) {
	if !a.waiver.isZero() {
		c.Waiver = &a.waiver
	}
	if !c.Cause.isOfIdentity() {
		c.Matches = matchKeys(m.Domain, a.values.evidence)
	}
	s.holdRow(m, a.Observation, c)
}

// forget keeps nothing of a row.
func (s *Set) forget(k RowKey) {
	s.freeKey(k, nil)
	s.closeRowCase(k)
	s.keys.put(k, KeyState{})
}

// createRecord makes a golden record of a row, unless the row lacks a required field or an approval.
func (s *Set) createRecord(m *model.Mapping, a arrival) {
	if lacks := missingRequired(m, a.values, a.bad); len(lacks) > 0 {
		s.holdArrival(m, a, Case{Cause: RequiredMissing, Reason: "no record is made: " + strings.Join(lacks, "; ")})
		return
	}
	if m.Approve.Create && !a.waiver.Approved && s.applies(&m.Approve, m.Domain, nothing, a.values.value) {
		s.holdArrival(m, a, Case{Cause: Approval, Reason: "the new row waits for approval before it becomes a record"})
		return
	}
	s.linkRow(m, s.newRecord(m.Domain), a.Observation, a.waiver)
}

func (s *Set) newRecord(d *model.Domain) *Record {
	rec := &Record{ID: model.RecordID(s.newID()), Domain: d.ID, Created: s.now.Time, Fields: make([]Field, 0, len(d.Fields))}
	s.records.put(rec.ID, rec)
	return rec
}

// linkRow gives a row its first link to a record.
func (s *Set) linkRow(m *model.Mapping, rec *Record, obs Observation, w Waiver) {
	// A create that the source refused, perhaps because of this very row, is no longer wanted.
	if parked := rec.pendingIn(m.ID); parked != nil && parked.Flight == nil {
		rec.dropLink(parked)
	}
	link := rec.addLink(&Link{Mapping: m.ID})
	ev := s.begin(rec, link)
	if rec.Version == 0 {
		ev.entry.Op = Created
	}
	s.rekey(rec, link, obs.Key)
	link.State = Linked
	ev.adopt(w)
	ev.observe(obs)
}

func (r *Record) pendingIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.State == Pending })
}

func (r *Record) endedIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.EndedRecord })
}

func keyColumns(m *model.Mapping) string { return strings.Join(m.Key, ", ") }
