package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// ForgottenLink is a row that a loaded backup does not know, and that resembles a record which has no row there.
const ForgottenLink Cause = "forgotten_link"

// Rejoin takes in a row that a backup does not know. If PairRows has found no record for it, the match rules come
// next, then the records that it resembles, and only then is it new.
func (s *Set) Rejoin(m *model.Mapping, row Stray) {
	key := RowKey{m.ID, row.Key}
	state, loaded := s.key(key)
	rec, l := s.linkOf(key)
	if !loaded || state.Linked || s.intercept(m, row.Observation) {
		return
	}
	if row.cells == nil {
		s.Observe(m, row.Observation)
		return
	}
	a, asked := arrival{Observation: row.Observation, waiver: s.waiverOf(m, row.Observation), rejoins: true}, s.rowCase(key)
	if asked != nil && asked.Cause == UncertainCreate {
		row.doubts = slices.Concat(asked.Candidates, row.doubts)
	}
	paired, returns := s.wanting(m, []model.RecordID{row.record}), l != nil && !s.isReused(m, rec, l, row.Observation)
	switch {
	case returns && !rec.Ended:
		s.recallLink(m, rec, l, row.Observation)
		return
	case asked.stillAsks(m, row):
	case len(paired) > 0:
		s.joinPaired(m, s.edit(paired[0]), a)
	case returns && !row.last:
		// If its record was restored since, the copies elsewhere are new rows, which may yet make a record for it.
		s.reread(key)
	case len(s.match(probeOf(m, row.Key, s.rowValues(m, row.Values))).hits) == 0 && s.holdStray(m, row.Observation, row.doubts):
	case returns:
		s.Observe(m, row.Observation)
	case row.IsNews(state):
		s.identifyArrival(m, a)
	}
	if rec, l := s.linkOf(key); l != nil && l.State == Linked {
		if row.made {
			l.Made, l.Cleanup = true, m.NeedsCleanup()
		}
		// The rows of the next mapping are compared with the record, which should then have the fullest values.
		s.reconcileEdits(rec, false)
	}
}

// joinPaired ties a row to its record. If that has lost a row with a provisional key, the hub has moved that very row
// to its issued key, and what the back end has made of it since are changes like those of any known row.
func (s *Set) joinPaired(m *model.Mapping, rec *Record, a arrival) {
	l := rec.vacatedIn(m.ID)
	if l == nil || !l.Missing || !borrowsKey(m, rec, l) {
		s.join(m, rec, a)
		return
	}
	ev := s.begin(rec, l)
	s.rekey(rec, l, a.Key)
	l.Trouble, *slot(&l.Fields, int(m.KeyEntry.Field.ID)) = silent(unreconciled), Memory{} // The new key is no edit.
	ev.observe(a.Observation)
}

// stillAsks reports whether a row's case of a doubtful match, which may be nil, stands as it was in the backup.
// That the row is like a candidate was known then, and does not show that a steward has linked them since.
func (c *Case) stillAsks(m *model.Mapping, row Stray) bool {
	return c != nil && (c.Cause == UncertainMatch || c.Cause == AmbiguousMatch) && sameData(c.Data, rowData(m, row.Observation)) &&
		(row.record == 0 || slices.Contains(c.Candidates, row.record))
}

// wanting returns those of some records that still want a row in a mapping.
func (s *Set) wanting(m *model.Mapping, ids []model.RecordID) []model.RecordID {
	var left []model.RecordID
	for _, id := range ids {
		if rec := s.liveRecord(m.Domain, id); rec != nil && rec.WantsRow(m) {
			left = appendNew(left, rec.ID)
		}
	}
	return left
}

// holdStray opens a case for a row if any of its candidates still wants one, and reports whether it has.
func (s *Set) holdStray(m *model.Mapping, obs Observation, candidates []model.RecordID) bool {
	if candidates = s.wanting(m, candidates); len(candidates) == 0 {
		return false
	}
	s.holdRow(m, obs, Case{
		Cause: ForgottenLink, Candidates: candidates,
		Reason: "the backup that was loaded does not know this row, which resembles a record that has none here; the hub may have linked them since",
	})
	return true
}

// staysStray reports whether a row that is identified afresh keeps its case. No rule can find those candidates again.
func (s *Set) staysStray(m *model.Mapping, a arrival) bool {
	c := s.rowCase(RowKey{m.ID, a.Key})
	return c != nil && c.Cause == ForgottenLink && len(a.found.hits) == 0 && s.holdStray(m, a.Observation, c.Candidates)
}

// strayCase returns a row's case of a forgotten link, which is open or has been decided in this batch, or nil.
func (s *Set) strayCase(k RowKey) *Case {
	if i := slices.IndexFunc(s.cases.byRow[k], func(c *Case) bool { return c.Cause == ForgottenLink }); i >= 0 {
		return s.cases.byRow[k][i]
	}
	return nil
}

// rejoinLate ends the recovery of a row that had a case, and has now been linked to a record.
func (s *Set) rejoinLate(rec *Record, c *Case) {
	s.reconcileEdits(rec, true)
	if slices.Contains(c.Candidates, rec.ID) {
		return
	}
	// The row is none of its candidates'. The rows elsewhere that resemble those may be its copies.
	for _, id := range c.Candidates {
		for _, other := range s.cases.byRecord[id] {
			if other.Cause == ForgottenLink && other.Outcome == "" && other.Mapping != c.Mapping && !slices.Contains(other.Candidates, rec.ID) {
				other.Candidates = append(slices.Clone(other.Candidates), rec.ID)
				s.cases.byRecord[rec.ID] = append(s.cases.byRecord[rec.ID], other)
				s.cases.note(other)
			}
		}
	}
}

// resumeDelete lets the delete of a row go on to the brake once the case is decided that may have been about that row.
func (s *Set) resumeDelete(m *model.Mapping, rec *Record, l *Link) {
	if l.Trouble.is(awaitsStray) && (!l.Missing || !s.cases.namesAs(ForgottenLink, m.ID, rec.ID)) {
		l.Trouble = nil
	}
}
