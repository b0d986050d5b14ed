package golden

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// intercept deals with a row that is, or may be, an erased person's, and reports whether it has.
func (s *Set) intercept(m *model.Mapping, obs Observation) bool {
	k := RowKey{m.ID, obs.Key}
	state, loaded := s.key(k)
	if state.Record != 0 && !obs.Got || !s.hasErased(m.Domain) || !loaded || obs.Key == "" {
		return false
	}
	needed, taken := s.needs.count(), false
	for _, id := range s.ErasedWith(k) {
		rec := s.edit(id)
		if r := rec.Erasure.RowOf(k); state.Record == 0 && !taken {
			taken = s.readErased(m, rec, r, obs)
		} else if !r.Fate.IsGone() && !r.flying() {
			s.noteGone(m, r, KeyReused)
		}
	}
	if !taken && !state.Known && obs.Presence != Gone && obs.Presence != Repeated {
		taken = s.findErased(m, obs)
	}
	// Going on without the markers would call services with the person's values.
	return taken || s.needs.count() > needed
}

// readErased takes in what the key of an erased row holds now.
func (s *Set) readErased(m *model.Mapping, rec *Record, r *ErasedRow, obs Observation) bool {
	x, k := rec.Erasure, RowKey{m.ID, obs.Key}
	switch {
	case r.flying() || r.Touched > obs.Began || r.Fate == Checking && !obs.Got:
		s.reread(k)
		return true
	case obs.Presence == Gone:
		if !r.Fate.IsGone() {
			s.noteGone(m, r, RowGone)
		}
		return false
	case r.Fate == KeyReused, r.Fate == RowGone && r.Traces == nil:
		return false
	case obs.Presence == Repeated:
		r.Refusal = severalRows
		r.rest(DeleteRefused, s.now.Tick)
		return true
	}
	like, clues := r.compare(x.Salt, m, obs.Values), cluesOf(m.Domain, s.rowValues(m, obs.Values))
	switch {
	case like.isEdit() || r.KeyTells || r.Vouched || x.knows(clues):
		r.trace(x.Salt, m, obs.Values, nil)
		x.remember(clues)
		s.keepAfter(m, r, obs)
		s.forget(k)
		return true
	case like.isForeign() || r.Fate == RowGone:
		s.noteGone(m, r, KeyReused)
		return false
	default:
		s.doubt(m, rec, r, obs)
		return true
	}
}

// keepAfter decides what comes next for a row that a read has shown to be still there.
func (s *Set) keepAfter(m *model.Mapping, r *ErasedRow, obs Observation) {
	r.Vouched = false
	switch flagged := m.DeletedFlag != nil && m.Flagged(obs.Values); {
	case r.Fate == Undeletable && !m.Sends(model.Deletes), r.Fate == DeleteRefused, r.Fate == OnlyFlagged, r.Fate == Doomed:
	case r.Refusal != "" && flagged:
		r.rest(OnlyFlagged, s.now.Tick)
	case r.Tries > maxStales:
		if r.Refusal == "" {
			r.Refusal = "the row is still there after each delete"
		}
		r.rest(DeleteRefused, s.now.Tick)
	default:
		s.doom(m, r, obs.Key)
	}
}

// doubt leaves a row to a steward. Its case has none of its values, which may be the person's.
func (s *Set) doubt(m *model.Mapping, rec *Record, r *ErasedRow, obs Observation) {
	if r.Fate != Doubted {
		r.rest(Doubted, s.now.Tick)
	}
	k := RowKey{m.ID, obs.Key}
	s.raise(s.rowCase(k), &Case{
		Cause: MaybeErased, Domain: m.Domain.ID, Mapping: m.ID, Key: obs.Key, Candidates: []model.RecordID{rec.ID},
		Reason: "the row may be that of an erased person, or somebody else's; look at it in its source, and approve if it is the erased person's, or create to let it in",
	})
	s.keys.put(k, KeyState{Known: true, Digest: obs.Digest})
}

// resolveDoubt carries out the verdict on a doubted row.
func (s *Set) resolveDoubt(m *model.Mapping, c *Case, action Action) {
	rec := s.edit(c.Candidates[0])
	if rec == nil {
		return
	}
	if r := rec.Erasure.RowOf(c.rowKey()); action == Approve {
		r.Fate, r.Vouched, r.Touched = Checking, true, s.now.Tick
	} else {
		s.noteGone(m, r, KeyReused)
	}
	s.keys.put(c.rowKey(), KeyState{})
	s.reread(c.rowKey())
}

// findErased deals with a new row of an erased person: one that the hub had created or had not read yet,
// or any in a deaf mapping. In another mapping, a later one is the person signing up anew.
func (s *Set) findErased(m *model.Mapping, obs Observation) bool {
	k, values := RowKey{m.ID, obs.Key}, s.rowValues(m, obs.Values)
	s.openCreates(m) // That loads the records which seek rows here.
	for _, id := range s.facts.Creates[m.ID] {
		if rec := s.view(id); rec != nil && rec.Erasure != nil && s.findCreated(m, rec, obs) {
			return true
		}
	}
	rec := s.erasedLike(probeOf(m, obs.Key, values), func(x *Erasure) bool { return !m.Direction.Writes() || x.isSearching(m) })
	if rec == nil {
		return false
	}
	rec = s.edit(rec.ID)
	r := rec.Erasure.RowOf(k)
	if r == nil {
		r = rec.addErasedRow(&ErasedRow{Mapping: m.ID})
	}
	s.adoptErased(m, rec.Erasure, r, obs)
	return true
}

// erasedLike returns an erased record that an exact rule takes for a row's, or nil. A row that matches a live
// record as well is left to that one.
func (s *Set) erasedLike(p probe, wanted func(*Erasure) bool) *Record {
	clues := cluesOf(p.mapping.Domain, p.value)
	for _, rec := range s.erasedUnder(clues...) {
		if wanted(rec.Erasure) && rec.Erasure.knows(clues) && len(s.match(p).hits) == 0 {
			return rec
		}
	}
	return nil
}

// findCreated looks for the row of a create that was under way at the erasure.
func (s *Set) findCreated(m *model.Mapping, rec *Record, obs Observation) bool {
	k, x := RowKey{m.ID, obs.Key}, rec.Erasure
	for i, r := range x.Rows {
		if r.Mapping != m.ID || !r.isUnborn() || x.RowOf(k) != nil {
			continue
		}
		like := r.compare(x.Salt, m, obs.Values)
		certain, likely := like.changed == 0 && like.rare > 0, like.same > like.changed
		if m.Correlate.By == model.BySyncKey {
			token := strings.TrimSpace(obs.Values[m.Column(m.Correlate.Column).Index].Text())
			certain, likely = strings.EqualFold(r.Flight.Ticket.String(), token), false
		}
		switch {
		case r.flying():
			s.reread(k)
		case certain || m.Correlate.By != model.BySyncKey && s.erasedLike(probeOf(m, obs.Key, s.rowValues(m, obs.Values)), func(of *Erasure) bool { return of == x }) != nil:
			own := s.edit(rec.ID).Erasure
			s.adoptErased(m, own, own.Rows[i], obs)
		case likely:
			own := s.edit(rec.ID)
			s.doubt(m, own, own.addErasedRow(&ErasedRow{Mapping: m.ID, KeyPrint: x.Salt.keyPrint(k), Traces: r.Traces}), obs)
		default:
			continue
		}
		return true
	}
	return false
}

func (s *Set) adoptErased(m *model.Mapping, x *Erasure, r *ErasedRow, obs Observation) {
	r.KeyPrint, r.Flight, r.Tries = x.Salt.keyPrint(RowKey{m.ID, obs.Key}), nil, 0
	r.KeyTells = slices.ContainsFunc(m.Entries, func(e *model.Entry) bool {
		return e.Field.Type == model.TypeEmail && e.Read(obs.Values).Equal(connector.Text(string(obs.Key)))
	})
	// Which of its values are rare is not known. To take all for that can make a case, but lets nobody back in.
	r.trace(x.Salt, m, obs.Values, func(*model.Column) bool { return true })
	s.doom(m, r, obs.Key)
}

// finishSeeking is told that a whole scan, begun at a tick, has been observed.
func (s *Set) finishSeeking(m *model.Mapping, x *Erasure, began Tick) {
	if x == nil {
		return
	}
	for _, r := range x.Rows {
		switch {
		case r.Mapping != m.ID || r.flying() || r.Touched > began:
		case r.Fate == Sought && len(m.Guards) > 0 && r.Tries == 0:
			// A read that was planned before the row was sought passes over those that are flagged or outside.
			r.Tries++
		case r.Fate == Searching, r.isUnborn():
			x.drop(r)
		case r.Fate == Sought:
			s.noteGone(m, r, RowGone)
		}
	}
}
