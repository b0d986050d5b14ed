package golden

import (
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// Decide returns what follows from the calls that do makes on a Set. It does not modify facts.
//
// If it lacked some facts it returns them as Needs, and no decision. The caller loads them and calls
// again, so do must be safe to repeat.
func Decide(m *model.Model, facts *Facts, now Moment, do func(*Set)) (Decision, Needs) {
	s := newSet(m, facts, now)
	do(s)
	if s.needs.Empty() {
		s.finish()
	}
	if !s.needs.Empty() {
		return Decision{}, s.needs
	}
	return s.decision(), Needs{}
}

// A Moment is all that a decision takes from outside its facts.
type Moment struct {
	Time time.Time
	// Began is the time that expressions see. It stays while a decision is made again with more facts,
	// so that a call to a service asks the same each time.
	Began time.Time
	// Tick is that of the transaction in which the decision will be saved.
	Tick Tick
	Run  model.RunID
	// NextID and NextPosition are the first that are free.
	NextID       int64
	NextPosition Position
	// Loaded says that the observations are of a mapping which has been read whole before, under this config.
	Loaded bool
}

// Facts is the part of a store that has been loaded. Whatever a map lacks has not been looked up.
type Facts struct {
	// Records holds nil for an id that names none.
	Records map[model.RecordID]*Record
	Keys    map[RowKey]KeyState
	// Matches also has the ids of the cases with that key, which name no record.
	Matches map[MatchKey][]model.RecordID
	// Creates holds the records whose create in a mapping is in flight or in doubt.
	Creates map[model.MappingID][]model.RecordID
	// Blocked says whether any record has a target in its index.
	Blocked map[Target]bool
	// Referrers holds the first MaxReferrers records that have a target in their index. They need not be loaded.
	Referrers map[Target][]model.RecordID
	// Cases holds, once, each open case that names one of the loaded keys, records or match keys.
	Cases []*Case
	Pasts map[model.RecordID]Tail
	// Answers holds what services have said.
	Answers map[CallKey]Answer
}

// NewFacts returns Facts of which nothing is loaded.
func NewFacts() *Facts {
	return &Facts{
		Records:   map[model.RecordID]*Record{},
		Keys:      map[RowKey]KeyState{},
		Matches:   map[MatchKey][]model.RecordID{},
		Creates:   map[model.MappingID][]model.RecordID{},
		Blocked:   map[Target]bool{},
		Referrers: map[Target][]model.RecordID{},
		Pasts:     map[model.RecordID]Tail{},
	}
}

// MeetAny reports whether the facts have at least one that was needed from a store.
func (f *Facts) MeetAny(n Needs) bool {
	return HasAny(f.Records, n.Records) || HasAny(f.Keys, n.Keys) || HasAny(f.Matches, n.Matches) || HasAny(f.Creates, n.Creates) ||
		HasAny(f.Blocked, n.Blocked) || HasAny(f.Referrers, n.Referrers) || HasAny(f.Pasts, n.Pasts)
}

// HasAny reports whether any of some facts of one kind is loaded.
func HasAny[K comparable, V any](loaded map[K]V, needed []K) bool {
	return slices.ContainsFunc(needed, func(k K) bool {
		_, ok := loaded[k]
		return ok
	})
}

// Needs names the facts that a decision lacked. A name may be repeated.
type Needs struct {
	Records   []model.RecordID
	Keys      []RowKey
	Matches   []MatchKey
	Creates   []model.MappingID
	Blocked   []Target
	Referrers []Target
	// Pasts are records that are loaded, whose entries are needed from PastFrom on.
	Pasts    []model.RecordID
	PastFrom Position
	// Calls are only worth making if nothing else is needed, since they may rest on what was lacking.
	Calls []Call
}

// Empty reports whether nothing is needed.
func (n Needs) Empty() bool { return n.count() == 0 }

// OnlyCalls reports whether nothing is needed from a store.
func (n Needs) OnlyCalls() bool { return n.count() == len(n.Calls) }

func (n Needs) count() int {
	return len(n.Records) + len(n.Keys) + len(n.Matches) + len(n.Creates) + len(n.Blocked) + len(n.Referrers) + len(n.Pasts) + len(n.Calls)
}

// A Decision is what is to be saved, all of it or none.
type Decision struct {
	Records []Revision
	Keys    []KeyChange
	// Cases are new, changed or closed.
	Cases []*Case
	Log   []Entry
	// Rereads are rows that must be read again.
	Rereads []RowKey
	// Targets have changed in a way that bears on their referrers, which must be revisited.
	Targets []Target
	// Released are records whose deletes must be retried.
	Released []model.RecordID
	// NextID is the first id that is still free.
	NextID int64
}

// Empty reports whether there is nothing to save.
func (d Decision) Empty() bool {
	return len(d.Records)+len(d.Keys)+len(d.Cases)+len(d.Rereads)+len(d.Targets)+len(d.Released) == 0
}

// Retick changes a decision that was made for the transaction of one tick, so that a later one can save it.
func (d Decision) Retick(from, to Tick) {
	move := func(t *Tick) {
		if *t == from {
			*t = to
		}
	}
	for _, rev := range d.Records {
		for _, l := range rev.After.Links {
			move(&l.Touched)
		}
		if e := rev.After.Erasure; e != nil {
			for _, row := range e.Rows {
				move(&row.Touched)
			}
		}
	}
}

// A Revision is a changed record. Before is nil for a new one.
type Revision struct {
	Before, After *Record
}

// IndexBefore returns the index that the record had.
func (r Revision) IndexBefore() Index {
	if r.Before == nil {
		return Index{}
	}
	return r.Before.Index
}

// A RowKey names one row of one mapping.
type RowKey struct {
	Mapping model.MappingID
	Key     connector.Key
}

// KeyState is what the hub knows of a row without loading its record.
type KeyState struct {
	// Known is false for a key that the hub keeps nothing for.
	Known bool
	// Record is zero for a row that has no link, because it has a case or was dismissed.
	Record model.RecordID
	// Linked says that the link stands.
	Linked bool
	// Digest is that of the last observation, or zero if even an unchanged one would be news.
	Digest Digest
	// Version is that of the last push of a channel's row that has no link. A key that is not Known has it too,
	// so that an older push does not bring back a row whose delete came first.
	Version uint64
}

// A KeyChange gives a key a new state.
type KeyChange struct {
	RowKey
	KeyState
}
