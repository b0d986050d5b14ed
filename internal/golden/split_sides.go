package golden

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// A family is a record that is about to be split. A steward names only some rows, and it tells which side all else
// is on: the hub's rows, the rows that are gone, and the ids. Each of those has a few standing rows for its kin.
type family struct {
	*Record
	lineage
	model *model.Model
}

// sides returns the links that leave when some rows are parted from the others, and the absorbed records that
// go with them, of which none comes before one that it was merged into. It returns no links if none would stay.
func (f family) sides(named []*Link) (leaving []*Link, formers []model.RecordID) {
	rows := f.withMadeRows(named)
	others := f.rowsWhere(func(l *Link) bool { return !slices.Contains(rows, l) })
	if len(others) == 0 {
		return nil, nil
	}
	if f.hasMerged() && areAmong(f.kinOfHome(0), rows) {
		rows = others
	}
	for _, l := range f.Links {
		if slices.Contains(rows, l) || l.State != Linked && areAmong(f.kinOfGone(l), rows) {
			leaving = append(leaving, l)
		}
	}
	// The side is to have the id of a record that still has rows, if there is one.
	for _, l := range slices.Concat(rows, f.Links) {
		for _, id := range slices.Backward(f.lineage[l]) {
			if areAmong(f.kinOfHome(id), rows) {
				formers = appendNew(formers, id)
			}
		}
	}
	return leaving, formers
}

// withMadeRows returns some rows, and those that the hub has made for them.
func (f family) withMadeRows(named []*Link) []*Link {
	rows := slices.Clone(named)
	for _, l := range f.rowsWhere(func(l *Link) bool { return !f.isOwn(l) }) {
		if kin := f.kinOfMade(l); areAmong(kin, rows) || len(kin) == 0 && f.isBeside(l, named) {
			rows = appendNew(rows, l)
		}
	}
	if areAmong(f.rowsWhere(func(*Link) bool { return true }), rows) {
		// The steward means the hub's rows to be the other side.
		return named
	}
	return rows
}

// isBeside reports whether a link came to a merge with one of some others. That is all that ties together
// the rows of a record which has only the hub's, such as one that was restored.
func (f family) isBeside(l *Link, others []*Link) bool {
	return f.hasMerged() && !l.Late && slices.ContainsFunc(others, func(other *Link) bool { return other.Former == l.Former && !other.Late })
}

func (f family) kinOfMade(l *Link) []*Link {
	switch like := f.link(l.Like); {
	case l.Late, like != nil && like.State == Linked:
		return f.kinThrough(like)
	case f.hasMerged():
		return f.ownRows(l.Former)
	}
	return nil
}

// kinOfGone returns the kin of a link that has no row. A loser's is its winner, unless only the hub's copies
// of it are left at its home: to split those off is to undo the merge.
func (f family) kinOfGone(l *Link) []*Link {
	hasOnlyCopies := !l.Late && !l.Made && len(f.rowsAt(l.Former)) > 0 && len(f.ownRows(l.Former)) == 0
	switch won := f.winnerOf(l); {
	case won != nil && !hasOnlyCopies:
		return f.kinThrough(won)
	case l.Like != 0:
		return f.kinThrough(f.link(l.Like))
	case !f.hasMerged():
		return nil
	}
	return f.kinOfHome(l.Former)
}

// kinThrough returns a link that another leans on, or if it has no row, the kin of what that has come from.
func (f family) kinThrough(l *Link) []*Link {
	for range f.Links {
		switch {
		case l == nil:
			return nil
		case l.State == Linked:
			return []*Link{l}
		case f.winnerOf(l) != nil:
			l = f.winnerOf(l)
		case l.Like != 0:
			l = f.link(l.Like)
		default:
			return f.kinOfHome(l.Former)
		}
	}
	return nil
}

// kinOfHome returns the rows that speak for a home. If it has none left, they are those that it has shared
// a record with the longest: the first that came to it, or else to the record that absorbed it.
func (f family) kinOfHome(home model.RecordID) []*Link {
	for {
		if rows := f.speakers(home); len(rows) > 0 {
			return rows
		}
		var next model.RecordID
		// A merge appends its links, so these are in the order of their coming.
		for _, l := range f.Links {
			i := slices.Index(f.lineage[l], home)
			if i < 0 && home != 0 {
				continue
			}
			if rows := f.speakers(l.Former); len(rows) > 0 {
				return rows
			}
			if l.State == Linked {
				return []*Link{l}
			}
			next = at(f.lineage[l], i+2)
		}
		if home == 0 {
			return nil
		}
		home = next
	}
}

// speakers returns the rows that sources have made at a home, or else the hub's, or else the winner of one that was there.
func (f family) speakers(home model.RecordID) []*Link {
	if own := f.ownRows(home); len(own) > 0 {
		return own
	}
	if rows := f.rowsAt(home); len(rows) > 0 {
		return rows
	}
	for _, l := range f.Links {
		if won := f.winnerOf(l); l.Former == home && !l.Late && won != nil && won.State == Linked {
			return []*Link{won}
		}
	}
	return nil
}

// rowsAt lists the rows that a home had before its first merge.
func (f family) rowsAt(home model.RecordID) []*Link {
	return f.rowsWhere(func(l *Link) bool { return l.Former == home && !l.Late })
}

func (f family) ownRows(home model.RecordID) []*Link {
	return slices.DeleteFunc(f.rowsAt(home), func(l *Link) bool { return !f.isOwn(l) })
}

func (f family) isOwn(l *Link) bool {
	m := f.model.MappingByID(l.Mapping)
	return !l.Made && m != nil && !m.IsImplied
}

// rowsWhere lists those of the standing links for which something holds.
func (r *Record) rowsWhere(is func(*Link) bool) []*Link {
	return slices.DeleteFunc(slices.Clone(r.Links), func(l *Link) bool { return l.State != Linked || !is(l) })
}

// areAmong reports whether there are some links, and all has each.
func areAmong(some, all []*Link) bool {
	return len(some) > 0 && !slices.ContainsFunc(some, func(l *Link) bool { return !slices.Contains(all, l) })
}
