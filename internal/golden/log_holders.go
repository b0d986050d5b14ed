package golden

import "slices"

// A holder is one of the rows that have had a key, which a source may give out again.
type holder struct {
	RowKey
	// nth counts how often the key had passed to a new row by then.
	nth int
}

// handovers has, for each key, the positions of the log from which on it is another row's.
type handovers map[RowKey][]Position

// handoversIn finds them in the ancestry of a record.
func handoversIn(rec *Record, ancestry []*Entry) handovers {
	all, left := handovers{}, map[RowKey]Position{}
	for _, e := range ancestry {
		switch k := (RowKey{e.Mapping, e.Key}); {
		case e.Key == "":
		case e.LinkWas == 0:
			all[k] = append(all[k], e.Position)
			delete(left, k)
		case e.LinkWas == Linked && e.LinkIs != Linked:
			left[k] = e.Position
		case e.LinkWas != Linked && e.LinkIs == Linked:
			delete(left, k)
		}
	}
	// A row that the hub has made begins with no entry.
	for k, last := range left {
		if l := rec.linkTo(k); l != nil && l.State == Linked {
			all[k] = append(all[k], last+1)
		}
	}
	return all
}

// holderAt returns the row that had a key at a position.
func (h handovers) holderAt(k RowKey, p Position) holder {
	nth, _ := slices.BinarySearch(h[k], p+1)
	return holder{k, nth}
}

// stillHolds reports whether the row that had a key at a position has it today.
func (h handovers) stillHolds(k RowKey, p Position) bool {
	return h.holderAt(k, p).nth == len(h[k])
}
