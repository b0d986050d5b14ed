package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// read compares a row with what its link holds, entry by entry, and judges the edits that it finds.
func (ev *event) read(obs Observation) {
	l := ev.link
	if l.Fields == nil {
		l.Fields = make([]Memory, 0, len(ev.mapping.Domain.Fields))
	}
	if len(l.Held) == 0 {
		l.Held = slices.Grow(l.Held, len(ev.mapping.Columns))
	}
	ev.reads, ev.replaces = true, len(l.Held) > 0 && ev.isReplaced(obs)
	for _, e := range ev.mapping.Entries {
		raw, held := e.Read(obs.Values), l.Content(e)
		if obs.pushed && statesAny(e, obs.stated) && raw.Equal(held) {
			ev.hearUnmoved(e)
		}
		if obs.pushed && l.recall(e).Sent != nil {
			ev.hear(e, obs.states(e), obs.last.Version)
			continue
		}
		if raw.IsAbsent() {
			ev.closeUnseen(e)
			continue
		}
		switch known := l.recall(e); {
		case known.Sent != nil:
			ev.check(e, held, raw)
		case known.Column == 0 || held.IsAbsent() || known.Edit != nil && known.Edit.First && !raw.Equal(held):
			ev.readFirst(e, raw)
		case !raw.Equal(held) && !ev.outlasted(e, raw):
			ev.readChange(e, held, raw)
		}
	}
	ev.readRefused(obs)
	ev.noteMoves(obs)
	for _, c := range ev.mapping.Watched {
		if raw := obs.Values[c.Index]; !raw.IsAbsent() && !raw.Equal(l.held(c)) {
			l.hold(c, raw)
			l.Stales = 0
		}
	}
	ev.judgeEdits()
}

// readRefused gives bad values their next chance if the config has changed, and a bad first value also
// if its row has. One that the field has moved on from is no longer an edit.
func (ev *event) readRefused(obs Observation) {
	m, l := ev.mapping, ev.link
	edited := l.hasEdits(m)
	for _, e := range m.Entries {
		known, raw := l.recall(e), e.Read(obs.Values)
		if !known.Refused || known.Edit != nil || known.Sent != nil || raw.IsAbsent() || ev.rec.Ended {
			continue
		}
		if first := known.Trouble.is(BadValue); known.RefusedBy != configDigest(m) || first && edited {
			l.memory(e).Edit = &Edit{Raw: raw, Again: true, First: first || ev.rec.Field(e.Field.ID).Version > known.Base}
		}
	}
}

// readChange takes in that a column has changed. An edit that waits gives way, and the change is read from what that replaced.
func (ev *event) readChange(e *model.Entry, held, raw connector.Value) {
	mem := ev.link.memory(e)
	if mem.Edit != nil && len(e.Bundle) > 1 && !mem.Edit.Overwritten && e.SameValue(mem.Edit.Raw, raw) {
		// Another part of the bundle has changed. This one's edit waits as it did, and its case shows the columns as they are.
		ev.amend(e, func(edit *Edit) { edit.Raw = raw })
		return
	}
	waited := mem.Edit != nil && !mem.Edit.Overwritten
	if waited {
		held = mem.Edit.Was
		mem.Edit = nil
	}
	mem.Maybe, mem.Gaps = connector.Value{}, nil
	if mem.Trouble.freezes() {
		mem.Trouble = nil
	}
	if !raw.Equal(held) {
		ev.noteEdit(e, held, raw)
	}
	if waited && mem.Edit == nil {
		ev.logTypedBack(e, raw)
	}
}

// noteEdit notes an edit, unless the source only spells the field's value in another way.
func (ev *event) noteEdit(e *model.Entry, held, raw connector.Value) {
	mem := ev.link.memory(e)
	v, err := ev.interpret(e, raw, false)
	switch {
	case mem.Local && e.Loose:
		mem.StandsFor, mem.Void = v.OrEmpty(), err != nil
	case !mem.Void && e.Items == nil && (err == nil && saysTheSame(v, mem.StandsFor) || e.Codes != nil && e.Blurs(raw, mem.StandsFor, nil)):
		if mem.Refused && err == nil && v.IsEmpty() && !ev.rec.value(e.Field).IsEmpty() {
			ev.logRefusal(e.Field.ID, raw, AcceptedFirst, neverHeld)
		}
		mem.accept()
	case !ev.isUnmoved(e, held, raw):
		ev.logUnjudged(e.Field.ID, mem, replacedInRow)
		mem.Edit = &Edit{Raw: raw, Was: held, User: ev.entry.User, Replaces: ev.replaces, Chain: ev.chain}
		ev.watchFlapping(e, raw)
		ev.link.Waiver = nil
	}
}

// interpret maps content in. It splits a bundle's so as to keep the values that the row stood for, or at
// a first link the golden ones, where they are still in it.
func (ev *event) interpret(e *model.Entry, raw connector.Value, first bool) (model.Value, error) {
	if len(e.Bundle) > 1 {
		known := ev.link.standing(ev.mapping, ev.rec)
		if first {
			known = ev.rec.value
		}
		if v, ok := e.InKeeping(raw, known); ok {
			return v, nil
		}
	}
	return ev.in(e, raw)
}

// isUnmoved reports whether going from one content to another leaves an entry's field alone. In a bundle
// whose columns do not give each field its own part back, any change moves them all.
func (ev *event) isUnmoved(e *model.Entry, from, to connector.Value) bool {
	if e.Items != nil {
		return e.Same(from, to)
	}
	return e.SameValue(from, to) && (len(e.Bundle) == 1 || e.Splits(ev.link.standing(ev.mapping, ev.rec)))
}

// readFirst takes in a column that the link has never held. Its value is no edit: it may fill an
// empty field, but clears none.
func (ev *event) readFirst(e *model.Entry, raw connector.Value) {
	mem, field := ev.link.memory(e), ev.rec.Field(e.Field.ID)
	if !ev.waived {
		ev.link.Waiver = nil
	}
	*mem = Memory{Column: mem.Column, StandsFor: model.Empty(), Said: mem.Said, SaidAt: mem.SaidAt}
	v, err := ev.interpret(e, raw, true)
	if !field.Value.IsNone() && e.Blurs(raw, field.Value, lookupFor(e, ev.rec)) {
		v, err, mem.StandsFor, mem.Base = field.Value, nil, field.Value, field.Version
	}
	switch {
	case ev.waived && hasStatement(ev.link.waiver().Values, e.Field.ID):
		mem.StandsFor, mem.Void = field.Value, err != nil || !v.Equal(field.Value)
	case e.Loose && (err != nil || !v.Equal(field.Value)) && (!field.Value.IsEmpty() || ev.isHeldElsewhere(e.Field)):
		mem.StandsFor, mem.Void, mem.Local = v.OrEmpty(), err != nil, true
	case err == nil && v.IsEmpty():
	case ev.takes(e):
		mem.Edit = &Edit{Raw: raw, First: true}
	default:
		mem.StandsFor, mem.Void = v.OrEmpty(), err != nil && !field.Value.IsEmpty()
	}
}

// isHeldElsewhere reports whether another linked row has a column that is tied fast to a field.
func (ev *event) isHeldElsewhere(f *model.Field) bool {
	return ev.rec.hasLink(func(l *Link) bool {
		m := ev.model.MappingByID(l.Mapping)
		if m == nil || l == ev.link || l.State != Linked {
			return false
		}
		e := m.Entry(f.ID)
		return e != nil && !e.Loose && e.Direction.Reads() && l.recall(e).Column != 0
	})
}

// accept notes that the column no longer holds a bad value.
func (mem *Memory) accept() {
	mem.Refused = false
	if mem.Trouble.is(BadValue) {
		mem.Trouble = nil
	}
}

// amend changes the edit of an entry, which copies of the link may share.
func (ev *event) amend(e *model.Entry, change func(*Edit)) {
	mem := ev.link.memory(e)
	edit := *mem.Edit
	change(&edit)
	mem.Edit = &edit
}
