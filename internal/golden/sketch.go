package golden

import (
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// A sketch is the folded text of a row's mapped columns, for telling roughly whether two rows are one.
// That never makes a link. It only says when the hub should not be sure.
type sketch []string

func sketchOf(m *model.Mapping, values []connector.Value) sketch {
	sk := make(sketch, 0, len(m.Watched))
	for _, e := range m.Entries {
		for _, c := range e.Columns {
			if e == e.Bundle[0] {
				sk = append(sk, match.Fold(values[c.Index].Text()))
			}
		}
	}
	return sk
}

// sameAs reports whether other has at least half of the sketch's values.
func (sk sketch) sameAs(other sketch) bool {
	kept, lost := sk.compare(other)
	return kept >= lost
}

// compare counts the sketch's values that other has, whole or cut, and those that it lacks.
func (sk sketch) compare(other sketch) (kept, lost int) {
	for i, text := range sk {
		switch {
		case text == "":
		case other[i] != "" && strings.HasPrefix(text, other[i]):
			kept++
		default:
			lost++
		}
	}
	return kept, lost
}
