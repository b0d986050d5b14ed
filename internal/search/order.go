package search

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/model"
)

const maxSorts = 8

// An order is a sort that has been checked against a domain. An empty one goes by id.
type order []term

type term struct {
	*column
	descending bool
}

// A rank is the place of a record in an order, spelled so that ranks compare as text: a part for
// each term, and then the id. No two records share one, which is what lets a cursor neither skip nor repeat.
type rank string

const idBytes = 8

func (c *compiler) order(sorts []Sort) (order, *Error) {
	if len(sorts) > maxSorts {
		return nil, &Error{What: fmt.Sprintf("it has more than %d fields", maxSorts), Remedy: "leave out the last ones"}
	}
	var o order
	for _, s := range sorts {
		col, err := c.column(s.Field)
		if err != nil {
			return nil, err
		}
		if !col.isSortable() {
			return nil, &Error{What: "records cannot be sorted by " + col.name, Remedy: "name a field with a single value that is no reference, or @created or @updated"}
		}
		o = append(o, term{col, s.Descending})
	}
	return o, nil
}

func (o order) rank(s subject) rank {
	var b []byte
	for _, t := range o {
		for k := range t.cells(s) {
			b = t.appendPart(b, t.cut(k))
		}
	}
	return rank(appendID(b, s.ID))
}

// The first byte of a part, which puts empty values last in either direction.
const (
	partValued = 1
	partNull   = 2
)

// appendPart ends a key with two zeros, and escapes those in it, so that no part starts another.
func (t term) appendPart(b []byte, k key) []byte {
	if k == null {
		return append(b, partNull)
	}
	b = append(b, partValued)
	start := len(b)
	for i := range len(k) {
		if b = append(b, k[i]); k[i] == 0 {
			b = append(b, 1)
		}
	}
	if b = append(b, 0, 0); t.descending {
		invert(b[start:])
	}
	return b
}

func appendID(b []byte, id model.RecordID) []byte {
	return binary.BigEndian.AppendUint64(b, uint64(id))
}

func idRank(id model.RecordID) rank { return rank(appendID(nil, id)) }

// id is zero for the empty rank, which is before all others.
func (r rank) id() model.RecordID {
	if len(r) < idBytes {
		return 0
	}
	return model.RecordID(binary.BigEndian.Uint64([]byte(r[len(r)-idBytes:])))
}

func idsOf(ranks []rank) []model.RecordID {
	ids := make([]model.RecordID, len(ranks))
	for i, r := range ranks {
		ids[i] = r.id()
	}
	return ids
}

// A shortlist keeps the first few of the ranks that come after one.
type shortlist struct {
	after rank
	size  int
	ranks []rank
	// bar is a rank past which none can get in, once there is one.
	bar rank
}

func (l *shortlist) offer(r rank) {
	if r <= l.after || l.isPast(r) {
		return
	}
	if l.ranks = append(l.ranks, r); len(l.ranks) >= 2*l.size {
		l.settle()
	}
}

func (l *shortlist) isPast(r rank) bool { return l.bar != "" && r > l.bar }

// tighten lowers the bar, if enough has been offered since the last time to be worth a sort.
func (l *shortlist) tighten() {
	if len(l.ranks) >= l.size && (l.bar == "" || len(l.ranks) > l.size+l.size/2) {
		l.settle()
	}
}

// settle returns the list, in order.
func (l *shortlist) settle() []rank {
	slices.Sort(l.ranks)
	if l.ranks = slices.Compact(l.ranks); len(l.ranks) >= l.size {
		l.ranks, l.bar = l.ranks[:l.size], l.ranks[l.size-1]
	}
	return l.ranks
}
