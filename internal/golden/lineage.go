package golden

import (
	"cmp"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A lineage is how a record's links have come to it: for each, the absorbed records that it has been in, first to last.
// A link's home is the first of them, or zero for one that is the record's own.
type lineage map[*Link][]model.RecordID

func (s *Set) lineageOf(rec *Record) lineage {
	lin := lineage{}
	for _, l := range rec.Links {
		lin[l] = s.formers(rec, l)
	}
	return lin
}

func (s *Set) formers(rec *Record, l *Link) (ids []model.RecordID) {
	for id := l.Former; id != 0 && id != rec.ID && s.view(id) != nil; id = s.view(id).MergedInto {
		ids = append(ids, id)
	}
	return ids
}

// goesWith reports whether a home belongs with some links: they have all its rows, or if it has none left,
// all those that were merged into it.
func (lin lineage) goesWith(rec *Record, home model.RecordID, links []*Link) bool {
	rows := rec.rowsWhere(func(l *Link) bool { return l.Former == home })
	if len(rows) == 0 {
		rows = rec.rowsWhere(func(l *Link) bool { return slices.Contains(lin[l], home) })
	}
	return areAmong(rows, links)
}

// rowsWhere lists those of the standing links for which something holds.
func (r *Record) rowsWhere(is func(*Link) bool) []*Link {
	return slices.DeleteFunc(slices.Clone(r.Links), func(l *Link) bool { return l.State != Linked || !is(l) })
}

// areAmong reports whether there are some links, and all has each.
func areAmong(some, all []*Link) bool {
	return len(some) > 0 && !slices.ContainsFunc(some, func(l *Link) bool { return !slices.Contains(all, l) })
}

// withFollowers returns the links that a steward has named, and those that have no claim to another side:
// the rows that the hub has made for them, and those that are gone. Without a merge nothing tells whose these are.
func (s *Set) withFollowers(rec *Record, lin lineage, named []*Link) []*Link {
	if rec.findLink(func(l *Link) bool { return l.Former != named[0].Former }) == nil {
		return named
	}
	isOwn := func(l *Link) bool {
		m := s.model.MappingByID(l.Mapping)
		return !l.Made && m != nil && !m.IsImplied
	}
	rows := rec.rowsWhere(func(l *Link) bool {
		return slices.Contains(named, l) || areAmong(rec.rowsWhere(func(kin *Link) bool { return kin.Former == l.Former && isOwn(kin) }), named)
	})
	if len(rec.rowsWhere(func(l *Link) bool { return !slices.Contains(rows, l) })) == 0 {
		// The steward means the hub's rows to be the other side.
		return named
	}
	return slices.DeleteFunc(slices.Clone(rec.Links), func(l *Link) bool {
		return !slices.Contains(rows, l) && (l.State == Linked || !lin.goesWith(rec, l.Former, rows))
	})
}

// leavingWith lists the absorbed records that belong with some links. None comes before one that it was merged into.
func (lin lineage) leavingWith(rec *Record, links []*Link) (ids []model.RecordID) {
	for _, l := range rec.Links {
		for _, id := range slices.Backward(lin[l]) {
			if lin.goesWith(rec, id, links) {
				ids = appendNew(ids, id)
			}
		}
	}
	return ids
}

// redirect leaves one side of a split the merges that have happened among its own records, so that those
// can be undone in turn, and has their ids lead to it.
func (s *Set) redirect(side *Record, lin lineage, isOwn func(model.RecordID) bool) {
	for _, l := range side.Links {
		ids := slices.DeleteFunc(slices.Clone(lin[l]), func(id model.RecordID) bool { return !isOwn(id) })
		if i := slices.Index(ids, side.ID); i >= 0 {
			ids = ids[:i]
		}
		l.Former = cmp.Or(ids...)
		for i, id := range ids {
			s.edit(id).MergedInto = cmp.Or(cmp.Or(ids[i+1:]...), side.ID)
		}
	}
}

// bequeath moves the links that are all that is left of their home to that of an heir, so that what they
// have said follows it in a split.
func (r *Record) bequeath(heir func(*Link) *Link) {
	for _, l := range r.Links {
		if l.State == Linked || len(r.rowsWhere(func(kin *Link) bool { return kin.Former == l.Former })) > 0 {
			continue
		}
		if to := heir(l); to != nil {
			l.Former = to.Former
		}
	}
}
