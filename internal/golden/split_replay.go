package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A replay finds the collection of one side of a split. Collections are merged cell by cell, so that may be what no one
// link has said. It goes through the log of the whole, and of the records that its rows have come from, without the other side's changes.
type replay struct {
	*Set
	field       *model.Field
	side, whole *Record
	// numbers has the links of the side, by those that they had in the whole.
	numbers map[LinkNo]LinkNo
	// departed has the rows that earlier splits have moved.
	departed map[RowKey]bool
	courses  map[model.RecordID]course
}

// A course is how far a replay has got with one record.
type course struct {
	// golden is the value that the record had, and own the one that it would have had with only the side's rows.
	golden, own model.Value
	// mixed says that the other side has had a part in golden, and unknown that the log does not tell own.
	mixed, unknown bool
}

// replayItems returns the collection of the event's side, or false if the log does not tell it.
func (ev *event) replayItems(f *model.Field, whole *Record, numbers map[LinkNo]LinkNo) (model.Value, bool) {
	if f.Survive.By != model.ByLatest || whole.value(f).IsNone() {
		return model.Value{}, false
	}
	r := replay{Set: ev.Set, field: f, side: ev.rec, whole: whole, numbers: numbers, departed: map[RowKey]bool{}, courses: map[model.RecordID]course{}}
	for _, e := range r.entries() {
		r.courses[e.Record] = r.next(r.courses[e.Record], e)
	}
	end := r.courses[whole.ID]
	return end.own, !end.unknown && !end.own.IsNone() && f.Holds(end.own) && end.golden.Equal(r.resolved(f, whole.value(f)))
}

// entries returns them in the order of the log.
func (r *replay) entries() (all []*Entry) {
	for kin, i := []model.RecordID{r.whole.ID}, 0; i < len(kin); i++ {
		if r.view(kin[i]) == nil {
			continue
		}
		for _, e := range r.historyOf(kin[i]) {
			all = append(all, e)
			if e.absorbs() || e.IsArrival() {
				kin = appendNew(kin, e.Other)
			}
			for _, k := range e.Moved {
				r.departed[k] = r.departed[k] || e.Split && !e.IsArrival()
			}
		}
	}
	slices.SortFunc(all, func(a, b *Entry) int { return cmp.Compare(a.Position, b.Position) })
	return all
}

// next returns the course of a record after one of its entries.
func (r *replay) next(c course, e *Entry) course {
	f, old := r.field, c.golden
	for _, change := range e.Changes {
		if change.Field == f.ID {
			c.golden = r.restated(f, change.New)
		}
	}
	changed, l := !c.golden.Equal(old), linkNamed(r.whole, e, e.Link)
	switch {
	case e.Split:
		return r.divide(c, e)
	case e.absorbs():
		return r.join(c, r.courses[e.Other])
	case e.Mapping == 0 && (e.Undo || e.Steward == ""):
		// An undo, or the hub by itself, does not tell whose value it changes.
		unsays := slices.ContainsFunc(e.Unsaid, func(said Retraction) bool { return said.Field == f.ID })
		c.unknown = c.unknown || c.mixed && !c.own.IsNone() && (changed || unsays)
		if !c.mixed {
			c.own = c.golden
		}
	case !r.isOwn(e, l):
		c.mixed = c.mixed || changed
	case c.mixed && e.LinkWas == 0 && l != nil && !l.Made && !at(l.Fields, int(f.ID)).Said.IsNone():
		// The log has only those of a row's first values that won.
		c.unknown = true
	case changed && c.own.Equal(old):
		c.own = c.golden
	case changed:
		var ok bool
		c.own, ok = editItems(f, c.own, old, c.golden)
		c.unknown = c.unknown || !ok
	}
	return c
}

// isOwn reports whether an entry is the side's. That of a steward, or of a row whose link is gone, stays with its record.
func (r *replay) isOwn(e *Entry, l *Link) bool {
	if l != nil {
		return r.numbers[l.No] != 0
	}
	return r.survivor(e.Record) == r.side.ID && !r.departed[RowKey{e.Mapping, e.Key}]
}

// divide returns the course of either record after an earlier split. The arrival's entry comes first.
func (r *replay) divide(c course, e *Entry) course {
	own := slices.DeleteFunc(slices.Clone(r.whole.Links), func(l *Link) bool { return l.Key == "" || r.numbers[l.No] == 0 })
	moved := len(slices.DeleteFunc(slices.Clone(own), func(l *Link) bool { return !slices.Contains(e.Moved, l.rowKey()) }))
	pure, foreign := course{golden: c.golden, own: c.golden}, course{golden: c.golden, mixed: true}
	switch arrives := e.IsArrival(); {
	case moved == 0 && !arrives:
		return c
	case moved == 0, moved == len(own) && !arrives:
		return foreign
	case arrives && moved == len(e.Moved), !arrives && !c.mixed:
		return pure
	case moved == len(own):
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

// editItems makes to a keyed collection the edit that took another from old to now. It fails if that
// has changed an item which the collection lacks.
func editItems(f *model.Field, v, old, now model.Value) (model.Value, bool) {
	if len(f.ItemKey) == 0 || v.IsNone() {
		return v, false
	}
	has, was, is := v.ItemsByKey(), old.ItemsByKey(), now.ItemsByKey()
	order := keysOf(v.Items())
	for _, it := range now.Items() {
		own, known := has[it.Key]
		switch before, existed := was[it.Key]; {
		case it.Equal(before):
		case known:
			for _, part := range f.Items {
				if !it.Value(part).Equal(before.Value(part)) {
					own = own.With(part, it.Value(part))
				}
			}
			has[it.Key] = own
		case existed:
			return v, false
		default:
			has[it.Key], order = it, append(order, it.Key)
		}
	}
	var items []model.Item
	for _, key := range order {
		if was[key].Key == "" || is[key].Key != "" {
			items = append(items, has[key])
		}
	}
	return f.Collect(items), true
}
