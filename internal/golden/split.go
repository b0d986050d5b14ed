package golden

import (
	"cmp"
	"errors"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// The reasons, besides those of any action on a record, for which links are not split off.
var (
	ErrSeveralRecords = errors.New("the rows belong to different records")
	ErrWholeRecord    = errors.New("no row would be left")
)

// Split moves the links of some rows to a record of their own, and returns its id. Both records then have
// what their own links have said, and are not taken for one again.
//
// Where that undoes a merge, the record that was absorbed gets its id back, and the rows that the hub had made for it.
func (s *Set) Split(rows []RowKey, by string) (model.RecordID, error) {
	rec, leaving, err := s.linksToSplit(rows)
	if err != nil {
		return 0, err
	}
	s.steward = by
	defer func() { s.steward = "" }()

	d, whole := s.model.DomainByID(rec.Domain), rec.clone()
	own, revived := s.recordFor(d, rec, leaving)
	arrival, rest := s.begin(own, nil), s.begin(rec, nil)
	arrival.entry.Op, own.Ended, own.MergedInto, own.Provisional = Created, false, 0, rec.Provisional
	if revived {
		arrival.entry.Op = Restored
	}
	renumbered := map[LinkNo]LinkNo{}
	for _, l := range leaving {
		was := l.No
		rec.dropLink(l)
		renumbered[was] = arrival.takeLink(l).No
	}
	stayed := map[LinkNo]LinkNo{}
	for _, l := range rec.Links {
		stayed[l.No] = l.No
	}
	s.redirect(rec, own)
	s.keepApart(own, []model.RecordID{rec.ID})

	arrival.entry.Split, arrival.entry.Other = true, rec.ID
	rest.entry.Split, rest.entry.Other, rest.entry.Moved = true, own.ID, arrival.entry.Moved
	arrival.recompute(d, whole, renumbered)
	rest.recompute(d, whole, stayed)
	arrival.commit()
	rest.commit()
	s.announceRecord(rec)
	s.judgeAllEdits(rec)
	s.judgeAllEdits(own)
	return own.ID, nil
}

// linksToSplit returns the record of some rows, and the links that leave it with them.
func (s *Set) linksToSplit(rows []RowKey) (*Record, []*Link, error) {
	var rec *Record
	var named []*Link
	for _, k := range rows {
		switch of, l := s.linkOf(k); {
		case l == nil || l.State != Linked:
			return nil, nil, ErrNoLink
		case rec != nil && of != rec:
			return nil, nil, ErrSeveralRecords
		default:
			rec, named = of, append(named, l)
		}
	}
	switch {
	case rec == nil || s.model.DomainByID(rec.Domain) == nil:
		return nil, nil, ErrNoRecord
	case rec.Ended:
		return nil, nil, ErrEnded
	}
	// A row that only ever stood for a record has no claim to another.
	follows := func(l *Link) bool {
		m := s.model.MappingByID(l.Mapping)
		return l.Made || l.State != Linked || m == nil || m.IsImplied
	}
	goesAlong := func(l *Link) bool {
		kin := slices.DeleteFunc(slices.Clone(rec.Links), func(other *Link) bool { return other.Former != l.Former || follows(other) })
		merged := slices.ContainsFunc(rec.Links, func(other *Link) bool { return other.Former != l.Former })
		return merged && follows(l) && len(kin) > 0 && !slices.ContainsFunc(kin, func(other *Link) bool { return !slices.Contains(named, other) })
	}
	leaving := slices.DeleteFunc(slices.Clone(rec.Links), func(l *Link) bool { return !slices.Contains(named, l) && !goesAlong(l) })
	switch {
	case rec.findLink(func(l *Link) bool { return l.State == Linked && !slices.Contains(leaving, l) }) == nil:
		return nil, nil, ErrWholeRecord
	case slices.ContainsFunc(leaving, func(l *Link) bool { return l.Flight != nil }):
		return nil, nil, ErrBusy
	}
	return rec, leaving, nil
}

// recordFor returns the record that some links move to: one that they alone had come from, or else a new one.
func (s *Set) recordFor(d *model.Domain, rec *Record, leaving []*Link) (own *Record, revived bool) {
	var formers []model.RecordID
	for _, l := range leaving {
		if l.Former != 0 && rec.findLink(func(other *Link) bool { return other.Former == l.Former && !slices.Contains(leaving, other) }) == nil {
			formers = append(formers, l.Former)
		}
	}
	// Of a chain of merges, the last to be absorbed had held them all.
	if i := slices.IndexFunc(formers, func(id model.RecordID) bool {
		return s.view(id) != nil && !slices.Contains(formers, s.view(id).MergedInto)
	}); i >= 0 {
		return s.edit(formers[i]), true
	}
	return s.newRecord(d), false
}

// redirect has the id of each absorbed record lead to where its links are after a split.
func (s *Set) redirect(rec, own *Record) {
	for _, side := range []*Record{own, rec} {
		for _, l := range side.Links {
			if l.Former == own.ID {
				l.Former = 0
			} else if l.Former != 0 && s.view(l.Former) != nil {
				s.edit(l.Former).MergedInto = side.ID
			}
		}
	}
	for _, l := range own.Links {
		if rec.findLink(func(other *Link) bool { return other.Former == l.Former }) != nil {
			l.Former = 0
		}
	}
}

// recompute gives one side of a split the values of its own links. Numbers has those that they had in the whole.
func (ev *event) recompute(d *model.Domain, whole *Record, numbers map[LinkNo]LinkNo) {
	// Rows that the hub has made have only what it gave them.
	silent := !slices.ContainsFunc(ev.rec.Links, func(l *Link) bool {
		return slices.ContainsFunc(l.Fields, func(mem Memory) bool { return !mem.Said.IsNone() })
	})
	for _, f := range d.Fields {
		own, was := ev.rec.Field(f.ID), whole.Field(f.ID)
		if f.IsMirror() || own.Steward || own.Pinned {
			continue
		}
		v, origin := ev.lastWord(f, whole, numbers)
		if silent {
			v = was.Value
		}
		if origin.Version = ev.rec.Version + 1; !v.Equal(own.Value) || own.Value.IsNone() && !was.Value.IsNone() {
			ev.set(f.ID, withoutKey(v.OrEmpty()), origin, Split)
		} else if !own.Value.IsNone() && (ev.rec.ID != whole.ID || own.Link != origin.Link) {
			origin.Version = own.Version
			ev.rec.Fields[f.ID-1].Origin, ev.rec.Fields[f.ID-1].Items = origin, nil
		}
	}
	for _, f := range d.Fields {
		if f.Survive.By != model.ByLatest && f == f.Unit[0] && !ev.isPinned(f.Unit) {
			ev.elect(f.Unit, nil)
		}
	}
}

// lastWord returns the value that a field would have, had the event's record only ever had its present links.
// That is the last edit which won, or else the first value of the highest authority.
func (ev *event) lastWord(f *model.Field, whole *Record, numbers map[LinkNo]LinkNo) (model.Value, Origin) {
	was := whole.Field(f.ID)
	othersSpoke := whole.findLink(func(l *Link) bool { return numbers[l.No] == 0 && !at(l.Fields, int(f.ID)).Said.IsNone() }) != nil
	if no := numbers[was.Link]; no != 0 && (f.Type != model.TypeCollection || !othersSpoke) {
		was.Link = no
		return was.Value, was.Origin
	}
	speakers := slices.DeleteFunc(slices.Clone(ev.rec.Links), func(l *Link) bool {
		return at(l.Fields, int(f.ID)).Said.IsNone() || ev.model.MappingByID(l.Mapping) == nil
	})
	if len(speakers) == 0 {
		if was.Link == 0 && f.Follows != nil && ev.rec.ID == whole.ID {
			return was.Value, was.Origin
		}
		return model.Value{}, Origin{}
	}
	authority := func(l *Link) int { return f.AuthorityOf(ev.model.MappingByID(l.Mapping).Source) }
	slices.SortStableFunc(speakers, func(a, b *Link) int {
		return cmp.Or(cmp.Compare(b.Fields[f.ID-1].SaidAt, a.Fields[f.ID-1].SaidAt), cmp.Compare(authority(b), authority(a)))
	})
	best := speakers[0].Fields[f.ID-1]
	for _, l := range speakers[1:] {
		if len(f.ItemKey) > 0 && best.SaidAt == 0 {
			best.Said = ev.joinItems(f, best.Said, l.Fields[f.ID-1].Said)
		}
	}
	return ev.resolved(f, best.Said), Origin{Mapping: speakers[0].Mapping, Link: speakers[0].No, Edited: best.SaidAt != 0}
}
