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

// Split parts some rows from the others of their record, and returns the id of the side that leaves it.
// Both sides have what their own links have said, and are not taken for one again.
//
// Where that undoes a merge, each side has the id and the hub's rows that it had before, whichever is named.
// So if the rows of the record that was kept are named, it is the others that leave.
func (s *Set) Split(rows []RowKey, by string) (model.RecordID, error) {
	rec, named, err := s.linksToSplit(rows)
	if err != nil {
		return 0, err
	}
	lin := s.lineageOf(rec)
	leaving := s.withFollowers(rec, lin, named)
	if areAmong(rec.rowsWhere(func(*Link) bool { return true }), leaving) {
		return 0, ErrWholeRecord
	}
	if lin.goesWith(rec, 0, leaving) {
		leaving = slices.DeleteFunc(slices.Clone(rec.Links), func(l *Link) bool { return slices.Contains(leaving, l) })
	}
	if slices.ContainsFunc(leaving, func(l *Link) bool { return l.Flight != nil }) {
		return 0, ErrBusy
	}
	s.steward = by
	defer func() { s.steward = "" }()
	return s.part(rec, lin, leaving).ID, nil
}

// linksToSplit returns the record and the links of some rows.
func (s *Set) linksToSplit(rows []RowKey) (rec *Record, named []*Link, err error) {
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
	return rec, named, nil
}

// part moves some links to a record that they had come from, or else to a new one, and returns that.
func (s *Set) part(rec *Record, lin lineage, leaving []*Link) *Record {
	d, whole, formers := s.model.DomainByID(rec.Domain), rec.clone(), lin.leavingWith(rec, leaving)
	var own *Record
	op := Restored
	if len(formers) > 0 {
		own = s.edit(formers[0])
	} else {
		own, op = s.newRecord(d), Created
	}
	arrival, rest := s.begin(own, nil), s.begin(rec, nil)
	arrival.entry.Op, own.Ended, own.MergedInto, own.Provisional = op, false, 0, rec.Provisional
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
	s.redirect(own, lin, func(id model.RecordID) bool { return slices.Contains(formers, id) })
	s.redirect(rec, lin, func(id model.RecordID) bool { return !slices.Contains(formers, id) })
	// Whatever was different from the whole is different from each side.
	s.keepApart(own, slices.Concat(rec.Apart, []model.RecordID{rec.ID}))
	s.keepApart(rec, []model.RecordID{own.ID})
	s.oweLostRows(own, whole)
	s.oweLostRows(rec, whole)

	arrival.entry.Split, arrival.entry.Other = true, rec.ID
	rest.entry.Split, rest.entry.Other, rest.entry.Moved = true, own.ID, arrival.entry.Moved
	arrival.recompute(d, whole, renumbered)
	rest.recompute(d, whole, stayed)
	arrival.commit()
	rest.commit()
	s.announceRecord(rec)
	s.judgeAllEdits(rec)
	s.judgeAllEdits(own)
	return own
}

// oweLostRows has one side of a split created again where its row has gone as a duplicate of the other side's.
func (s *Set) oweLostRows(side, whole *Record) {
	for _, l := range side.Links {
		m := s.model.MappingByID(l.Mapping)
		if m == nil || l.State != Unlinked || m.WhenDeleted == model.Unlink || side.linkedIn(m.ID) != nil || whole.linkedIn(m.ID) == nil {
			continue
		}
		if state, _ := s.key(l.rowKey()); l.hasLostRow() || state.Digest == Digest(Flagged) {
			l.State, l.RowStays = Deleted, false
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
