package query

import (
	"slices"

	"github.com/syncline/syncline/internal/model"
)

// Denormalised rows feed their parents through implied mappings, which the config does not name.
// To a user they are a part of the mapping that has the rows.

// withImplied returns some mappings, and those that they imply.
func withImplied(mappings ...*model.Mapping) []*model.Mapping {
	all := slices.Clone(mappings)
	for _, m := range mappings {
		for _, tie := range m.Ties {
			all = append(all, tie.Implied)
		}
	}
	return all
}

// hostOf returns the mapping whose rows feed an implied one, and the entry of their reference. The first is nil for
// any other mapping, and the second unless the keys in that column are those of the implied mapping's links.
func hostOf(implied *model.Mapping) (*model.Mapping, *model.Entry) {
	if implied == nil || !implied.IsImplied {
		return nil, nil
	}
	for _, m := range implied.Source.Mappings {
		for _, tie := range m.Ties {
			switch e := m.Entry(tie.Ref.ID); {
			case tie.Implied != implied:
			case e != nil && e.Targets() == implied:
				return m, e
			default:
				return m, nil
			}
		}
	}
	return nil, nil
}

// inRowsOf names the host of an implied mapping, and is empty for any other.
func inRowsOf(m *model.Mapping) string {
	if host, _ := hostOf(m); host != nil {
		return host.String()
	}
	return ""
}

// feeds is like Mappings, but has the implied ones too, and takes the name of one.
func (r *Reader) feeds(name string) ([]*model.Mapping, error) {
	for _, m := range withImplied(r.view.Model.Mappings()...) {
		if m.IsImplied && m.String() == name {
			return []*model.Mapping{m}, nil
		}
	}
	mappings, err := r.Mappings(name)
	return withImplied(mappings...), err
}
