package golden

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/internal/model"
)

// maxAncestors bounds the search for a cycle of records that wait for each other.
const maxAncestors = 64

// refsIn yields each reference in a value of an entry, with the entry that it is a value of.
func refsIn(e *model.Entry, v model.Value) iter.Seq2[*model.Entry, model.Value] {
	return func(yield func(*model.Entry, model.Value) bool) {
		if v.Kind() == model.KindRef && e.Field.Type == model.TypeRef {
			yield(e, v)
			return
		}
		parts := e.Refs()
		for _, it := range v.Items() {
			for _, part := range parts {
				if cell := it.Value(part.Field); cell.Kind() == model.KindRef && !yield(part, cell) {
					return
				}
			}
		}
	}
}

// isVital reports whether a reference is one that its row, or its item of a collection, cannot be written without.
func isVital(e, ref *model.Entry) bool {
	return ref.NeedsValue() || ref != e && (ref.Field.Required || slices.Contains(e.Field.ItemKey, ref.Field.Name))
}

// isComing reports whether the target of a reference has no row in the entry's source, but will get one.
func (s *Set) isComing(e *model.Entry, ref model.Value) bool {
	target, m := s.referent(ref), e.Targets()
	return target != nil && e.IsLocalRef() && !target.Ended && target.linkedIn(m.ID) == nil &&
		(target.Lacks(m) || target.findLink(func(l *Link) bool { return l.Mapping == m.ID && (l.State == Pending || target.lacksFlagged(m, l)) }) != nil) &&
		!s.createHold(m, target).Lasts()
}

// awaitsParent reports whether a record's create must wait for a record that it refers to. Where the two
// wait for each other, it goes without the reference if its row can, and an update brings that later.
func (s *Set) awaitsParent(rec *Record, m *model.Mapping) (waits bool) {
	if !m.Domain.Refers {
		return false
	}
	for _, e := range m.Entries {
		if !e.Direction.Writes() || !s.meets(m.Domain, e.SendWhen, rec) {
			continue
		}
		for part, ref := range refsIn(e, rec.value(e.Field)) {
			switch _, ready := s.outbound(part, ref, model.Value{}); {
			case ready:
			case s.isComing(part, ref):
				waits = !s.closesCycle(rec, part, ref) || part == e && e.NeedsValue() || waits
			default:
				waits = waits || isVital(e, part)
			}
		}
	}
	return waits
}

// closesCycle reports whether the target of a reference waits for the record that has it. It touches the
// records on the way, since any of them may be the one that can go first.
func (s *Set) closesCycle(rec *Record, e *model.Entry, ref model.Value) bool {
	type step struct {
		mapping *model.Mapping
		rec     *Record
	}
	if !e.InCycle {
		return false
	}
	seen := []step{{e.Targets(), s.referent(ref)}}
	for i := 0; i < len(seen); i++ {
		switch {
		case seen[i].rec.ID == rec.ID:
			for _, other := range seen[:i] {
				s.edit(other.rec.ID)
			}
			return true
		case i == maxAncestors:
			// However long a cycle is, some record in it refers to a newer one.
			return seen[0].rec.ID > rec.ID
		}
		for _, next := range seen[i].mapping.Entries {
			for part, v := range refsIn(next, seen[i].rec.value(next.Field)) {
				if part.InCycle && s.isComing(part, v) && !slices.ContainsFunc(seen, func(st step) bool { return st.rec.ID == s.referent(v).ID }) {
					seen = append(seen, step{part.Targets(), s.referent(v)})
				}
			}
		}
	}
	return false
}

// A grip is one row's reference to another in its own source, which may refuse to delete that one meanwhile.
type grip struct {
	row   RowKey
	entry *model.Entry
}

func grips(m *model.Mapping, l *Link) []grip {
	var found []grip
	for _, e := range m.Entries {
		if l.State != Linked || e.Refs() == nil {
			continue
		}
		for part, v := range refsIn(e, l.recall(e).StandsFor) {
			if row := rowOf(v.Ref()); part.IsLocalRef() && part.Targets().DeletedFlag == nil && row != l.rowKey() {
				found = append(found, grip{row, e})
			}
		}
	}
	return found
}

// blockerOf is the target under which the rows are indexed that must let go of a row before it is deleted.
func blockerOf(row RowKey) Target {
	return targetOf(model.Ref{Mapping: row.Mapping, Key: string(row.Key)}) ^ Target(xxhash.Sum64String("blocker"))
}

// blockers lists the rows that a link refers to, and will not once the hub has sent it what it is owed.
func (s *Set) blockers(m *model.Mapping, rec *Record, l *Link) []Target {
	var found []Target
	leaving, moving := s.owesDelete(m, rec, l) && !s.deleteHold(m, rec, l).Lasts(), map[*model.Entry]bool{}
	for _, g := range grips(m, l) {
		if _, known := moving[g.entry]; !known {
			moving[g.entry] = leaving || !rec.Ended && !s.withheld(m, rec, l, g.entry).Lasts() && !s.refersAsBefore(rec, l, g.entry)
		}
		if moving[g.entry] {
			found = append(found, blockerOf(g.row))
		}
	}
	return found
}

// refersAsBefore reports whether a golden field still refers to every record that a link's does.
func (s *Set) refersAsBefore(rec *Record, l *Link, e *model.Entry) bool {
	wanted := map[model.RecordID]bool{0: true}
	for ref := range rec.value(e.Field).Refs {
		wanted[s.recordOf(ref)] = true
	}
	for ref := range l.recall(e).StandsFor.Refs {
		if !wanted[s.recordOf(ref)] {
			return false
		}
	}
	return true
}

// awaitsChildren reports whether a row's delete must wait for rows that refer to it, and are on their way out.
// Those that stay are for the source to judge.
func (s *Set) awaitsChildren(m *model.Mapping, l *Link) bool {
	if !m.Domain.Referenced || m.DeletedFlag != nil || l.State != Linked {
		return false
	}
	target := blockerOf(l.rowKey())
	blocked, loaded := s.facts.Blocked[target]
	if !loaded {
		s.needs.Blocked = append(s.needs.Blocked, target)
	}
	return blocked
}

// letsGo reports whether a row that waits to be deleted should first clear a reference, since its target
// may be waiting for this row in turn.
func (s *Set) letsGo(rec *Record, l *Link, e *model.Entry) bool {
	if !e.InCycle || e.Bound().NotNull {
		return false
	}
	m := s.model.MappingByID(l.Mapping)
	if !s.owesDelete(m, rec, l) || s.deleteHold(m, rec, l) != AwaitsChildren {
		return false
	}
	target := s.referent(rec.value(e.Field))
	return target != nil && (target.Ended || !rec.Ended)
}

// releaseParents has the deletes tried again that a record has just stopped being in the way of.
func (s *Set) releaseParents(before, after *Record) {
	held := map[RowKey]bool{}
	for _, g := range s.allGrips(after) {
		held[g.row] = true
	}
	for _, g := range s.allGrips(before) {
		blocker := blockerOf(g.row)
		if held[g.row] && (!slices.Contains(before.Index.Targets, blocker) || slices.Contains(after.Index.Targets, blocker)) {
			continue
		}
		if state, _ := s.key(g.row); state.Linked {
			if parent := s.view(state.Record); parent != nil && (parent.Ended || s.model.MappingByID(g.row.Mapping).DeletesLeavers) {
				s.released.put(parent.ID, struct{}{})
			}
		}
	}
}

func (s *Set) allGrips(rec *Record) []grip {
	var all []grip
	for _, l := range rec.Links {
		if m := s.model.MappingByID(l.Mapping); m != nil {
			all = append(all, slices.DeleteFunc(grips(m, l), func(g grip) bool { return s.model.MappingByID(g.row.Mapping) == nil })...)
		}
	}
	return all
}

// RetryDelete lets the deletes of a record go out again, now that a row has stopped referring to one of its own.
func (s *Set) RetryDelete(id model.RecordID) {
	rec := s.edit(id)
	if rec == nil {
		return
	}
	for _, l := range rec.Links {
		if m := s.model.MappingByID(l.Mapping); m != nil && l.State == Linked && s.owesDelete(m, rec, l) {
			l.Trouble = l.Trouble.unparked()
		}
	}
}

// tellReferrers has the records revisited whose creates or deletes may hang on what has become of one.
func (s *Set) tellReferrers(d *model.Domain, before, after *Record) {
	gaveUp := slices.ContainsFunc(before.Index.Marks, func(was Mark) bool {
		return after.linkedIn(was.Mapping) == nil && !slices.ContainsFunc(after.Index.Marks, func(is Mark) bool { return is.Mapping == was.Mapping })
	})
	if d.Referenced && (before.Ended != after.Ended || gaveUp) {
		s.announceRecord(after)
	}
}
