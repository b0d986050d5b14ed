package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// reconcileEdits takes the fullest value where the changed rows of a record agree, and leaves the rest to a steward.
// It judges only the author's edit. The others then stand for the golden value, as if their receipts had come.
func (s *Set) reconcileEdits(rec *Record, last bool) {
	links := slices.DeleteFunc(s.unreconciledLinks(rec), func(ev *event) bool { return ev.link.Missing })
	hearings := s.hearingsOf(rec, last)
	for _, ev := range links {
		ev.judgeAuthored(hearings)
	}
	for _, h := range hearings {
		s.conclude(rec, h)
	}
	for _, ev := range s.unreconciledLinks(rec) {
		if last && !ev.link.Missing {
			ev.link.Trouble = silentTrouble(rechecking)
			ev.reconcileMirrors()
			ev.judgeEdits()
			ev.commit()
		}
	}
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
	ev.judgeEdits()
	if l.Trouble == nil {
		l.Trouble = silentTrouble(unreconciled)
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
			said.Said = c.value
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
func (ev *event) standFor(c *claim, how claimFit) {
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
			l.Trouble = silentTrouble(rechecking)
		}
	}
}

// settleOn notes that the column of a claim stands for a golden value.
func (ev *event) settleOn(c *claim, golden Field) {
	mem := ev.link.memory(c.entry)
	mem.Edit, mem.Void, mem.Refused, mem.Trouble = nil, false, false, nil
	mem.StandsFor, mem.Base = golden.Value.OrEmpty(), golden.Version
	if c.value.Equal(golden.Value) {
		mem.StandsFor = c.value // A reference keeps its key.
	}
}

// reconcileMirrors deals with the changed columns of a denormalised row that show its parent, once that has been
// reconciled itself. As usual edits, a cut copy would rename the parent or make another, and a newer value would lose.
func (ev *event) reconcileMirrors() {
	rec, l := ev.rec, ev.link
	ev.follow(ev.mapping.Domain)
	for _, tie := range ev.mapping.Ties {
		// A row that names another parent than its record has is not to be compared with the record's.
		moves := at(l.Fields, int(tie.Ref.ID)).Edit != nil
		for _, e := range tie.Mirrors {
			parents := rec.value(e.Field)
			if mem := l.recall(e); mem.Edit == nil || mem.Trouble.freezes() || parents.IsEmpty() {
				continue
			}
			c := ev.claim(e)
			switch how := c.fit(parents, rec.value); {
			case how == looseFit && c.behind:
				ev.standFor(c, how)
			case how == noFit && c.behind && c.speaks() && !moves:
				// If it is approved, it must not conflict with the value that it was weighed against.
				l.memory(e).StandsFor = parents
				ev.diverge(e)
			}
		}
	}
}
