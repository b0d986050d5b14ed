package golden

import (
	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// Screened returns the values by which a row would be matched, were no service asked.
func (s *Set) Screened(m *model.Mapping, row connector.Row) model.Lookup {
	values, _, _ := s.screen(m, row.Values, Waiver{Skips: serviceSteps(m.Domain)})
	return values.evidence
}

// Sample returns what training may learn from a row. Of a linked one that is only what its source has said:
// what the hub has written there agrees with the other rows for no better reason.
func (s *Set) Sample(m *model.Mapping, row connector.Row) model.Lookup {
	if !m.Direction.Writes() {
		return s.Screened(m, row)
	}
	k := RowKey{m.ID, row.Key}
	state, loaded := s.key(k)
	switch {
	case !loaded, state.Linked && s.view(state.Record) == nil:
		return nothing
	case !state.Linked:
		return s.Screened(m, row)
	}
	l := s.view(state.Record).findLink(func(l *Link) bool { return l.rowKey() == k })
	if l.Made {
		return nothing
	}
	return func(f *model.Field) model.Value { return at(l.Fields, int(f.ID)).Said }
}
