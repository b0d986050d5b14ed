package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A continuity is what a row has in common with the one that its key's link held.
type continuity struct {
	// comparable says that some match rule applies to each of them, and matched that one ties them.
	comparable, matched bool
	// alike says that they match, or that at least half of the held values are still there.
	// foreign says the opposite, and that it takes more than one edit to explain.
	alike, foreign bool
}

func (s *Set) continuityOf(m *model.Mapping, rec *Record, l *Link, values []connector.Value) continuity {
	held := l.heldRow(m)
	was, is := s.profileOf(m, rec, held), s.profileOf(m, nil, values)
	k := continuity{comparable: !was.isEmpty() && !is.isEmpty(), matched: was.matches(is)}
	k.alike = k.matched
	if !k.matched {
		kept, lost := sketchOf(m, held).compare(sketchOf(m, values))
		k.alike, k.foreign = kept >= lost, lost > max(kept, 1)
	}
	return k
}

// isReused reports whether a link's key now belongs to something else. The surer the hub is that the
// old row went, the less it takes.
func (s *Set) isReused(m *model.Mapping, rec *Record, l *Link, obs Observation) bool {
	if l.Superseded || rec.Ended && !s.crossesDelete(m, rec, l, obs) && s.matchesOther(m, rec, obs) {
		return true
	}
	if l.State == Linked && !l.Missing {
		// It was never seen to go, so whatever has changed is an edit.
		return false
	}
	switch k := s.continuityOf(m, rec, l, obs.Values); {
	case !k.comparable:
		return !k.alike && !l.RowStays
	case l.Missing || l.RowStays:
		return !k.alike || !k.matched && s.matchesOther(m, rec, obs)
	default:
		return !k.matched
	}
}

// crossesDelete reports whether a row that is yet to be deleted is still what it was. Its edit then belongs to its
// own record, even if it matches a twin of that.
func (s *Set) crossesDelete(m *model.Mapping, rec *Record, l *Link, obs Observation) bool {
	return l.State == Linked && !l.Missing && m.Sends(model.Deletes) && s.continuityOf(m, rec, l, obs.Values).matched
}

// matchesOther reports whether a row matches a live record, and not its own.
func (s *Set) matchesOther(m *model.Mapping, own *Record, obs Observation) bool {
	hits := idsOf(s.match(probe{m, obs.Key, s.rowValues(m, obs.Values)}).hits)
	return len(hits) > 0 && !slices.Contains(hits, own.ID)
}

// hasDyingHeir reports whether a row that would restore its record matches a newer one, which has ended but still has rows.
// That may yet be restored too, so the row is identified afresh.
func (s *Set) hasDyingHeir(m *model.Mapping, rec *Record, l *Link, obs Observation) bool {
	return rec.Ended && l.EndedRecord && slices.ContainsFunc(s.match(probeOf(m, obs.Key, s.rowValues(m, obs.Values))).ended, func(h hit) bool {
		return h.record > rec.ID && s.isBeingDeleted(s.view(h.record))
	})
}

// isReplaced reports whether a linked row has become one that neither matches nor resembles what it
// was. Many of those at once are another database under the old keys, so they wait for the brake.
func (ev *event) isReplaced(obs Observation) bool {
	if ev.link.changedColumns(ev.mapping, obs.Values) <= 1 {
		return false // One edit explains it, and portraits are dear.
	}
	k := ev.continuityOf(ev.mapping, ev.rec, ev.link, obs.Values)
	return k.comparable && k.foreign
}

// linkToReturnTo returns the link that a record has kept of a row which was gone, if the row is still that one.
func (s *Set) linkToReturnTo(m *model.Mapping, rec *Record, obs Observation) *Link {
	return rec.findLink(func(l *Link) bool {
		return l.rowKey() == RowKey{m.ID, obs.Key} && l.State != Linked && !l.isLoser() && !s.isReused(m, rec, l, obs)
	})
}

// vacatedIn returns a link in a mapping whose row is gone, for a row that matches the record to take over.
func (r *Record) vacatedIn(m model.MappingID) *Link {
	return r.findLink(func(l *Link) bool {
		return l.Mapping == m && (l.Missing || l.State == Unlinked && !l.RowStays && l.Winner == "") && l.Flight == nil
	})
}

// takeOver gives a link whose row is gone another, which may be that row under a new key.
// What the old one held too keeps its meaning. The rest is as at a first link, and so is no edit.
func (s *Set) takeOver(m *model.Mapping, rec *Record, l *Link, a arrival) {
	ev, obs := s.begin(rec, l), a.Observation
	ev.entry.Match, ev.rejoins = a.found.reason(), a.rejoins
	ev.adopt(a.waiver)
	gone := *l
	s.rekey(rec, l, obs.Key)
	s.keepSuperseded(m, rec, &gone, obs.Key)
	// The row has matched the record as it is now, and need not be from where the link came from.
	l.Made, l.Channel = false, ChannelState{}
	rec.place(l, m.Domain, s.rowValues(m, obs.Values))
	for _, e := range m.Entries {
		mem := slot(&l.Fields, int(e.Field.ID))
		mem.Gaps = nil
		if mem.Sent != nil || mem.Edit != nil || !e.Read(obs.Values).Equal(l.Content(e)) {
			ev.logUnjudged(e.Field.ID, mem, "another row took the place of this one")
			if !mem.Said.IsNone() {
				ev.logUnsaid(e.Field)
			}
			*mem = Memory{}
		}
	}
	ev.comeBack(obs)
}

// rekey gives a link a key, and takes it from the link that had it.
func (s *Set) rekey(rec *Record, link *Link, key connector.Key) {
	k := RowKey{link.Mapping, key}
	s.freeKey(k, link)
	s.closeRowCase(k)
	if link.Key != "" && link.Key != key {
		s.keys.put(link.rowKey(), KeyState{})
	}
	link.Key = key
	s.wakeRowReferrers(s.model.MappingByID(link.Mapping), rec, link)
}

// freeKey takes a key from its link, unless that is keep. A source that gives a key out again has
// deleted the row that had it, whether or not the hub has noticed.
func (s *Set) freeKey(k RowKey, keep *Link) {
	rec, old := s.linkOf(k)
	if old == nil || old == keep {
		return
	}
	if old.State == Linked && rec.Ended {
		ev := s.begin(rec, old)
		ev.leave(Deleted)
		ev.commit()
	}
	old.Missing = old.State == Linked
	old.Key, old.RowStays, old.Flight, old.Unread = "", false, nil, false
	if keep != nil {
		s.disownKey(rec, k)
	}
}

// moveLink gives a record that a row names by its id that row in the place of the one that it had in its mapping.
func (s *Set) moveLink(m *model.Mapping, rec *Record, l *Link, a arrival) {
	// Only a channel names a record, and the receipt of a request for the row that is left no longer matters.
	l.Flight = nil
	left, held := l.rowKey(), l.heldRow(m)
	s.wakeRowReferrers(m, rec, l)
	s.takeOver(m, rec, l, a)
	s.leaveOut(m, left, held)
}
