package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// read compares a row with what its link holds, column by column, and judges the edits that it finds.
func (ev *event) read(obs Observation) {
	l := ev.link
	if l.Fields == nil {
		l.Fields = make([]Memory, 0, len(ev.mapping.Domain.Fields))
		l.Held = slices.Grow(l.Held, len(ev.mapping.Columns))
	}
	ev.replaces = len(l.Held) > 0 && ev.isReplaced(obs)
	for _, e := range ev.mapping.Entries {
		raw, held := obs.Values[e.Bound().Index], l.held(e.Bound())
		if raw.IsAbsent() {
			ev.closeUnseen(e)
			continue
		}
		switch known := l.recall(e); {
		case known.Sent != nil:
			ev.check(e, held, raw)
		case known.Column == 0 || held.IsAbsent():
			ev.readFirst(e, raw)
		case !raw.Equal(held):
			ev.readChange(e, held, raw)
		case known.Refused:
			ev.readRefused(e, raw)
		}
	}
	for _, c := range ev.mapping.Watched {
		if raw := obs.Values[c.Index]; !raw.IsAbsent() && !raw.Equal(l.held(c)) {
			l.hold(c, raw)
			l.Stales = 0
		}
	}
	ev.judgeEdits()
}

// readChange notes an edit, unless the column only spells its value in another way.
func (ev *event) readChange(e *model.Entry, held, raw connector.Value) {
	mem := ev.link.memory(e)
	if mem.Edit != nil && !mem.Edit.Overwritten {
		held = mem.Edit.Was
		mem.Edit = nil
	}
	if mem.Trouble.is(Flapping) {
		mem.Trouble = nil
	}
	if raw.Equal(held) {
		return
	}
	if v, err := ev.in(e, raw); err == nil && !mem.StandsFor.IsNone() && v.Equal(mem.StandsFor) {
		mem.accept()
		return
	}
	ev.logUnjudged(e.Field.ID, mem, "a newer value took its place in the row")
	mem.Edit = &Edit{Raw: raw, Was: held, User: ev.entry.User, Replaces: ev.replaces, Chain: ev.chain}
	ev.watchFlapping(e, raw)
}

// readRefused gives a bad value its next chance, since the config may have changed.
func (ev *event) readRefused(e *model.Entry, raw connector.Value) {
	mem := ev.link.memory(e)
	if _, err := ev.in(e, raw); err != nil || mem.Edit != nil {
		return
	}
	if mem.Trouble.is(BadValue) {
		ev.readFirst(e, raw)
		return
	}
	mem.Edit = &Edit{Raw: raw}
}

// readFirst takes in a column that the link has never held. Its value is no edit: it may fill an
// empty field, but clears none.
func (ev *event) readFirst(e *model.Entry, raw connector.Value) {
	mem, field := ev.link.memory(e), ev.rec.Field(e.Field.ID)
	*mem = Memory{Column: mem.Column, StandsFor: model.Empty()}
	v, err := ev.in(e, raw)
	switch {
	case err != nil && e.Direction.Reads():
		mem.Refused, mem.Base = true, field.Version
		mem.Trouble = &Trouble{Cause: BadValue, Reason: e.Field.Name + " is left out of the record: " + err.Error()}
		ev.refuse(e.Field.ID, raw, Invalid, err.Error())
	case err != nil:
		if !field.Value.IsEmpty() {
			mem.StandsFor = model.Value{}
		}
	case v.IsEmpty():
	case !e.Direction.Reads():
		mem.StandsFor = v
	case e.IsCut(v, field.Value):
		mem.StandsFor, mem.Base = field.Value, field.Version
	default:
		mem.StandsFor, mem.Said = v, v
		ev.mergeFirst(e, v, raw)
	}
}

func (ev *event) mergeFirst(e *model.Entry, v model.Value, raw connector.Value) {
	field := ev.rec.Field(e.Field.ID)
	switch {
	case v.Equal(field.Value):
	case e.Field.Type == model.TypeCollection:
		ev.mergeItems(e, model.Empty(), v, false, func(Origin) bool { return true })
	case field.Value.IsEmpty():
		ev.set(e.Field.ID, withoutKey(v), ev.origin(false), FirstValue)
	case ev.isCutAtOrigin(e, v):
		ev.set(e.Field.ID, v, ev.origin(false), FullValue)
	case ev.prevails(e, field.Origin, raw):
		ev.set(e.Field.ID, withoutKey(v), ev.origin(false), Authority)
	}
}

// isCutAtOrigin reports whether the golden value is just full, as the source that gave it would cut it.
func (ev *event) isCutAtOrigin(e *model.Entry, full model.Value) bool {
	field := ev.rec.Field(e.Field.ID)
	m := ev.model.MappingByID(field.Mapping)
	if m == nil {
		return false
	}
	there := m.Entry(e.Field.ID)
	return there != nil && there.IsCut(field.Value, full)
}

// accept notes that the column no longer holds a bad value.
func (mem *Memory) accept() {
	mem.Refused = false
	if mem.Trouble.is(BadValue) {
		mem.Trouble = nil
	}
}
