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
		if twin := s.view(hits[0]).linkedIn(m.ID); twin != nil && !m.LinkDuplicates {
			s.holdRow(m, obs, Duplicate, fmt.Sprintf("the row matches a record that is already linked to key %q here", twin.Key), hits)
			return
		}
		s.linkRow(m, s.edit(hits[0]), obs)
	case m.Direction.Reads():
		s.identifyAmongEnded(m, obs, ended)
	default:
		s.leaveStray(RowKey{m.ID, obs.Key})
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
			link := rec.endedIn(m.ID)
			s.rekey(rec, link, obs.Key)
			s.begin(rec, link).comeBack(obs)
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

// isSucceeded reports whether a row of an ended record matches a live one, which has taken its place.
func (s *Set) isSucceeded(m *model.Mapping, rec *Record, obs Observation) bool {
	if !rec.Ended || obs.Presence != Present {
		return false
	}
	hits, _ := s.match(m, obs.Values)
	return len(hits) > 0
}

// leaveStray keeps nothing of a row that gives no values and has no record, so that every comparison
// matches it again.
func (s *Set) leaveStray(k RowKey) {
	s.freeKey(k, nil)
	s.closeRowCase(k, CauseGone)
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

// rekey gives a link a key, and takes it from the link that had it.
func (s *Set) rekey(rec *Record, link *Link, key connector.Key) {
	k := RowKey{link.Mapping, key}
	s.freeKey(k, link)
	s.closeRowCase(k, CauseGone)
	if link.Key != "" && link.Key != key {
		s.keys.put(link.rowKey(), KeyState{})
	}
	link.Key = key
	s.announce(s.model.MappingByID(link.Mapping), rec, link)
}

// freeKey takes a key from its link, unless that is keep. A source that gives a key out again has
// deleted the row that had it, whether or not the hub has noticed.
func (s *Set) freeKey(k RowKey, keep *Link) {
	rec, old := s.linkOf(k)
	if old == nil || old == keep {
		return
	}
	if old.Missing = old.State == Linked; old.Missing && rec.Ended {
		ev := s.begin(rec, old)
		ev.leave(Deleted)
		ev.commit()
	}
	old.Key, old.RowStays, old.Flight, old.Unread = "", false, nil, false
}

func (r *Record) pendingIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.State == Pending })
}

func (r *Record) endedIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool { return l.Mapping == m && l.EndedRecord })
}

func keyColumns(m *model.Mapping) string { return strings.Join(m.Key, ", ") }
