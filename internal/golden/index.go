package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// An Index is all that a store looks a record up by, apart from its id and keys.
// It is derived from the rest of the record, the model and the open cases.
type Index struct {
	Marks   []Mark
	Matches []MatchKey
	Targets []Target
	Losses  []Loss
}

// A Mark says that a record has business with a mapping. A record has at most one for each.
type Mark struct {
	Mapping model.MappingID
	State   MarkState
}

// A MarkState is the kind of business. Of several, a mark shows the highest.
type MarkState uint8

// The states of a mark. Their numbers are stored, and never change.
const (
	// Parked is a write that the source has refused.
	Parked MarkState = iota + 1
	// Due is a request that can go out. It may be a false alarm, since Request decides.
	Due
	// Disputed is a lost create for which a case names a row.
	Disputed
	// InDoubt is a lost create, whose row a scan must look for.
	InDoubt
	// Writing is a request in flight other than a create.
	Writing
	// Creating is a create in flight.
	Creating
)

func (s *Set) index(d *model.Domain, rec *Record) Index {
	var x Index
	if rec.MergedInto != 0 {
		return x
	}
	x.Matches = matchKeys(d, rec.value)
	for _, f := range rec.Fields {
		if f.Value.Kind() == model.KindRef {
			x.Targets = appendNew(x.Targets, targetOf(f.Value.Ref()))
		}
	}
	for _, m := range d.Mappings {
		var state MarkState
		if rec.Lacks(m) && s.mayCreate(m, rec) {
			state = Due
		}
		for _, l := range rec.Links {
			if l.Mapping != m.ID {
				continue
			}
			state = max(state, s.markState(m, rec, l))
			for _, h := range hazards(m, rec, l) {
				x.Losses = appendNew(x.Losses, Loss{m.ID, h})
			}
		}
		if state != 0 {
			x.Marks = append(x.Marks, Mark{m.ID, state})
		}
	}
	return x
}

func (s *Set) markState(m *model.Mapping, rec *Record, l *Link) MarkState {
	creates := l.State == Pending && l.Flight != nil
	switch {
	case creates && l.flying():
		return Creating
	case l.flying():
		return Writing
	case creates && s.cases.names(m.ID, rec.ID):
		return Disputed
	case creates:
		return InDoubt
	case s.purpose(m, rec, l) != 0:
		return Due
	case l.Trouble.is(WriteRefused), slices.ContainsFunc(l.Fields, func(mem Memory) bool { return mem.Trouble.is(WriteRefused) }):
		return Parked
	default:
		return 0
	}
}

// Revisit brings a record up to date with what changed around it: the config, or a record that it
// refers to. The rows of a mapping that the config no longer has are unlinked.
func (s *Set) Revisit(id model.RecordID) {
	rec := s.edit(id)
	if rec == nil {
		return
	}
	for _, l := range rec.Links {
		switch ev := s.begin(rec, l); {
		case ev.mapping != nil:
		case l.State == Pending:
			rec.dropLink(l)
		case l.State == Linked:
			l.RowStays, l.Flight, l.Unread = true, nil, false
			ev.leave(Unlinked)
			if l.Key != "" {
				s.pointKey(rec, l, 0)
			}
			ev.commit()
		}
	}
	s.resolveRefs(rec)
	s.judgeAllEdits(rec)
}

// Resend makes every golden value of a record owed to its rows in a mapping, or to the one with
// a given key, and lets parked writes go out again.
func (s *Set) Resend(m *model.Mapping, id model.RecordID, only *RowKey) {
	rec := s.edit(id)
	if rec == nil {
		return
	}
	for _, l := range rec.Links {
		if l.Mapping != m.ID || only != nil && l.rowKey() != *only {
			continue
		}
		ev := s.begin(rec, l)
		l.Trouble = l.Trouble.unparked()
		for _, e := range m.Entries {
			if known := l.recall(e); l.State != Linked || !e.Direction.Writes() || known.Sent != nil || known.Edit != nil ||
				known.Trouble.is(BadValue) || rec.value(e.Field).IsNone() {
				continue
			}
			ev.catchUp(e)
			mem := l.memory(e)
			mem.StandsFor, mem.Trouble = model.Value{}, mem.Trouble.unparked()
		}
	}
}

// unparked returns a trouble that no longer keeps a refused write from being tried.
func (t *Trouble) unparked() *Trouble {
	if !t.is(WriteRefused) {
		return t
	}
	return &Trouble{Cause: WriteRefused, Reason: t.Reason}
}
