package golden

import (
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Target is the hash of what a reference points at: a record, or a key that has no link yet.
type Target int64

func targetOf(r model.Ref) Target {
	if r.Record != 0 {
		r = model.Ref{Record: r.Record}
	}
	return Target(xxhash.Sum64String(fmt.Sprint(r.Record, r.Mapping, r.Key)))
}

// Target returns the one that the record's referrers have.
func (r *Record) Target() Target { return targetOf(model.Ref{Record: r.ID}) }

// wake has the records revisited that have a target in their index.
func (s *Set) wake(t Target) { s.targets.put(t, struct{}{}) }

// isTargeted reports whether any record has a target in its index.
func (s *Set) isTargeted(t Target) bool {
	some, loaded := s.facts.Blocked[t]
	if !loaded {
		s.needs.Blocked = append(s.needs.Blocked, t)
	}
	return some
}

// in is Entry.In, with the golden id added to each reference whose target is linked.
func (s *Set) in(e *model.Entry, raw connector.Value) (model.Value, error) {
	v, err := e.In(raw)
	if id := v.Ref().Record; id != 0 {
		if target := s.view(id); target == nil || target.Domain != s.model.Domain(e.Field.To).ID {
			return model.Value{}, errors.New("not the id of any " + e.Field.To)
		}
	}
	return s.resolved(e.Field, v), err
}

// resolved returns a value in which each reference names the record that it points at today, if that is known.
func (s *Set) resolved(f *model.Field, v model.Value) model.Value {
	if v.Kind() != model.KindRef && v.Kind() != model.KindItems {
		return v
	}
	if v = s.resolvedRefs(v); f.Type == model.TypeCollection {
		return f.Collect(v.Items())
	}
	return v
}

// resolvedRefs is like resolved, but leaves the keys of items as they are.
func (s *Set) resolvedRefs(v model.Value) model.Value {
	return v.MapRefs(func(ref model.Ref) model.Ref {
		ref.Record = s.recordOf(ref)
		return ref
	})
}

// recordOf returns the record that a reference points at today, or zero if it is still pending.
// The key of a row that is gone points at nothing, since the source may give it out again.
func (s *Set) recordOf(ref model.Ref) model.RecordID {
	if ref.Record != 0 {
		return s.survivor(ref.Record)
	}
	state, _ := s.key(rowOf(ref))
	if state.Linked {
		return state.Record
	}
	return s.heirOf(rowOf(ref), state)
}

func rowOf(ref model.Ref) RowKey { return RowKey{ref.Mapping, connector.Key(ref.Key)} }

// referent returns the record that a value refers to, or nil. The caller must not modify it.
func (s *Set) referent(v model.Value) *Record {
	if v.Kind() == model.KindRef {
		if id := s.recordOf(v.Ref()); id != 0 {
			return s.view(id)
		}
	}
	return nil
}

// withoutKey returns a value as a golden field holds it: each known target by its id alone.
func withoutKey(v model.Value) model.Value {
	return v.MapRefs(func(ref model.Ref) model.Ref {
		if ref.Record != 0 {
			return model.Ref{Record: ref.Record}
		}
		return ref
	})
}

// outbound adds to a golden reference the key that an entry's source knows its target by, and leaves other
// values as they are. It reports false if there is no such key.
func (s *Set) outbound(e *model.Entry, v, standsFor model.Value) (model.Value, bool) {
	if v.Kind() != model.KindRef {
		return v, true
	}
	targets, target := e.Targets(), s.referent(v)
	switch {
	case target == nil:
		// An unknown key may be a slip, and stays in the column that has it.
		return v, v.Ref() == standsFor.Ref()
	case e.KeysOf == model.HubKeys, e.GetsIDs(), targets == nil && e.TakesIDs():
		return byID(target), true
	case targets == nil:
		return v, false
	}
	// Of duplicates, the row that is already referred to stays the one.
	l := target.rowNamed(targets.ID, standsFor.Ref().Key)
	if l == nil {
		l = target.findLink(func(l *Link) bool { return l.Mapping == targets.ID && l.State == Linked && l.Key != "" })
	}
	switch {
	case e.TakesIDs() && (l == nil || IsStandIn(l.Key)):
		return byID(target), true
	case l == nil:
		return v, false
	}
	return model.RefTo(model.Ref{Record: target.ID, Mapping: targets.ID, Key: string(l.Key)}), true
}

func byID(target *Record) model.Value {
	return model.RefTo(model.Ref{Record: target.ID, Key: target.ID.String()})
}

// preferSaid returns the reference whose row a link is to keep, of several that a target has: the one that its
// source has named, or else the one that it holds.
func (s *Set) preferSaid(e *model.Entry, v model.Value, mem *Memory) model.Value {
	if v.Kind() == model.KindRef && mem.Said.Equal(v) && e.Targets() != nil && mem.Said.Ref().Mapping == e.Targets().ID {
		if target := s.referent(v); target != nil && target.rowNamed(e.Targets().ID, mem.Said.Ref().Key) != nil {
			return mem.Said
		}
	}
	return mem.StandsFor
}

// rowNamed returns the standing link that a key means, which after a merge in its source is the winner's, or nil.
func (r *Record) rowNamed(m model.MappingID, key string) *Link {
	l := r.findLink(func(l *Link) bool { return l.Mapping == m && key != "" && string(l.Key) == key })
	if l != nil && l.isLoser() {
		l = r.winnerOf(l)
	}
	if l == nil || l.State != Linked {
		return nil
	}
	return l
}

// outboundItems is outbound for a collection. A reference that has no key is left as it is in the source,
// unless its item cannot do without it, or will soon have one. Then the whole collection waits.
func (s *Set) outboundItems(e *model.Entry, v, standsFor model.Value) (model.Value, bool) {
	v = s.resolved(e.Field, v)
	refs := e.Refs()
	if len(refs) == 0 || v.IsEmpty() {
		return v, true
	}
	items, olds, all := make([]model.Item, len(v.Items())), s.resolved(e.Field, standsFor).ItemsByKey(), true
	for i, it := range v.Items() {
		for _, part := range refs {
			cell, old := it.Value(part.Field), olds[it.Key].Value(part.Field)
			out, ready := s.outbound(part, cell, old)
			switch {
			case ready:
			case old.Equal(cell), !isVital(e, part) && !s.isComing(part, cell):
				out = old.OrEmpty()
			default:
				all = false // Going on names all that has to be loaded at once.
			}
			it = it.With(part.Field, out)
		}
		items[i] = it
	}
	return model.Items(items), all
}

// wakeRowReferrers has the referrers of a record revisited, now that a link has come or gone.
func (s *Set) wakeRowReferrers(m *model.Mapping, rec *Record, l *Link) {
	if m.Domain.Referenced {
		s.wakeReferrers(rec)
		s.wake(targetOf(model.Ref{Mapping: l.Mapping, Key: string(l.Key)}))
	}
}

func (s *Set) wakeReferrers(rec *Record) {
	s.wake(rec.Target())
}

// resolveRefs points the record's references at the records that they stand for today.
func (ev *event) resolveRefs() {
	d := ev.model.DomainByID(ev.rec.Domain)
	if !d.Refers {
		return
	}
	ev.foldTwins()
	for _, f := range d.Fields {
		if f.Type != model.TypeRef && f.Type != model.TypeCollection {
			continue
		}
		ev.resolveField(f)
		ev.recastRefs(f, func(ref model.Ref) model.Ref { return ref })
		ev.reaim(f)
		ev.recastRefs(f, ev.aim)
	}
}

func (ev *event) resolveField(f *model.Field) {
	if v := withoutKey(ev.resolved(f, ev.rec.value(f))); !v.Identical(ev.rec.value(f)) {
		ev.restate(f, v, Resolved)
	}
}

// recastRefs changes the references that the links remember of a field, and resolves them.
func (ev *event) recastRefs(f *model.Field, change func(model.Ref) model.Ref) {
	for _, l := range ev.rec.Links {
		mem := at(l.Fields, int(f.ID))
		said, standsFor := ev.resolved(f, mem.Said.MapRefs(change)), ev.resolved(f, mem.StandsFor.MapRefs(change))
		if !said.Identical(mem.Said) || !standsFor.Identical(mem.StandsFor) {
			l.Fields[f.ID-1].Said, l.Fields[f.ID-1].StandsFor = said, standsFor
		}
	}
}

// pendingRef returns a reference of a golden field that a link's source gave, and whose target is unknown.
func (s *Set) pendingRef(rec *Record, l *Link, e *model.Entry, wanted func(*model.Entry) bool) (model.Ref, bool) {
	var given map[model.Ref]bool
	for part, v := range refsIn(e, rec.value(e.Field)) {
		if !wanted(part) || s.recordOf(v.Ref()) != 0 {
			continue
		}
		if given == nil {
			given = map[model.Ref]bool{}
			for ref := range l.recall(e).StandsFor.Refs {
				given[ref] = true
			}
		}
		if given[v.Ref()] {
			return v.Ref(), true
		}
	}
	return model.Ref{}, false
}

func (s *Set) describePending(f *model.Field, ref model.Ref) string {
	where := "a mapping that is gone"
	if m := s.model.MappingByID(ref.Mapping); m != nil {
		where = m.String()
	}
	return fmt.Sprintf("%s refers to key %q of %s, which is not linked to any record", f.Name, ref.Key, where)
}

// reviewUnresolved gives the pending references of a link the trouble that their fields ask for.
func (s *Set) reviewUnresolved(m *model.Mapping, rec *Record, l *Link) {
	for _, e := range m.Entries {
		if e.Refs() == nil {
			continue
		}
		ref, pending := s.pendingRef(rec, l, e, func(part *model.Entry) bool { return part.Field.ReviewsUnresolved })
		switch t := l.recall(e).Trouble; {
		case pending && !rec.Ended && (t == nil || t.is(Unresolved) && t.Reason != s.describePending(e.Field, ref)):
			l.memory(e).Trouble = &Trouble{Cause: Unresolved, Reason: s.describePending(e.Field, ref)}
		case !pending && t.is(Unresolved):
			l.memory(e).Trouble = nil
		}
	}
}
