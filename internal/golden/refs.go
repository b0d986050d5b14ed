package golden

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Target is the hash of what a reference points at: a record, or a key that has no link yet.
type Target int64

func targetOf(r model.Ref) Target {
	return Target(xxhash.Sum64String(fmt.Sprint(r.Record, r.Mapping, r.Key)))
}

// in is Entry.In, with the golden id added to a reference whose target is linked.
func (s *Set) in(e *model.Entry, raw connector.Value) (model.Value, error) {
	v, err := e.In(raw)
	if v.Kind() != model.KindRef {
		return v, err
	}
	ref := v.Ref()
	ref.Record = s.recordOf(ref)
	return model.RefTo(ref), nil
}

// recordOf returns the record that a reference points at today, or zero if it is still pending.
func (s *Set) recordOf(ref model.Ref) model.RecordID {
	if ref.Record != 0 {
		return s.survivor(ref.Record)
	}
	state, _ := s.key(RowKey{ref.Mapping, connector.Key(ref.Key)})
	return state.Record
}

// withoutKey returns a value as a golden field holds it: a known target by its id alone.
func withoutKey(v model.Value) model.Value {
	if id := v.Ref().Record; id != 0 {
		return model.RefTo(model.Ref{Record: id})
	}
	return v
}

// outbound adds to a golden reference the target's key in an entry's source, and leaves other
// values as they are. It reports false if there is no such key yet.
func (s *Set) outbound(e *model.Entry, v, standsFor model.Value) (model.Value, bool) {
	if v.Kind() != model.KindRef {
		return v, true
	}
	ref, targets := v.Ref(), e.Targets()
	if targets == nil || ref.Record == 0 {
		return v, targets != nil && ref.Mapping == targets.ID
	}
	target := s.view(s.survivor(ref.Record))
	if target == nil {
		return v, false
	}
	// Of duplicates, the row that is already referred to stays the one.
	l := target.findLink(func(l *Link) bool {
		return l.State == Linked && l.rowKey() == RowKey{targets.ID, connector.Key(standsFor.Ref().Key)}
	})
	if l == nil {
		l = target.linkedIn(targets.ID)
	}
	if l == nil {
		return v, false
	}
	return model.RefTo(model.Ref{Record: target.ID, Mapping: targets.ID, Key: string(l.Key)}), true
}

// awaitsParent reports whether a record's create must wait for that of a record that it refers to.
// Of two in one domain only the newer waits, so that a cycle cannot wait for itself.
func (s *Set) awaitsParent(rec *Record, m *model.Mapping) bool {
	for _, e := range m.Entries {
		id := rec.value(e.Field).Ref().Record
		if id == 0 || e.Targets() == nil || e.Targets().ID > m.ID || e.Targets() == m && id >= rec.ID {
			continue
		}
		if target := s.view(id); target != nil && (target.Lacks(e.Targets()) && s.createHold(e.Targets(), target) == NoHold || target.pendingIn(e.Targets().ID) != nil) {
			return true
		}
	}
	return false
}

// announce has the referrers of a record revisited, now that a link has come or gone.
func (s *Set) announce(m *model.Mapping, rec *Record, l *Link) {
	if m.Domain.Referenced {
		s.targets.put(targetOf(model.Ref{Record: rec.ID}), struct{}{})
		s.targets.put(targetOf(model.Ref{Mapping: l.Mapping, Key: string(l.Key)}), struct{}{})
	}
}

// resolveRefs points a record's references at the records that they stand for today.
func (s *Set) resolveRefs(rec *Record) {
	ev := s.begin(rec, nil)
	for i, f := range rec.Fields {
		if f.Value.Kind() != model.KindRef {
			continue
		}
		if id := s.recordOf(f.Value.Ref()); id != 0 && id != f.Value.Ref().Record {
			f.Version = rec.Version + 1
			ev.set(model.FieldID(i+1), model.RefTo(model.Ref{Record: id}), f.Origin, Resolved)
		}
	}
	ev.commit()
}
