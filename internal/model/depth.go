package model

import "slices"

// MatchDepth returns the length of the longest chain of other domains that must be matched before one can be,
// each because a rule of the one before it compares a reference to it.
func (m *Model) MatchDepth(d *Domain) int { return m.matchDepth(d, nil) }

func (m *Model) matchDepth(d *Domain, path []*Domain) (depth int) {
	path = append(path, d)
	for _, r := range d.Match {
		for _, t := range r.Terms {
			if !t.IsRef() {
				continue
			}
			if target := m.Domain(t.Bound().To); !slices.Contains(path, target) {
				depth = max(depth, 1+m.matchDepth(target, path))
			}
		}
	}
	return depth
}
