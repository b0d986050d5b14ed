package golden

import (
	"errors"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A reversal is what an undo wants for one field.
type reversal struct {
	field *model.Field
	// to is the field as it is to be, if moves is set.
	to    Field
	moves bool
	// rule and reason say why some or all of it stays, and wanted is the value that is then not put back.
	rule   Rule
	reason string
	wanted model.Value
	// derived says that it is only a step's later value that is in the way.
	derived bool
}

// revertValues takes back the covered changes to values and pins, and to what the links have said.
// It gives them to the event's record. Adjust, if set, may first change what is wanted of a field.
func (x *undoing) revertValues(ev *event, adjust func(*reversal)) {
	x.spoken = x.gatherWords()
	x.revertPins(ev)
	var all []*reversal
	for _, f := range x.domain.Fields {
		if f.IsMirror() {
			continue
		}
		r := x.reversalOf(f)
		if adjust != nil {
			adjust(r)
		}
		x.mindSplits(ev.rec, r)
		switch {
		case !r.moves:
		case x.isPinnedSince(ev.rec, f):
			r.stay(Pinned, pinnedBySteward)
		case !f.Holds(r.to.Value):
			r.stay(Invalid, "the old value is "+misfit)
		default:
			if m := x.matchedSince(f); m != nil {
				r.stay(LaterEdit, "a row of "+m.Source.Name+" that had this value too has been linked by it since; if that is wrong, unlink the row and undo again")
			}
		}
		if r.moves || r.rule != 0 {
			all = append(all, r)
		}
	}
	x.deriveAgain(ev.rec, all)
	x.dropBad(ev.rec, all)

	before, earlier := ev.rec.clone(), len(ev.entry.Changes)
	for _, r := range all {
		if r.moves {
			ev.putBack(r.field, r.to)
		}
	}
	x.electAgain(ev, x.retract(ev), all)
	ev.sumUpChanges(before, earlier)
	for _, r := range all {
		if now := ev.rec.value(r.field); r.moves && r.rule == 0 && now.Equal(before.value(r.field)) && !now.Equal(r.to.Value) {
			r.stay(LaterEdit, "what a source has said since wins under the field's rule")
		}
		if r.rule != 0 && !ev.rec.value(r.field).Equal(r.wanted) {
			ev.logRefusal(r.field.ID, cellText(r.wanted), r.rule, r.reason)
		}
	}
}

func (r *reversal) stay(rule Rule, reason string) {
	r.moves, r.rule, r.reason, r.wanted = false, rule, reason, r.to.Value
}

// A setting is what a field holds at some time. The rule is known only of what a step has made of it.
type setting struct {
	Field
	rule Rule
}

func sameValue(a, b setting) bool { return a.Value.Equal(b.Value) }

// stepsOf lists the changes to a field that are more than the hub's own bookkeeping.
func (x *undoing) stepsOf(past []*Entry, f *model.Field) (steps []step[setting]) {
	for _, e := range past {
		for _, c := range e.Changes {
			if c.Field == f.ID && c.Rule != Resolved && c.Rule != Keyed && !e.IsArrival() {
				was := Field{Value: withoutKey(x.restated(f, c.Old)).OrEmpty(), Origin: c.Displaced, Ruled: c.Ruled}
				steps = append(steps, step[setting]{e, setting{Field: was}, setting{Field{Value: withoutKey(x.restated(f, c.New))}, c.Rule}})
			}
		}
	}
	return steps
}

func (x *undoing) reversalOf(f *model.Field) *reversal {
	steps := x.stepsOf(x.past, f)
	t := retrace(x.Undo, steps, sameValue)
	if t.buried != nil && len(f.ItemKey) > 0 {
		return x.itemReversal(f, steps, t.buried.was.Value)
	}
	r := &reversal{field: f}
	if t.back != nil {
		r.moves, r.to = true, t.back.was.Field
	}
	if t.buried != nil {
		r.rule, r.reason, r.wanted, r.derived = LaterEdit, x.describeLater(t.later.entry), t.buried.was.Value, t.later.is.rule == Derived
	}
	return r
}

// deriveAgain has the steps that ask no service compute anew what they have made of a value that is taken back.
func (x *undoing) deriveAgain(rec *Record, all []*reversal) {
	p, ok := x.ownProbe(rec, x.domain.Fields[0])
	if !ok || !slices.ContainsFunc(all, func(r *reversal) bool { return r.derived }) {
		return
	}
	given := newDraft(x.domain, rec)
	for _, r := range all {
		if r.moves {
			given.put(r.field, r.to.Value)
		}
	}
	out, _, failure := x.refine(p.mapping, given, serviceSteps(x.domain))
	for _, r := range all {
		if field := rec.Field(r.field.ID); r.derived && failure == nil && out.changes(r.field) && !field.Pinned {
			*r = reversal{field: r.field, moves: true, to: Field{Value: out.value(r.field), Origin: field.Origin, Ruled: field.Ruled}}
		}
	}
}

// dropBad leaves out the old values that today's config refuses, or that do not go with a later edit.
func (x *undoing) dropBad(rec *Record, all []*reversal) {
	for {
		var values []Statement
		for _, r := range all {
			if r.moves {
				values = append(values, Statement{r.field.ID, r.to.Value})
			}
		}
		bad, ok := errors.AsType[*BadValueError](x.checkCorrection(x.domain, rec, values))
		if !ok || len(values) == 0 {
			return
		}
		named := slices.ContainsFunc(all, func(r *reversal) bool { return r.moves && r.field.Name == bad.Field })
		for _, r := range all {
			if r.moves && (!named || r.field.Name == bad.Field) {
				r.stay(Invalid, "with the old value, "+bad.Error())
			}
		}
	}
}

// putBack gives a field a value with the origin that it had, however old that is.
func (ev *event) putBack(f *model.Field, to Field) {
	to.Version, to.Undone = max(to.Version, 1), true
	ev.set(f.ID, to.Value, to.Origin, Undone)
	field := &ev.rec.Fields[f.ID-1]
	field.Ruled, field.Items = to.Ruled, to.Items
	// By the versions alone, a column that is computed from the field would seem to be ahead of it.
	for _, l := range ev.rec.Links {
		m := ev.model.MappingByID(l.Mapping)
		if m == nil {
			continue
		}
		for _, e := range m.Entries {
			if l.recall(e).Column == 0 || !slices.Contains(e.Context, f) {
				continue
			}
			mem := l.memory(e)
			mem.Context = 0
			if mem.Sent != nil {
				mem.amendSent(func(sent *Sent) { sent.Context = 0 })
			}
		}
	}
}

// sumUpChanges leaves the entry one change for each field that differs from what it was before.
// It passes over some earlier changes, which that state already has.
func (ev *event) sumUpChanges(before *Record, earlier int) {
	var changes []Change
	for _, c := range ev.entry.Changes[earlier:] {
		was, is := before.Field(c.Field), ev.rec.Field(c.Field)
		if !was.Value.Equal(is.Value) && !slices.ContainsFunc(changes, func(other Change) bool { return other.Field == c.Field }) {
			changes = append(changes, Change{Field: c.Field, Old: was.Value, New: is.Value, Rule: Undone, From: is.Mapping, Displaced: was.Origin, Ruled: was.Ruled})
		}
	}
	ev.entry.Changes = append(ev.entry.Changes[:earlier], changes...)
}

func (x *undoing) retracePins(f *model.Field) retraced[bool] {
	var steps []step[bool]
	for _, e := range x.past {
		if i := slices.IndexFunc(e.Pins, func(p Pin) bool { return p.Field == f.ID }); i >= 0 {
			steps = append(steps, step[bool]{e, !e.Pins[i].Pinned, e.Pins[i].Pinned})
		}
	}
	return retrace(x.Undo, steps, same)
}

// isPinnedSince reports whether a pin keeps a field from going back. One that is older than the undo's runs
// does not, since it was then a steward who changed the field.
func (x *undoing) isPinnedSince(rec *Record, f *model.Field) bool {
	if !rec.Field(f.ID).Pinned {
		return false
	}
	t := retrace(x.Undo, x.stepsOf(x.past, f), sameValue)
	pin := x.retracePins(f).later
	return t.back == nil || pin != nil && pin.entry.Position >= t.back.entry.Position
}

func (x *undoing) revertPins(ev *event) {
	for _, f := range x.domain.Fields {
		// In the record that has absorbed this one, only a pin that came from here is taken back.
		back, field := x.retracePins(f).back, ev.rec.Field(f.ID)
		if back != nil && back.was != field.Pinned && (ev.rec == x.rec || field.PinnedIn == x.rec.ID) {
			ev.pin(f.ID, back.was, 0)
		}
	}
}
