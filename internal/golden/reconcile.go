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

// reconcileEdits takes the fullest value where the changed rows of a record agree, and leaves the rest to a steward.
// It judges only the author's edit. The others then stand for the golden value, as if their receipts had come.
func (s *Set) reconcileEdits(rec *Record, last bool) {
	links := slices.DeleteFunc(s.unreconciledLinks(rec), func(ev *event) bool { return ev.link.Missing })
	hearings := s.hear(rec, last)
	for _, ev := range links {
		ev.judgeAuthored(hearings)
	}
	for _, h := range hearings {
		s.conclude(rec, h)
	}
	for _, ev := range s.unreconciledLinks(rec) {
		if last && !ev.link.Missing {
			ev.link.Trouble = silent(rechecking)
			ev.judgeEdits()
			ev.commit()
		}
	}
}

// hear gathers and weighs the claims on each field. It changes nothing.
func (s *Set) hear(rec *Record, last bool) []*hearing {
	var hearings []*hearing
	links := s.unreconciledLinks(rec)
	for _, f := range s.model.DomainByID(rec.Domain).Own() {
		h := &hearing{field: f, was: rec.Field(f.ID)}
		for _, ev := range links {
			e := ev.mapping.Entry(f.ID)
			if e == nil || ev.link.Missing || !last && e.Refs() != nil || f.KeysOf() != nil || f.Of == model.HubKeys {
				continue
			}
			if mem := ev.link.recall(e); mem.Edit != nil && !mem.Trouble.freezes() {
				h.claims = append(h.claims, ev.claim(e))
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
	for _, h := range hearings {
		s.weighClaims(rec, h, plain)
	}
	return hearings
}

func (s *Set) weighClaims(rec *Record, h *hearing, plain *draft) {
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
	if h.author = fullest(voices, plain.value); h.author == nil || s.contradictsRecord(rec, h, voices) {
		h.author, h.rivals = nil, voices
	}
}

// contradictsRecord reports whether the golden value may be newer than the one on which some claims agree.
func (s *Set) contradictsRecord(rec *Record, h *hearing, voices []*claim) bool {
	c := h.author
	switch {
	case slices.ContainsFunc(voices, func(c *claim) bool { return !c.edit.First }):
		// A known row that had the golden value has changed since, or several have that were owed it.
		return len(voices) == 1 && c.behind
	case h.was.Value.IsEmpty():
		// The hub would have filled the other rows, so this is a new edit, an old value that they have cleared, or a default.
		return c.written && rec.findLink(func(l *Link) bool {
			return !slices.ContainsFunc(h.claims, func(c *claim) bool { return c.link == l }) && s.keepsInStep(rec, l, h.field)
		}) != nil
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

// judgeAuthored ends an event by judging those of the link's edits that others follow, while the rest wait.
func (ev *event) judgeAuthored(hearings []*hearing) {
	l, waiting := ev.link, map[*model.Entry]*Edit{}
	for _, e := range ev.mapping.Entries {
		if edit := l.recall(e).Edit; edit != nil {
			waiting[e], l.memory(e).Edit = edit, nil
		}
	}
	for _, h := range hearings {
		if c := h.author; c != nil && c.link == l {
			delete(waiting, c.entry)
			ev.nominate(h)
		}
	}
	l.Trouble = nil
	if ev.judgeEdits(); l.Trouble == nil {
		l.Trouble = silent(unreconciled)
	}
	for _, e := range ev.mapping.Entries {
		if waiting[e] != nil {
			l.memory(e).Edit = waiting[e]
		}
	}
	ev.commit()
}

// nominate gives the link back the edit of an author, as one that conflicts with nothing.
func (ev *event) nominate(h *hearing) {
	c := h.author
	edit, mem := c.edit, ev.link.memory(c.entry)
	if edit.First && !h.was.Value.IsEmpty() {
		// The record has a poorer form of the value, which is then like any other row's.
		if origin := ev.originClaim(ev.rec, h); origin != nil {
			h.claims = append(h.claims, origin)
		}
		edit.First = false
	}
	// What the hub has spread was let through before.
	if slices.ContainsFunc(h.claims, func(other *claim) bool {
		return other != c && other.written && other.fit(c.value, ev.rec.value) != noFit
	}) {
		edit.Passed, edit.Awaits, edit.Approved = true, false, c.mapping.Approve.Guards(h.field)
	}
	for _, other := range h.claims {
		// A row that has changed no longer says what it did, and that must not win again.
		if said := other.link.memory(other.entry); other != c && !said.Said.IsNone() && h.field.Survive.By != model.ByLatest && other.fit(c.value, ev.rec.value) != noFit {
			said.Said = withoutKey(c.value)
		}
	}
	mem.Edit, mem.Base = &edit, h.was.Version
}

// conclude deals with the claims but the author's. Any that it leaves is judged like a usual edit.
func (s *Set) conclude(rec *Record, h *hearing) {
	changed := rec.Field(h.field.ID).Version > h.was.Version
	for _, c := range h.claims {
		ev, landed := s.begin(rec, c.link), slices.Contains(h.landed, c)
		switch how := c.fit(s.resolved(h.field, rec.value(h.field)), rec.value); {
		case c == h.author:
		case slices.Contains(h.rivals, c):
			ev.dispute(h, c)
		case how != noFit && (changed || landed):
			ev.standFor(c, how)
		case landed && c.behind && c.fit(h.was.Value, rec.value) != noFit:
			if mem := c.link.memory(c.entry); !c.value.Equal(h.was.Value) {
				ev.logUnjudged(h.field.ID, mem, "it looks like this source's form of a value that has been replaced since")
			}
			ev.settleOn(c, h.was)
		}
		ev.commit()
	}
	// What the hub has only just found is no newer than the values that are in dispute already.
	for _, l := range rec.Links {
		if mem := at(l.Fields, int(h.field.ID)); changed && mem.Trouble.is(Diverged) && mem.Edit != nil {
			if ev := s.begin(rec, l); ev.mapping != nil && ev.mapping.Entry(h.field.ID) != nil {
				ev.diverge(ev.mapping.Entry(h.field.ID)).Dismissed = mem.Trouble.Dismissed
			}
		}
	}
}

// standFor takes a claim for the echo of the golden value. Where it only looks like that, the value is sent
// again with the claim set aside, and the receipt tells.
func (ev *event) standFor(c *claim, how accord) {
	e, l := c.entry, ev.link
	if how == exactFit || ev.withheld(ev.mapping, ev.rec, l, e) != NoHold {
		ev.settleOn(c, ev.rec.Field(e.Field.ID))
		return
	}
	mem := l.memory(e)
	mem.Edit, mem.Void, mem.Base = nil, true, ev.rec.Field(e.Field.ID).Version
	if writes, err := ev.outgoing(ev.mapping, ev.rec, l, e); err == nil && e.Editable() {
		for i, member := range e.Bundle {
			writes[i].Stage, writes[i].Aside = Again, []Aside{{Raw: c.edit.Raw, User: c.edit.User}}
			l.memory(member).Sent = &writes[i]
		}
		if l.Trouble == nil {
			l.Trouble = silent(rechecking)
		}
	}
}

// settleOn notes that the column of a claim stands for a golden value.
func (ev *event) settleOn(c *claim, golden Field) {
	mem := ev.link.memory(c.entry)
	mem.Edit, mem.Void, mem.Refused, mem.Trouble = nil, false, false, nil
	if mem.StandsFor, mem.Base = golden.Value.OrEmpty(), golden.Version; c.value.Equal(golden.Value) {
		mem.StandsFor = c.value // A reference keeps its key.
	}
}

// mostlyDisagree reports whether the changed rows of a record are rivals in more fields than not.
func (s *Set) mostlyDisagree(rec *Record) bool {
	hearings := s.hear(rec, false)
	all := len(hearings)
	return 2*len(slices.DeleteFunc(hearings, func(h *hearing) bool { return len(h.rivals) < 2 })) > all
}
