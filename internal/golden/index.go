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
	// Unapproved is a request that waits for a steward.
	Unapproved MarkState = iota + 1
	// Parked is a write that the source has refused.
	Parked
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
		if firstOpen(s.cases.byRecord[rec.ID], func(c *Case) bool { return c.Cause == SendApproval && c.Mapping == m.ID }) != nil {
			state = Unapproved
		}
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
