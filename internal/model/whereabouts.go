package model

import (
	"fmt"
	"maps"

	"github.com/cespare/xxhash/v2"
)

// Whereabouts are digests of where a mapping points. Once they change, the keys that the hub knows may name
// quite other rows.
type Whereabouts struct {
	// Place and Layout are those of the source, with the mapping's table and key.
	Place, Layout uint64
	// Children has the table of each collection in child rows. They are kept apart, since one that comes or goes is
	// no move. Copies of a catalog share the map, so it is never modified.
	Children map[FieldID]uint64 `json:",omitzero"`
}

// A Move is how a mapping has come to point elsewhere than where its linked rows were last found.
type Move uint8

// The moves.
const (
	NotMoved Move = iota
	// MovedAlong is a file that lies beside the store as it did before, in another folder.
	MovedAlong
	MovedAway
)

func (m *Mapping) table() uint64 { return xxhash.Sum64String(fmt.Sprintf("%s %q", m.Address, m.Key)) }

// whereabouts returns those of a bound mapping.
func (m *Mapping) whereabouts() Whereabouts {
	w := Whereabouts{Place: m.Source.Place ^ m.table(), Layout: m.Source.Layout ^ m.table()}
	for _, e := range m.childEntries() {
		w = w.withChild(e)
	}
	return w
}

// withChild returns w with the table of an entry's child rows, unless it has one for that field.
func (w Whereabouts) withChild(e *Entry) Whereabouts {
	if _, known := w.Children[e.Field.ID]; !known {
		children := map[FieldID]uint64{e.Field.ID: xxhash.Sum64String(e.ChildAddress)}
		maps.Copy(children, w.Children)
		w.Children = children
	}
	return w
}

func (w Whereabouts) digest() uint64 { return xxhash.Sum64String(fmt.Sprint(w.Place, w.Children)) }

// MoveOf compares where a bound mapping points with where its linked rows were last found.
func (c Catalog) MoveOf(m *Mapping) Move {
	was, is := c.Mapping(m.ID).Found, m.whereabouts()
	for field, table := range is.Children {
		if was.Children[field] != table {
			return MovedAway
		}
	}
	switch {
	case was.Place == is.Place:
		return NotMoved
	case was.Layout == is.Layout:
		return MovedAlong
	default:
		return MovedAway
	}
}

// HasMoved reports whether a bound mapping has made any move.
func (c Catalog) HasMoved(m *Mapping) bool { return c.MoveOf(m) != NotMoved }

// Doubts reports whether the linked rows of a bound mapping were looked for in vain where it points.
func (c Catalog) Doubts(m *Mapping) bool { return c.Mapping(m.ID).Doubted == m.whereabouts().digest() }

// WithPlace returns a copy of c in which the rows of a bound mapping were found where it points, or else were not.
func (c Catalog) WithPlace(m *Mapping, found bool) Catalog {
	c = c.clone()
	if known := &c.Mappings[m.ID-1]; found {
		known.Found, known.Doubted = m.whereabouts(), 0
	} else {
		known.Doubted = m.whereabouts().digest()
	}
	return c
}
