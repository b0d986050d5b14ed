package golden

import (
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// openCreates are the creates of one mapping whose rows may exist without the hub knowing their keys.
type openCreates struct {
	inFlight bool
	lost     []lostCreate
}

// A lostCreate is a create that ended without a receipt.
type lostCreate struct {
	record model.RecordID
	ticket Ticket
	sent   []connector.Value
	sketch sketch
	keys   []MatchKey
}

// correlate deals with a row that may be one that the hub created, and reports whether it has.
// Taking such a row for a user's would make a second record of it, and a second row.
func (s *Set) correlate(m *model.Mapping, link *Link, obs Observation) bool {
	// A linked row can be the hub's too, where the source reuses the key of a row just deleted.
	linked := link != nil && link.State == Linked
	if !m.Direction.Writes() || obs.Presence != Present && link != nil || linked && sketchOf(m, link.heldRow(m)).sameAs(sketchOf(m, obs.Values)) {
		return false
	}
	open := s.openCreates(m)
	if open.inFlight {
		s.reread(RowKey{m.ID, obs.Key})
		return true
	}
	if len(open.lost) == 0 {
		return false
	}
	usable := !linked && obs.Presence == Present
	certain, likely := s.recognise(m, open.lost, obs, usable)
	switch {
	case certain >= 0:
		s.adoptRow(open.lost[certain].ticket, obs)
		open.lost = slices.Delete(open.lost, certain, certain+1)
		return true
	case len(likely) > 0 && usable:
		s.holdRow(m, obs, UncertainCreate, "the reply to a create was lost, and this row may or may not be the one that it made", likely)
		return true
	default:
		return false
	}
}

// recognise returns the index of the create that certainly made a row, or else -1 and the records
// whose creates may have. With byMatch, the domain's match rules give certainty too.
func (s *Set) recognise(m *model.Mapping, lost []lostCreate, obs Observation, byMatch bool) (certain int, likely []model.RecordID) {
	if m.Correlate.By == model.BySyncKey {
		token := strings.TrimSpace(obs.Values[m.Column(m.Correlate.Column).Index].Text())
		return slices.IndexFunc(lost, func(c lostCreate) bool { return strings.EqualFold(c.ticket.String(), token) }), nil
	}

	row, keys := sketchOf(m, obs.Values), matchKeys(m.Domain, s.rowValues(m, obs.Values))
	var hits []int
	for i, c := range lost {
		matches := overlap(c.keys, keys)
		resembles := matches || c.sketch.sameAs(row)
		switch {
		case m.Correlate.By == model.ByContent && resembles && holdsSent(m, nil, c.sent, obs.Values):
			// Creates that sent equal values are interchangeable, so the first will do.
			return i, nil
		case m.Correlate.By == model.ByContent && matches && byMatch,
			m.Correlate.By == model.ByFields && holdsSent(m, m.Correlate.Columns, c.sent, obs.Values):
			hits = append(hits, i)
		case !resembles:
			continue
		}
		likely = append(likely, c.record)
	}
	if len(hits) == 1 {
		return hits[0], nil
	}
	return -1, likely
}

// holdsSent reports whether a row holds what a create sent to the named columns, or with none named
// to the mapped ones. A create that sent them nothing is held by no row.
func holdsSent(m *model.Mapping, names []string, sent, row []connector.Value) bool {
	compared := false
	for _, c := range m.Columns {
		i := slices.IndexFunc(m.Entries, func(e *model.Entry) bool { return e.Bound() == c })
		if sent[c.Index].IsAbsent() || names == nil && i < 0 || names != nil && !slices.Contains(names, c.Name) {
			continue
		}
		if sent[c.Index].Text() != row[c.Index].Text() && (i < 0 || !m.Entries[i].Same(sent[c.Index], row[c.Index])) {
			return false
		}
		compared = true
	}
	return compared
}

func (s *Set) openCreates(m *model.Mapping) *openCreates {
	if open, ok := s.creates[m.ID]; ok {
		return open
	}
	ids, loaded := s.facts.Creates[m.ID]
	if !loaded {
		s.needs.Creates = append(s.needs.Creates, m.ID)
	}
	open := &openCreates{}
	for _, id := range ids {
		rec := s.view(id)
		if rec == nil {
			continue
		}
		for _, l := range rec.Links {
			switch {
			case l.Mapping != m.ID || l.State != Pending || l.Flight == nil:
			case l.flying():
				open.inFlight = true
			default:
				sent := l.heldRow(m)
				keys := slices.Concat(rec.Index.Matches, matchKeys(m.Domain, s.rowValues(m, sent)))
				open.lost = append(open.lost, lostCreate{id, l.Flight.Ticket, sent, sketchOf(m, sent), keys})
			}
		}
	}
	s.creates[m.ID] = open
	return open
}

// adoptRow links the row that a lost create turns out to have made.
func (s *Set) adoptRow(t Ticket, obs Observation) {
	if ev := s.resume(t); ev != nil {
		ev.created(obs.Key)
		ev.observe(obs)
	}
}

// created links a pending link to its row.
func (ev *event) created(key connector.Key) {
	l, c := ev.link, ev.mapping.Correlate
	ev.rekey(ev.rec, l, key)
	l.State, l.Trouble, l.Cleanup = Linked, nil, c.Blank || c.Statement != ""
	// What was sent is not known to be held, and may never have been.
	l.Held = nil
}

// ScanMissed is told that a whole scan, begun at a tick, has not shown the row of a record's lost
// create. The create is then owed again, unless a case has named a row that may be it.
func (s *Set) ScanMissed(m *model.Mapping, id model.RecordID, began Tick) {
	rec := s.edit(id)
	if rec == nil || s.cases.names(m.ID, id) {
		return
	}
	for _, l := range rec.Links {
		if l.Mapping == m.ID && l.State == Pending && l.Flight != nil && l.Flight.Lost && l.Touched <= began {
			rec.dropLink(l)
		}
	}
}

// A sketch is the folded text of a row's mapped columns, for telling roughly whether two rows are one.
// That never makes a link. It only says when the hub should not be sure.
type sketch []string

func sketchOf(m *model.Mapping, values []connector.Value) sketch {
	sk := make(sketch, len(m.Entries))
	for i, e := range m.Entries {
		sk[i] = model.Fold(values[e.Bound().Index].Text())
	}
	return sk
}

// sameAs reports whether other has at least half of the sketch's values, whole or cut.
func (sk sketch) sameAs(other sketch) bool {
	stated, kept := 0, 0
	for i, text := range sk {
		if text == "" {
			continue
		}
		stated++
		if other[i] != "" && strings.HasPrefix(text, other[i]) {
			kept++
		}
	}
	return 2*kept >= stated
}

func overlap(a, b []MatchKey) bool {
	return slices.ContainsFunc(a, func(k MatchKey) bool { return slices.Contains(b, k) })
}
