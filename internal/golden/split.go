package golden

import (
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
	leaving, formers := family{rec, lin, s.model}.sides(named)
	if len(leaving) == 0 {
		return 0, ErrWholeRecord
	}
	// A receipt finds its link by the id that the record had then, which may be about to lead to the other side.
	if rec.hasLink(func(l *Link) bool {
		return l.Flight != nil && (slices.Contains(leaving, l) || l.Flight.Ticket.Record != rec.ID)
	}) {
		return 0, ErrBusy
	}
	defer s.actFor(by)()
	return s.part(rec, lin, leaving, formers).ID, nil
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

// part moves some links to the first of the records that leave with them, or else to a new one, and returns that.
func (s *Set) part(rec *Record, lin lineage, leaving []*Link, formers []model.RecordID) *Record {
	d, whole := s.model.DomainByID(rec.Domain), rec.clone()
	var own *Record
	op := Restored
	if len(formers) > 0 {
		own = s.edit(formers[0])
	} else {
		own, op = s.newRecord(d), Created
	}
	arrival, rest := s.begin(own, nil), s.begin(rec, nil)
	arrival.entry.Op, own.Ended, own.MergedInto = op, false, 0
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
	renumberLikes(own.Links, renumbered)
	renumberLikes(rec.Links, stayed)
	s.redirect(own, lin, func(id model.RecordID) bool { return slices.Contains(formers, id) })
	s.redirect(rec, lin, func(id model.RecordID) bool { return !slices.Contains(formers, id) })
	// Whatever was different from the whole is different from each side.
	s.keepApart(own, slices.Concat(rec.Apart, []model.RecordID{rec.ID}))
	s.keepApart(rec, []model.RecordID{own.ID})
	s.oweLostRows(own, whole)
	s.oweLostRows(rec, whole)

	arrival.entry.Split, arrival.entry.Other = true, rec.ID
	rest.entry.Split, rest.entry.Other, rest.entry.Moved = true, own.ID, arrival.entry.Moved
	dividePins(d, rest, arrival, formers)
	arrival.recompute(d, whole, renumbered)
	rest.recompute(d, whole, stayed)
	arrival.commit()
	rest.commit()
	// A reference that the merge had displaced may have missed a split of its own target.
	s.revisitRefs(rec)
	s.revisitRefs(own)
	s.wakeReferrers(rec)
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
