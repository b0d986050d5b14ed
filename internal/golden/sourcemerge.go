package golden

import (
	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// followMerge takes in that a source has merged a linked row into another, which deletes no customer.
// A winner that has no link yet gets one to the loser's record.
func (s *Set) followMerge(m *model.Mapping, rec *Record, l *Link, obs Observation) {
	winner, won := s.winnerOf(m, obs.MergedInto)
	switch {
	case won == nil:
		winner, won = rec, rec.addLink(&Link{Mapping: m.ID, Former: l.Former, InMerge: true})
		heir := s.begin(rec, won)
		s.rekey(rec, won, obs.MergedInto)
		won.State = Linked
		heir.awaitRead()
		heir.commit()
	case winner != rec && !winner.Ended && !rec.Ended:
		s.absorb(winner, rec)
		rec = winner
	}
	ev := s.begin(rec, l)
	l.RowStays, l.Flight, l.Unread, l.Touched = obs.Presence == Flagged, nil, false, s.now.Tick
	l.InMerge, l.Lost, l.LostFrom = false, true, l.Former
	ev.leave(Unlinked)
	if rec == winner {
		// The last row that a record had come with stays with it, so that a split can still undo this.
		if l.Made || len(rec.rowsWhere(func(kin *Link) bool { return kin.Former == l.Former && !kin.Made })) > 0 {
			l.Former = won.Former
		}
		rec.bequeath(func(*Link) *Link { return won })
	}
	s.pointKey(rec, l, obs.Digest)
	ev.commit()
}

// winnerOf returns the link of the row that another was merged into, which may have lost a merge in turn, or nil.
func (s *Set) winnerOf(m *model.Mapping, key connector.Key) (*Record, *Link) {
	if rec, l := s.linkOf(RowKey{m.ID, key}); l != nil && (l.State == Linked || l.isLoser()) {
		return rec, l
	}
	return nil, nil
}

func (l *Link) isLoser() bool { return l.Lost && l.State == Unlinked }

// noteMerge keeps what a read that is otherwise out of date says of a merge, since a feed tells of that only once.
func (s *Set) noteMerge(m *model.Mapping, rec *Record, l *Link, obs Observation) {
	l.InMerge = true
	switch winner, won := s.winnerOf(m, obs.MergedInto); {
	case won == nil && obs.Presence == Gone:
		// No later read would name the winner, and nothing that is under way to a row that is gone matters.
		s.followMerge(m, rec, l, obs)
	case won != nil && winner != rec && !winner.Ended && !rec.Ended:
		s.absorb(winner, rec)
	}
}

// noteLoser has the key of a row that lost a merge before the hub knew it lead to the winner's record,
// since other rows may still name it.
func (s *Set) noteLoser(m *model.Mapping, obs Observation) {
	key := RowKey{m.ID, obs.Key}
	winner, won := s.winnerOf(m, obs.MergedInto)
	switch {
	case won != nil:
		l := winner.addLink(&Link{Mapping: m.ID, State: Unlinked, Former: won.Former, RowStays: true, Lost: true})
		s.rekey(winner, l, obs.Key)
		s.pointKey(winner, l, obs.Digest)
	case !obs.Got:
		s.reread(key) // The winner may come later in this read.
	default:
		s.closeRowCase(key)
		s.keys.put(key, KeyState{Known: true, Digest: obs.Digest})
	}
}

// unmerge gives a row that its source no longer takes for a loser a record of its own again.
func (s *Set) unmerge(m *model.Mapping, rec *Record, l *Link, obs Observation) {
	switch {
	case len(l.Held) == 0 || rec.Ended:
		s.identify(m, obs, s.waiverOf(m, obs))
	case rec.findLink(func(other *Link) bool { return other.Flight != nil }) != nil:
		s.reread(l.rowKey())
	default:
		rows := rec.rowsThatCameWith(l)
		if len(rows) > 0 {
			l.Former = l.LostFrom
		}
		l.Lost, l.LostFrom, rows = false, 0, append(rows, l.rowKey())
		s.begin(rec, l).comeBack(obs)
		_, _ = s.Split(rows, "") // It only refuses where those are all the rows that the record has.
	}
}

// rowsThatCameWith lists the rows of other mappings that a merge has brought along with a loser, which nobody is
// there to name. While its old record has another row in its own mapping, they stay with that one.
func (r *Record) rowsThatCameWith(loser *Link) []RowKey {
	var rows []RowKey
	for _, l := range r.rowsWhere(func(l *Link) bool { return l.Former == loser.LostFrom && l.Former != 0 && l.Key != "" }) {
		if l.Mapping == loser.Mapping {
			return nil
		}
		rows = append(rows, l.rowKey())
	}
	return rows
}

// heirOf returns the record that the key of a row leads to which has lost a merge, or zero.
func (s *Set) heirOf(k RowKey, state KeyState) model.RecordID {
	if state.Record == 0 || s.view(state.Record) == nil {
		return 0
	}
	if s.view(state.Record).findLink(func(l *Link) bool { return l.rowKey() == k && l.isLoser() }) == nil {
		return 0
	}
	return state.Record
}
