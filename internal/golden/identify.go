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
	// rejoins says that a loaded backup does not know the row, whose values must then wait to be reconciled.
	rejoins bool
	// values and bad are as screen returns them.
	values *draft
	bad    []fault
	found  finding
	// rejected are the records that a steward has said the row is not.
	rejected []model.RecordID
}

// identify finds the record of a row that has no link, or makes one.
func (s *Set) identify(m *model.Mapping, obs Observation, w Waiver) {
	s.identifyArrival(m, arrival{Observation: obs, waiver: w})
}

func (s *Set) identifyArrival(m *model.Mapping, a arrival) {
	obs, w := a.Observation, a.waiver
	needed, screened := s.needs.count(), w
	if !m.Accepts(model.Creates) {
		// A row that matches no record is forgotten, and so is matched again at every comparison, which is too
		// often to call a service.
		screened.Skips = slices.Concat(w.Skips, serviceSteps(m.Domain))
	}
	values, bad, failure := s.screen(m, obs.Values, screened)
	a.values, a.bad = values, bad
	named := s.named(m, obs, values.evidence)
	a.found = finding{hits: []hit{{record: named}}}
	if named == 0 {
		a.found = s.match(probeOf(m, obs.Key, values.evidence))
	}
	if w.Apart {
		a.found, a.rejected = finding{}, idsOf(a.found.candidates())
	}
	switch candidates := a.found.candidates(); {
	case s.needs.count() > needed:
		// Going on would only be thrown away.
	case s.staysStray(m, a):
	case !m.Accepts(model.Creates) && len(candidates) > 0:
		s.identifyAmongLive(m, a)
	case !m.Accepts(model.Creates) && !w.Apart:
		s.forget(RowKey{m.ID, obs.Key})
	case !m.Accepts(model.Creates):
	case len(bad) > 0 && m.Domain.ReviewsInvalid && !w.Lenient:
		s.holdArrival(m, a, among(candidates, InvalidRow, describeFaults(bad)+"; the row is left out"))
	// With its record known, the row is linked, and the steps get their next try on more values.
	case failure != nil && len(a.found.hits) != 1:
		c := among(candidates, StepFailed, failure.String()+"; the row is left out")
		c.Step = failure.step
		s.holdArrival(m, a, c)
	case len(candidates) > 0:
		s.identifyAmongLive(m, a)
	default:
		s.identifyAmongEnded(m, a, idsOf(a.found.ended))
	}
}

func (s *Set) identifyAmongLive(m *model.Mapping, a arrival) {
	hits := a.found.hits
	switch {
	case len(hits) == 0:
		s.holdArrival(m, a, among(a.found.unsure, UncertainMatch, describeDoubt(a.found.unsure)))
	case len(hits) == 1:
		s.join(m, s.edit(hits[0].record), a)
	default:
		if id, ok := s.settleHits(m, hits); ok {
			s.join(m, s.edit(id), a)
		} else {
			s.holdArrival(m, a, among(hits, AmbiguousMatch, fmt.Sprintf("the row matches %d records", len(hits))))
		}
	}
}

func describeDoubt(unsure []hit) string {
	if f := unsure[0].against; f != nil {
		return "the row matches a record that has another " + f.Name
	}
	what := "a record"
	if n := len(idsOf(unsure)); n > 1 {
		what = fmt.Sprintf("%d records", n)
	}
	if !unsure[0].rule.Trained {
		return "the row resembles " + what + ", and there is too little data to learn whether that makes a match"
	}
	return "the row resembles " + what + ", but not enough to be sure"
}

// join ties a row to the one live record that it matches.
func (s *Set) join(m *model.Mapping, rec *Record, a arrival) {
	hits := slices.DeleteFunc(slices.Clone(a.found.hits), func(h hit) bool { return h.record != rec.ID })
	if len(hits) == 0 {
		hits = []hit{{record: rec.ID}}
	}
	switch vacated, twin := rec.vacatedIn(m.ID), rec.linkedIn(m.ID); {
	case vacated != nil:
		s.takeOver(m, rec, vacated, a)
	case twin == nil || m.LinkDuplicates:
		s.linkRow(m, rec, a)
	// An id in a column may have come with a copy of the row, so only one that the source itself names moves a link.
	case a.Names != 0 && s.survivor(a.Names) == rec.ID:
		s.moveLink(m, rec, twin, a)
	default:
		s.holdArrival(m, a, among(hits, Duplicate, fmt.Sprintf("the row matches a record that is already linked to key %q here", twin.Key)))
	}
}

// identifyAmongEnded deals with a row that matches no live record, and perhaps some ended ones.
func (s *Set) identifyAmongEnded(m *model.Mapping, a arrival, ended []model.RecordID) {
	if i := slices.IndexFunc(ended, func(id model.RecordID) bool { return m.IsChannel() && s.view(id).openCreateIn(m.ID) != nil }); i >= 0 {
		s.linkRow(m, s.edit(ended[i]), a)
		return
	}
	// While a record has rows left, a second one would be created beside them, and both might live on.
	if i := slices.IndexFunc(ended, func(id model.RecordID) bool {
		rec := s.view(id)
		// The row may be that of a create for which another was taken, as its receipt will tell.
		mayBeMade := m.IsChannel() && rec.hasLink(func(l *Link) bool { return l.Mapping == m.ID && l.isCreating() })
		return mayBeMade || rec.endedIn(m.ID) == nil && s.isBeingDeleted(rec)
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
			s.takeOver(m, rec, rec.endedIn(m.ID), a)
			return
		}
	}
	s.createRecord(m, a)
}

// isBeingDeleted reports whether an ended record has a row that is still to be deleted or decided on.
func (s *Set) isBeingDeleted(rec *Record) bool {
	return rec.hasLink(func(l *Link) bool {
		m := s.model.MappingByID(l.Mapping)
		if m == nil || l.State != Linked && l.State != Pending {
			return false
		}
		return !s.deleteHold(m, rec, l).Lasts() || l.Trouble != nil || l.isEdited(m)
	})
}

// holdArrival hands what stewards have decided about a row on to its next case.
func (s *Set) holdArrival(m *model.Mapping, a arrival, c Case) {
	if !a.waiver.isZero() {
		c.Waiver = &a.waiver
	}
	if a.values != nil {
		c.Matches = probeOf(m, a.Key, a.values.evidence).keys(!c.Cause.isOfIdentity() || c.Cause == UncertainMatch)
	}
	s.holdRow(m, a.Observation, c)
}

// forget keeps nothing of a row.
func (s *Set) forget(k RowKey) {
	s.freeKey(k, nil)
	s.closeRowCase(k)
	s.keys.put(k, KeyState{})
}

// createRecord gives a row a live record, unless the row lacks a required field or an approval.
func (s *Set) createRecord(m *model.Mapping, a arrival) {
	if lacks := missingRequired(m, a.values, a.bad); len(lacks) > 0 {
		s.holdArrival(m, a, Case{Cause: RequiredMissing, Reason: "no record is made: " + strings.Join(lacks, "; ")})
		return
	}
	if m.Approve.Create && !a.waiver.Approved && s.applies(&m.Approve, m.Domain, nothing, a.values.value) {
		s.holdArrival(m, a, Case{Cause: Approval, Reason: "the new row waits for approval before it becomes a record"})
		return
	}
	for _, h := range slices.Backward(a.found.ended) {
		if s.wouldBeDoubled(s.view(h.record), m) {
			s.linkRow(m, s.edit(h.record), a)
			return
		}
	}
	rec := s.newRecordFrom(m)
	s.keepApart(rec, a.rejected)
	s.linkRow(m, rec, a)
}

// wouldBeDoubled reports whether an ended record has kept a row, beside which the hub would create a successor that
// comes from a mapping.
func (s *Set) wouldBeDoubled(rec *Record, from *model.Mapping) bool {
	return rec.linkedIn(from.ID) == nil && rec.hasLink(func(l *Link) bool {
		m := s.model.MappingByID(l.Mapping)
		return m != nil && l.State == Linked && !l.Missing && m.Sends(model.Creates)
	})
}

// newRecordFrom returns a record that starts in a mapping, and is provisional unless that is the back end's.
func (s *Set) newRecordFrom(m *model.Mapping) *Record {
	rec := s.newRecord(m.Domain)
	rec.Provisional = m.Domain.IssuedBy != "" && !m.Issues()
	return rec
}

func (s *Set) newRecord(d *model.Domain) *Record {
	rec := &Record{ID: model.RecordID(s.newID()), Domain: d.ID, Created: s.now.Time, Fields: make([]Field, 0, len(d.Fields))}
	s.records.put(rec.ID, rec)
	return rec
}

// linkRow gives a row its first link to a record, and restores one that has ended.
func (s *Set) linkRow(m *model.Mapping, rec *Record, a arrival) {
	if awaited := rec.openCreateIn(m.ID); awaited != nil && m.IsChannel() {
		s.begin(rec, awaited).arrive(a.Observation)
		return
	}
	// A create that the source refused, perhaps because of this very row, is no longer wanted.
	if parked := rec.pendingIn(m.ID); parked != nil && parked.Flight == nil {
		rec.dropLink(parked)
	}
	stray := s.strayCase(RowKey{m.ID, a.Key})
	if stray != nil && !a.rejoins {
		a.rejoins = true
		defer s.rejoinLate(rec, stray)
	}
	link := rec.addLink(&Link{Mapping: m.ID})
	rec.place(link, m.Domain, s.rowValues(m, a.Values))
	ev := s.begin(rec, link)
	switch {
	case rec.Version == 0:
		ev.entry.Op, ev.entry.Changes = Created, make([]Change, 0, len(m.Entries))
	case rec.Ended:
		ev.restore()
		defer s.judgeAllEdits(rec)
	}
	s.rekey(rec, link, a.Key)
	link.State, ev.entry.Match, ev.rejoins = Linked, a.found.reason(), a.rejoins
	ev.adopt(a.waiver)
	ev.observe(a.Observation)
}

func keyColumns(m *model.Mapping) string { return strings.Join(m.Key, ", ") }
