package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A replay finds the collection of one side of a split. Collections are merged cell by cell, so that may be what no one
// link has said. It goes through the log of the whole, and of the records that its rows have come from, without the other side's changes.
type replay struct {
	*Set
	handovers
	field       *model.Field
	side, whole *Record
	// numbers has the links of the side, by those that they had in the whole.
	numbers map[LinkNo]LinkNo
	// departed has the rows that earlier splits have moved.
	departed []holder
	courses  map[model.RecordID]course
	// spoke has, by the side's own numbers, the course after each link's last edit to a mixed value.
	spoke map[LinkNo]course
}

// A course is how far a replay has got with one record.
type course struct {
	// golden is the value that the record had, and own the one that it would have had with only the side's rows.
	golden, own model.Value
	// mixed says that the other side has had a part in golden, and unknown that the log does not tell own.
	mixed, unknown bool
	// crossed is the last run in which the other side has edited it.
	crossed model.RunID
}

// replayItems replays a field for the event's side. Only a collection under the rule of the latest has anything to replay.
func (ev *event) replayItems(f *model.Field, whole *Record, numbers map[LinkNo]LinkNo) *replay {
	r := &replay{Set: ev.Set, field: f, side: ev.rec, whole: whole, numbers: numbers, courses: map[model.RecordID]course{}, spoke: map[LinkNo]course{}}
	if f.Type != model.TypeCollection || f.Survive.By != model.ByLatest || whole.value(f).IsNone() {
		return r
	}
	entries := ev.ancestryOf(whole)
	r.handovers = handoversIn(whole, entries)
	for _, e := range entries {
		for _, k := range e.Moved {
			if e.Split {
				r.departed = append(r.departed, r.holderAt(k, e.Position))
			}
		}
	}
	for _, e := range entries {
		r.courses[e.Record] = r.next(r.courses[e.Record], e)
	}
	return r
}

// items returns the side's collection, or none if the log does not tell it.
func (r *replay) items() model.Value {
	end := r.courses[r.whole.ID]
	if end.unknown || end.own.IsNone() || !r.field.Holds(end.own) || !end.golden.Equal(r.resolved(r.field, r.whole.value(r.field))) {
		return model.Value{}
	}
	return end.own
}

// cleanWords takes out of the side's words what their rows only held because the hub had sent them the other's.
func (r *replay) cleanWords() {
	for _, l := range r.side.Links {
		if c := r.spoke[l.No]; c.mixed && !c.unknown && len(r.field.ItemKey) > 0 {
			mem := slot(&l.Fields, int(r.field.ID))
			mem.Said = withoutOthers(r.field, r.resolved(r.field, mem.Said), c.golden, c.own)
		}
	}
}

// linkOfEntry returns the link of the whole that an entry came from, or nil.
func (r *replay) linkOfEntry(e *Entry) *Link {
	if l := r.whole.link(e.Link); l != nil && e.Record == r.whole.ID {
		return l
	}
	if k := (RowKey{e.Mapping, e.Key}); e.Key != "" && r.stillHolds(k, e.Position) {
		return r.whole.linkTo(k)
	}
	return nil
}

// next returns the course of a record after one of its entries.
func (r *replay) next(c course, e *Entry) course {
	f, old := r.field, c.golden
	for _, change := range e.Changes {
		if change.Field == f.ID {
			c.golden = r.restated(f, change.New)
		}
	}
	changed, l := !c.golden.Equal(old), r.linkOfEntry(e)
	switch {
	case r.view(e.Record).Erased:
		return course{mixed: true}
	case e.Split:
		return r.divide(c, e)
	case e.absorbs():
		return r.join(c, r.courses[e.Other])
	case e.Mapping == 0 && (e.Undo || e.Steward == ""):
		// An undo, or the hub by itself, does not tell whose value it changes.
		c.unknown = c.unknown || c.mixed && !c.own.IsNone() && (changed || e.unsays(f))
	case !r.isOwn(e, l):
		if changed {
			c.mixed, c.crossed = true, e.Run
		}
	case c.mixed:
		c = r.take(c, old, e, l)
	}
	if !c.mixed {
		c.own = c.golden
	}
	return c
}

// take makes an edit of the side's, which has changed the golden value from old, to the own value too.
func (r *replay) take(c course, old model.Value, e *Entry, l *Link) course {
	f, changed := r.field, !c.golden.Equal(old)
	first := e.LinkWas == 0 && l != nil && !l.Made && !at(l.Fields, int(f.ID)).Said.IsNone()
	refused := slices.ContainsFunc(e.Refusals, func(lost Refusal) bool { return lost.Field == f.ID })
	behind := c.crossed == e.Run || isDeaf(r.model, e.Mapping, f.ID)
	known := true
	switch {
	case first, refused, e.unsays(f) && (!changed || behind):
		// The change is only that part of the word which has won, and which the golden value did not have already.
		known = false
	case !changed:
		return c
	case c.own.Equal(old):
		c.own = c.golden
	default:
		c.own, known = editItems(f, c.own, old, c.golden)
	}
	if c.unknown = c.unknown || !known; l != nil {
		r.spoke[r.numbers[l.No]] = c
	}
	return c
}

// isOwn reports whether an entry is the side's. That of a steward, or of a row whose link is gone, stays with its record.
func (r *replay) isOwn(e *Entry, l *Link) bool {
	if l != nil {
		return r.numbers[l.No] != 0
	}
	return r.survivor(e.Record) == r.side.ID && !slices.Contains(r.departed, r.holderAt(RowKey{e.Mapping, e.Key}, e.Position))
}

// divide returns the course of either record after an earlier split. The arrival's entry comes first.
func (r *replay) divide(c course, e *Entry) course {
	own := slices.DeleteFunc(slices.Clone(r.whole.Links), func(l *Link) bool { return l.Key == "" || r.numbers[l.No] == 0 })
	moved := len(slices.DeleteFunc(slices.Clone(own), func(l *Link) bool {
		return !slices.Contains(e.Moved, l.rowKey()) || !r.stillHolds(l.rowKey(), e.Position)
	}))
	pure, foreign := course{golden: c.golden, own: c.golden}, course{golden: c.golden, mixed: true}
	switch arrives := e.IsArrival(); {
	case !arrives && moved == 0:
		// What the rows that have left had given was never taken.
		return c
	case arrives && moved == 0, !arrives && moved == len(own):
		// None of the side's rows is here.
		return foreign
	case arrives && moved == len(e.Moved), !arrives && !c.mixed:
		// All that is here is the side's.
		return pure
	case moved == len(own):
		// The whole side has come, among others.
		left := r.courses[e.Other]
		return course{golden: c.golden, own: left.own, mixed: true, unknown: left.unknown}
	default:
		return course{golden: c.golden, mixed: true, unknown: true}
	}
}

// join takes in the course of an absorbed record.
func (r *replay) join(c, absorbed course) course {
	c.mixed, c.unknown = c.mixed || absorbed.mixed, c.unknown || absorbed.unknown
	switch {
	case !c.mixed:
		c.own = c.golden
	case c.own.IsEmpty() && !absorbed.own.IsNone():
		c.own = absorbed.own
	case len(r.field.ItemKey) > 0 && !absorbed.own.IsEmpty():
		c.own = r.withItemsOf(r.field, c.own, absorbed.own)
	}
	return c
}
