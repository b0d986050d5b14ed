package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// merge takes the link's edits of some fields into the record, as far as they win. Read has what the
// source holds, and out what the steps have made of that.
func (ev *event) merge(fields []*model.Field, read, out *draft) {
	for _, f := range fields {
		switch {
		case f.IsMirror():
		case f.Survive.By != model.ByLatest:
			if f == f.Unit[0] && slices.ContainsFunc(f.Unit, out.has) {
				ev.mergeUnit(f.Unit, read, out)
			}
		case read.has(f):
			ev.mergeLatest(ev.mapping.Entry(f.ID), read, out)
		case out.has(f) && !ev.rec.Field(f.ID).Pinned:
			ev.say(f, out.value(f))
			if !out.value(f).Equal(ev.rec.value(f)) {
				ev.set(f.ID, out.value(f), ev.origin(false), Derived)
				ev.link.Fields[f.ID-1].SaidAt = ev.position()
			}
		}
	}
}

// mergeLatest decides whether the edit of one field becomes golden.
func (ev *event) mergeLatest(e *model.Entry, read, out *draft) {
	mem, field, v := ev.link.memory(e), ev.rec.Field(e.Field.ID), out.value(e.Field)
	edit, old, conflicts, parked := mem.Edit, mem.StandsFor, ev.conflictTest(e), mem.Trouble.parks(ev.rec)
	said, renames := v, v.Kind() == model.KindRef && v.Equal(ev.resolved(e.Field, field.Value))
	editsItems := e.Items != nil && !edit.First
	if editsItems && len(e.Refs()) > 0 {
		said, renames = e.Field.Collect(ev.stated(e).Items()), !field.Pinned && ev.namesAnotherRow(e, v)
	}
	ev.take(e, read.value(e.Field))
	ev.say(e.Field, said)

	set := func(rule Rule) { ev.set(e.Field.ID, withoutKey(v), ev.originOf(edit), rule) }
	switch {
	case v.Equal(ev.resolved(e.Field, field.Value)):
		// The value may still name a record that has been absorbed, and a split would take it back there.
		ev.resolveField(e.Field)
	case field.Pinned:
		ev.overrule(e, Pinned, pinnedBySteward)
	case e.Items != nil:
		ev.mergeItems(e, conflicts, parked)
	case edit.First && field.Value.IsEmpty():
		set(FirstValue)
	case edit.First && v.Ref().Record == 0 && e.Targets() != nil && e.Targets().IsImplied:
		// Whether the key is that of another record, only the row's other columns can tell.
	case edit.First && ev.sharpens(e.Field, out.value):
		set(FullValue)
	case edit.First && !e.Loose && ev.loosenFirstValue(e.Field):
		set(FirstValue)
	case edit.Approved:
		set(Approved)
	case e.Loose && !edit.Overwritten && !old.Equal(field.Value):
		mem.Local = true
		ev.logRefusal(e.Field.ID, edit.Raw, KeptLocal, "the field had changed meanwhile, so the edit stays in this row")
	case !conflicts(field.Origin):
		set(Latest)
	case edit.clearsUnheld(v):
		ev.turnDown(e, AcceptedFirst, neverHeld)
	case ev.prevails(e, field.Origin):
		set(Authority)
		ev.noteOverruled(e, field.Origin, cellText(field.Value), ev.mapping.Source.Name+" has the higher authority")
	}
	// A split needs to know which of the values that were said had the last word.
	switch {
	case !edit.First && (renames || ev.rec.Field(e.Field.ID).Version > ev.rec.Version):
		mem.SaidAt = ev.position()
	case !editsItems: // An edit that loses leaves a collection's earlier ones standing.
		mem.SaidAt = 0
	}
	mem.Edit = nil
}

// clearsUnheld reports whether an edit that stands for v is only an empty column that a write came upon,
// as in a user's row that was taken for that of a lost create.
func (edit *Edit) clearsUnheld(v model.Value) bool {
	return v.IsEmpty() && edit.Overwritten && edit.Base == 0
}

// take notes that the source has made the edit of an entry, which stands for v, whether or not it wins.
func (ev *event) take(e *model.Entry, v model.Value) {
	mem := ev.link.memory(e)
	if mem.Edit.User != "" {
		ev.entry.User = mem.Edit.User
	}
	ev.chain = mem.Edit.Chain
	before := mem.Trouble
	mem.accept()
	if e.Items != nil {
		ev.refuseCells(e, before)
	}
	switch {
	case !mem.Edit.Overwritten:
		// An edit says nothing of the children that it leaves as they were, which may still be owed.
		mem.StandsFor, mem.Void = v, mem.Void && e.Items != nil
	case mem.Edit.Stays:
		mem.StandsFor = ev.withItemsOf(e.Field, v, mem.StandsFor)
	}
}

func (ev *event) originOf(edit *Edit) Origin {
	o := ev.origin(!edit.First)
	if o.Edited {
		o.User = edit.User
	}
	return o
}

// conflictTest returns whether the edit of a field conflicts with a golden value of a given origin.
// It must be made before the edit changes the link's memory.
func (ev *event) conflictTest(e *model.Entry) func(Origin) bool {
	if ev.link.recall(e).Edit.First {
		return func(Origin) bool { return true }
	}
	ev.catchUp(e)
	mem := ev.link.recall(e)
	base, onItsWay := mem.Base, ev.onItsWay(ev.mapping, ev.rec, ev.link, e)
	if mem.Edit.Overwritten {
		base = mem.Edit.Base
	}
	return func(o Origin) bool { return onItsWay && o.Version > base && o.Link != ev.link.No }
}

// catchUp moves the base of a field that is owed nothing.
func (ev *event) catchUp(e *model.Entry) {
	if edit := ev.link.recall(e).Edit; (edit == nil || !edit.First) && !ev.lacks(ev.rec, ev.link, e) && !ev.awaitsKey(e) {
		ev.link.memory(e).Base = ev.rec.Field(e.Field.ID).Version
	}
}

// awaitsKey reports whether a value is on its way to the link, and only held back by a reference in it.
// A reference that is itself pending may never come, and so keeps nobody from giving a better one.
func (ev *event) awaitsKey(e *model.Entry) bool {
	return ev.whyNoKey(ev.mapping, ev.rec, ev.link, e) == AwaitsParent && (e.Items != nil || ev.isComing(e, ev.rec.value(e.Field)))
}

// prevails decides a conflict between the link's edit and the golden value, and logs it if it loses.
func (ev *event) prevails(e *model.Entry, golden Origin) bool {
	rule, reason := ev.loses(e.Field, golden)
	if rule != 0 {
		ev.turnDown(e, rule, reason)
	}
	return rule == 0
}

// loses returns the rule by which the link loses a conflict with a golden value, or zero if it wins.
func (ev *event) loses(f *model.Field, golden Origin) (Rule, string) {
	switch rival := ev.model.MappingByID(golden.Mapping); {
	case golden.Steward:
		return Steward, setBySteward
	case rival == nil || f.AuthorityOf(ev.mapping.Source) > f.AuthorityOf(rival.Source):
		return 0, ""
	case f.AuthorityOf(ev.mapping.Source) < f.AuthorityOf(rival.Source):
		return Authority, rival.Source.Name + " has the higher authority"
	default:
		return AcceptedFirst, "the value from " + rival.Source.Name + " was accepted first"
	}
}

// sharpens reports whether the golden value of a field is just a blurred form of what a row has: the
// source that gave it would hold the same for either. That source has then said the full value.
func (ev *event) sharpens(f *model.Field, row model.Lookup) bool {
	field := ev.rec.Field(f.ID)
	m, l := ev.model.MappingByID(field.Mapping), ev.rec.link(field.Link)
	if m == nil || l == nil || l == ev.link || m.Entry(f.ID) == nil {
		return false
	}
	there := m.Entry(f.ID)
	if !l.recall(there).StandsFor.Equal(field.Value) || !there.Blurs(l.Content(there), row(f), row) {
		return false
	}
	mem := l.memory(there)
	mem.Said, mem.StandsFor = row(f), row(f)
	return true
}

// loosenFirstValue reports whether the golden value is only what a loose column had when it was linked.
// Now that a row shows another, it is clear that the two differ, and such columns keep theirs.
func (ev *event) loosenFirstValue(f *model.Field) bool {
	field := ev.rec.Field(f.ID)
	isLoose := func(id model.MappingID) bool {
		m := ev.model.MappingByID(id)
		return m != nil && m.Entry(f.ID) != nil && m.Entry(f.ID).Loose
	}
	if field.Edited || !isLoose(field.Mapping) {
		return false
	}
	for _, l := range ev.rec.Links {
		if isLoose(l.Mapping) && at(l.Fields, int(f.ID)).Said.Equal(field.Value) {
			slot(&l.Fields, int(f.ID)).Local = true
		}
	}
	return true
}

// say notes what the link's source has contributed to a field.
func (ev *event) say(f *model.Field, v model.Value) {
	mem := slot(&ev.link.Fields, int(f.ID))
	// A link's first words displace nothing.
	if (!mem.Said.Identical(v) || f.Survive.By != model.ByLatest) && ev.entry.LinkWas != 0 {
		ev.logUnsaid(f)
	}
	if f.Survive.By != model.ByLatest {
		mem.SaidAt = ev.position()
	}
	mem.Said = v
}

// logUnsaid keeps what the link has said of a field until now, for an undo to give back.
func (ev *event) logUnsaid(f *model.Field) {
	mem := at(ev.link.Fields, int(f.ID))
	ev.entry.Unsaid = append(ev.entry.Unsaid, Retraction{Link: ev.link.No, Field: f.ID, Value: mem.Said, At: mem.SaidAt})
}
