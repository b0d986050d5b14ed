package golden

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A MatchKey is the hash of what a match rule compares.
type MatchKey int64

// identify finds the record of a row that has no link, or makes one.
func (s *Set) identify(m *model.Mapping, obs Observation) {
	needed := s.needs.count()
	hits, ended := s.match(m, obs.Values)
	switch {
	case s.needs.count() > needed:
		// Going on would only be thrown away.
	case len(hits) > 1:
		s.holdRow(m, obs, AmbiguousMatch, fmt.Sprintf("the row matches %d records", len(hits)), hits)
	case len(hits) == 1:
		s.join(m, s.edit(hits[0]), obs)
	case m.Direction.Reads():
		s.identifyAmongEnded(m, obs, ended)
	default:
		// It gives no values and has no record. Forgotten, it is matched again at every comparison.
		s.forget(RowKey{m.ID, obs.Key})
	}
}

// join ties a row to the one live record that it matches.
func (s *Set) join(m *model.Mapping, rec *Record, obs Observation) {
	if vacated := rec.vacatedIn(m.ID); vacated != nil {
		s.takeOver(m, rec, vacated, obs)
	} else if twin := rec.linkedIn(m.ID); twin != nil && !m.LinkDuplicates {
		reason := fmt.Sprintf("the row matches a record that is already linked to key %q here", twin.Key)
		s.holdRow(m, obs, Duplicate, reason, []model.RecordID{rec.ID})
	} else {
		s.linkRow(m, rec, obs)
	}
}

// identifyAmongEnded deals with a row that matches no live record, and perhaps some ended ones.
func (s *Set) identifyAmongEnded(m *model.Mapping, obs Observation, ended []model.RecordID) {
	// While a record has rows left, a second one would be created beside them, and both might live on.
	if i := slices.IndexFunc(ended, func(id model.RecordID) bool {
		return s.view(id).endedIn(m.ID) == nil && s.isBeingDeleted(s.view(id))
	}); i >= 0 {
		s.holdRow(m, obs, AwaitsDelete, "the row matches a deleted record that still has rows elsewhere, and waits until they are gone", ended[i:i+1])
		return
	}
	for _, id := range slices.Backward(ended) {
		if s.view(id).endedIn(m.ID) != nil {
			rec := s.edit(id)
			s.takeOver(m, rec, rec.endedIn(m.ID), obs)
			return
		}
	}
	s.createRecord(m, obs)
}

// isBeingDeleted reports whether an ended record has a row that is still to be deleted or decided on.
func (s *Set) isBeingDeleted(rec *Record) bool {
	return rec.findLink(func(l *Link) bool {
		m := s.model.MappingByID(l.Mapping)
		return m != nil && (l.State == Linked || l.State == Pending) && (m.Direction.Writes() || l.Trouble != nil || l.hasEdits(m))
	}) != nil
}

// forget keeps nothing of a row.
func (s *Set) forget(k RowKey) {
	s.freeKey(k, nil)
	s.closeRowCase(k)
	s.keys.put(k, KeyState{})
}

// match returns the live records that the first rule with a hit finds for a row.
// Failing that, it returns the ended records that any rule finds.
func (s *Set) match(m *model.Mapping, values []connector.Value) (hits, ended []model.RecordID) {
	value := s.rowValues(m, values)
	for _, rule := range m.Domain.Match {
		text, ok := m.Domain.MatchText(rule, value)
		if !ok {
			continue
		}
		for _, id := range s.lookUp(matchKey(text)) {
			rec := s.view(id)
			if rec == nil || rec.MergedInto != 0 {
				continue
			}
			// The index holds hashes, and the batch may have changed the record.
			if has, _ := m.Domain.MatchText(rule, rec.value); has != text {
				continue
			}
			if rec.Ended {
				ended = appendNew(ended, id)
			} else {
				hits = appendNew(hits, id)
			}
		}
		if len(hits) > 0 {
			return hits, nil
		}
	}
	return nil, ended
}

func (s *Set) lookUp(k MatchKey) []model.RecordID {
	ids, loaded := s.facts.Matches[k]
	if !loaded {
		s.needs.Matches = append(s.needs.Matches, k)
	}
	return slices.Concat(ids, s.matches[k])
}

// noteMatchKeys lets the rest of the batch find a record by its new values.
func (s *Set) noteMatchKeys(rec *Record) {
	if d := s.model.DomainByID(rec.Domain); d != nil {
		for _, k := range matchKeys(d, rec.value) {
			s.matches[k] = appendNew(s.matches[k], rec.ID)
		}
	}
}

// rowValues maps a row in, as far as matching asks for it. A bad value is none.
func (s *Set) rowValues(m *model.Mapping, values []connector.Value) func(*model.Field) model.Value {
	return func(f *model.Field) model.Value {
		e := m.Entry(f.ID)
		if e == nil {
			return model.Value{}
		}
		v, _ := s.in(e, values[e.Bound().Index])
		return v
	}
}

func matchKeys(d *model.Domain, value func(*model.Field) model.Value) []MatchKey {
	var keys []MatchKey
	for _, rule := range d.Match {
		if text, ok := d.MatchText(rule, value); ok {
			keys = appendNew(keys, matchKey(text))
		}
	}
	return keys
}

func matchKey(text string) MatchKey { return MatchKey(xxhash.Sum64String(text)) }

// createRecord makes a golden record of a row, unless the row lacks a required field.
func (s *Set) createRecord(m *model.Mapping, obs Observation) {
	if faults := s.missingRequired(m, obs.Values); len(faults) > 0 {
		s.holdRow(m, obs, RequiredMissing, "no record is made: "+strings.Join(faults, "; "), nil)
		return
	}
	rec := &Record{
		ID: model.RecordID(s.newID()), Domain: m.Domain.ID, Created: s.now.Time,
		Fields: make([]Field, 0, len(m.Domain.Fields)),
	}
	s.records.put(rec.ID, rec)
	s.linkRow(m, rec, obs)
}

func (s *Set) missingRequired(m *model.Mapping, values []connector.Value) []string {
	var faults []string
	for _, f := range m.Domain.Fields {
		if !f.Required {
			continue
		}
		e := m.Entry(f.ID)
		if e == nil || !e.Direction.Reads() {
			faults = append(faults, "the required "+f.Name+" is not read from this source")
		} else if v, err := e.In(values[e.Bound().Index]); err != nil {
			faults = append(faults, "the required "+f.Name+" is bad: "+err.Error())
		} else if v.IsEmpty() {
			faults = append(faults, "the required "+f.Name+" is empty")
		}
	}
	return faults
}

// linkRow gives a row its first link to a record.
func (s *Set) linkRow(m *model.Mapping, rec *Record, obs Observation) {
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
	ev.observe(obs)
}

func (r *Record) pendingIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.State == Pending })
}

func (r *Record) endedIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.EndedRecord })
}

func keyColumns(m *model.Mapping) string { return strings.Join(m.Key, ", ") }
