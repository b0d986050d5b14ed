package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A hearing is the claims on one field of a record.
type hearing struct {
	field  *model.Field
	was    Field
	claims []*claim
	// landed are the claims that show the golden value, which was owed.
	landed []*claim
	// author is the one whose value all others fit. Without one, rivals are those between which the hub cannot decide.
	author *claim
	rivals []*claim
}

// hearingsOf gathers and weighs the claims on each field. It changes nothing.
func (s *Set) hearingsOf(rec *Record, last bool) []*hearing {
	var hearings []*hearing
	links := s.unreconciledLinks(rec)
	for _, f := range s.model.DomainByID(rec.Domain).Own() {
		h := &hearing{field: f, was: rec.Field(f.ID)}
		for _, ev := range links {
			e := ev.mapping.Entry(f.ID)
			if e == nil || ev.link.Missing || !last && e.Refs() != nil || f.KeysOf() != nil || f.Of == model.HubKeys {
				continue
			}
			if mem := ev.link.recall(e); mem.Edit == nil || mem.Trouble.freezes() {
				continue
			}
			if c := ev.claim(e); !c.namesUnknownParent() {
				h.claims = append(h.claims, c)
			}
		}
		if len(h.claims) > 0 {
			hearings = append(hearings, h)
		}
	}
	// A computed column is told by what the plain ones hold, since it may not give its parts back.
	plain := newDraft(s.model.DomainByID(rec.Domain), rec)
	for _, h := range hearings {
		claims := slices.DeleteFunc(slices.Clone(h.claims), func(c *claim) bool { return !c.speaks() || c.entry.Computed() || c.edit.First && c.value.IsEmpty() })
		if best := fullest(claims, rec.value); best != nil {
			plain.put(h.field, best.value)
		}
	}
	split := s.mayBeSplit(rec, hearings)
	for _, h := range hearings {
		s.weighClaims(rec, h, plain, split)
	}
	return hearings
}

// mayBeSplit reports whether a steward may have split a record since the backup. Each side then got its own values
// back, and to spread those would give one customer another's.
func (s *Set) mayBeSplit(rec *Record, hearings []*hearing) bool {
	return rec.hasAbsorbedLink() || slices.ContainsFunc(hearings, func(h *hearing) bool {
		return slices.ContainsFunc(h.claims, (*claim).goesBack) && s.hasUnchangedRow(rec, h)
	})
}

// hasUnchangedRow reports whether some row has no claim, though the hub would have sent it any change of the field.
func (s *Set) hasUnchangedRow(rec *Record, h *hearing) bool {
	return rec.hasLink(func(l *Link) bool {
		return !slices.ContainsFunc(h.claims, func(c *claim) bool { return c.link == l }) && s.keepsInStep(rec, l, h.field)
	})
}

func (s *Set) weighClaims(rec *Record, h *hearing, plain *draft, split bool) {
	var voices []*claim
	for _, c := range h.claims {
		explained := c.entry.Computed() && slices.ContainsFunc(c.entry.Bundle, func(e *model.Entry) bool { return plain.has(e.Field) }) &&
			c.fit(plain.value(h.field), plain.value) != noFit
		switch {
		case c.behind && c.fit(s.resolved(h.field, h.was.Value), rec.value) != noFit, explained:
			h.landed = append(h.landed, c)
		case !c.speaks():
		// A rule weighs what each source has said, and the one that last won is the likeliest to have spoken again.
		case h.field.Survive.By != model.ByLatest && c.link.No == h.was.Link:
			voices = slices.Insert(voices, 0, c)
		default:
			voices = append(voices, c)
		}
	}
	h.author = fullest(voices, plain.value)
	if h.author == nil || s.contradictsRecord(rec, h, voices, split) {
		h.author, h.rivals = nil, voices
	}
}

// contradictsRecord reports whether the golden value may be newer than the one on which some claims agree.
func (s *Set) contradictsRecord(rec *Record, h *hearing, voices []*claim, split bool) bool {
	c := h.author
	switch {
	case slices.ContainsFunc(voices, func(c *claim) bool { return !c.edit.First }):
		// A known row that had the golden value has changed since, or several have that were owed it.
		return len(voices) == 1 && c.behind || split && s.hasUnchangedRow(rec, h)
	case h.was.Value.IsEmpty():
		// The hub would have filled the other rows, so this is a new edit, an old value that they have cleared, or a default.
		return c.written && s.hasUnchangedRow(rec, h)
	default:
		origin := s.originClaim(rec, h)
		return origin == nil || origin.fit(c.value, rec.value) == noFit
	}
}

// keepsInStep reports whether a link's row both gives and gets a field, and has no bad value there.
func (s *Set) keepsInStep(rec *Record, l *Link, f *model.Field) bool {
	m := s.model.MappingByID(l.Mapping)
	if m == nil || l.State != Linked || l.Missing || m.Entry(f.ID) == nil {
		return false
	}
	e := m.Entry(f.ID)
	return e.Editable() && !e.Loose && !l.recall(e).Refused && !s.withheld(m, rec, l, e).Lasts()
}

// originClaim returns what the row that gave a field its value holds, or nil if that has changed.
func (s *Set) originClaim(rec *Record, h *hearing) *claim {
	ev := s.begin(rec, rec.link(h.was.Link))
	if ev.mapping == nil || ev.link.State != Linked || ev.mapping.Entry(h.field.ID) == nil {
		return nil
	}
	e := ev.mapping.Entry(h.field.ID)
	if mem := ev.link.recall(e); mem.Edit != nil || mem.Sent != nil || !mem.StandsFor.Equal(h.was.Value) {
		return nil
	}
	return &claim{mapping: ev.mapping, link: ev.link, entry: e, edit: Edit{Raw: ev.link.Content(e), First: true}, value: h.was.Value, behind: true, written: e.Direction.Writes()}
}

// mostlyDisagree reports whether the changed rows of a record are rivals in more fields than not.
func (s *Set) mostlyDisagree(rec *Record) bool {
	hearings := s.hearingsOf(rec, false)
	all := len(hearings)
	return 2*len(slices.DeleteFunc(hearings, func(h *hearing) bool { return len(h.rivals) < 2 })) > all
}
