package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// A likeness is a portrait with the values that it was made from.
type likeness struct {
	model.Portrait
	value model.Lookup
}

func portraitsOf(likes []likeness) []model.Portrait {
	portraits := make([]model.Portrait, len(likes))
	for i, like := range likes {
		portraits[i] = like.Portrait
	}
	return portraits
}

// likenesses returns what a rule compares a row with to judge a record. That is the golden values, or for a
// learned rule what each link has said, since the spelling that lost may be the one that the next row has.
func (s *Set) likenesses(r *model.MatchRule, rec *Record) []likeness {
	var likes []likeness
	add := func(like likeness) {
		if !like.IsEmpty() {
			likes = append(likes, like)
		}
	}
	if r.Learned {
		for _, l := range rec.Links {
			if l.State != Unlinked || l.hasLostRow() {
				add(s.sitting(r, l))
			}
		}
	}
	if len(likes) == 0 || slices.ContainsFunc(r.Terms, func(t model.MatchTerm) bool { return rec.Field(t.Bound().ID).Steward }) {
		add(likeness{r.Portray(0, rec.value), rec.value})
	}
	return likes
}

// A sitting keeps the portrait of a link for as long as its values stay, since a batch compares it again and again.
type sitting struct {
	values []model.Value
	likeness
}

type sitter struct {
	rule *model.MatchRule
	link *Link
}

// sitting returns the likeness of a link, which is empty if it has said nothing that the rule compares.
// Where it is silent, what it has seen beside its own words stands in.
func (s *Set) sitting(r *model.MatchRule, l *Link) likeness {
	said := func(t model.MatchTerm) bool { return !at(l.Fields, int(t.Bound().ID)).Said.IsNone() }
	if !slices.ContainsFunc(r.Terms, said) {
		return likeness{}
	}
	value := func(f *model.Field) model.Value {
		mem := at(l.Fields, int(f.ID))
		if mem.Said.IsNone() {
			return mem.StandsFor
		}
		return mem.Said
	}
	known, ok := s.sittings[sitter{r, l}]
	if ok && slices.EqualFunc(known.values, r.Terms, func(v model.Value, t model.MatchTerm) bool { return v.Identical(value(t.Bound())) }) {
		return known.likeness
	}
	known = sitting{make([]model.Value, len(r.Terms)), likeness{r.Portray(l.Mapping, value), value}}
	for i, t := range r.Terms {
		known.values[i] = value(t.Bound())
	}
	s.sittings[sitter{r, l}] = known
	return known.likeness
}

// rowValues maps a row in, as far as matching asks for it. A bad value is none.
func (s *Set) rowValues(m *model.Mapping, values []connector.Value) model.Lookup {
	return func(f *model.Field) model.Value {
		e := m.Entry(f.ID)
		if e == nil || e.Renumbered {
			return model.Value{}
		}
		v, _ := s.in(e, e.Read(values))
		return v
	}
}

// Sample returns what training may learn from a row, without asking a service. Of a linked row that is only
// what its source has said: what the hub has written there agrees with the others for no better reason.
func (s *Set) Sample(m *model.Mapping, r *model.MatchRule, row connector.Row) match.Sample {
	value := model.Lookup(nothing)
	switch l, loaded := s.writtenLink(m, row.Key); {
	case !loaded, l != nil && l.Made:
	case l != nil:
		value = func(f *model.Field) model.Value { return at(l.Fields, int(f.ID)).Said }
	default:
		values, _, _ := s.screen(m, row.Values, Waiver{Skips: serviceSteps(m.Domain)})
		value = values.evidence
	}
	return match.Sample{Source: int(m.ID), Values: r.Texts(value)}
}

// writtenLink returns the link of a row that the hub may have written to, or nil.
func (s *Set) writtenLink(m *model.Mapping, key connector.Key) (l *Link, loaded bool) {
	if !m.Direction.Writes() {
		return nil, true
	}
	state, loaded := s.key(RowKey{m.ID, key})
	if state.Linked && s.view(state.Record) != nil {
		l = s.view(state.Record).findLink(func(l *Link) bool { return l.Mapping == m.ID && l.Key == key })
	}
	return l, loaded
}

// An album has the portraits of one thing by each rule of its domain, to compare it with a row that is at hand.
type album [][]model.Portrait

// albumOf leaves out the rule of a key field that holds the mapping's own keys, which says nothing of a row.
func (s *Set) albumOf(m *model.Mapping, rec *Record, row []connector.Value) album {
	a := make(album, len(m.Domain.Match))
	for i, r := range m.Domain.Match {
		if r.Key != nil && r.Key.KeysOf() == m {
			continue
		}
		if p := r.Portray(m.ID, s.rowValues(m, row)); !p.IsEmpty() {
			a[i] = append(a[i], p)
		}
		if rec != nil {
			a[i] = append(a[i], portraitsOf(s.likenesses(r, rec))...)
		}
	}
	return a
}

func (a album) isEmpty() bool {
	return !slices.ContainsFunc(a, func(portraits []model.Portrait) bool { return len(portraits) > 0 })
}

// matches reports whether some rule is certain that the album of a row alone is of the same thing.
func (a album) matches(row album) bool {
	for i := range a {
		if len(row[i]) > 0 && row[i][0].Weigh(a[i]).Certain {
			return true
		}
	}
	return false
}
