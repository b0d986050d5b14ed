package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Semblance is how a row in a mapping's new place compares with what the link of its key remembers.
type Semblance uint8

// The semblances.
const (
	// Untold is a link that tells nothing of the place.
	Untold Semblance = iota
	// Same is a row that holds what the link remembers, Edited one that holds at least half of it, and Foreign one that holds less.
	Same
	Edited
	Foreign
	// Absent is a linked row that is not there, and Outdated one that is as it used to be.
	Absent
	Outdated
)

// Recognise compares the row of a key with its link in a record, and changes nothing. A row that differs is only
// found Outdated if the record's history is given.
func (r *Record) Recognise(m *model.Mapping, obs Observation, history []Entry) Semblance {
	l := r.linkTo(RowKey{m.ID, obs.Key})
	switch present := obs.Presence == Present; {
	case l == nil || l.Flight != nil && l.Flight.Purpose != ToUpdate || obs.Presence == Repeated && l.Unread:
		return Untold
	case l.State == Deleted || l.Missing:
		if present {
			return Outdated
		}
		return Untold
	case l.State != Linked:
		return Untold
	case !present:
		return Absent
	}
	var kept, lost int
	for _, e := range m.Entries {
		raw := e.Read(obs.Values)
		switch held, ok := l.heldBefore(e); {
		case !ok || raw.IsAbsent() || e.IsNull(raw) && e.IsNull(held):
		case e.Same(held, raw):
			kept++
		case slices.ContainsFunc(history, func(past Entry) bool { return past.displaced(e, raw) }):
			return Outdated
		default:
			lost++
		}
	}
	switch {
	case lost == 0:
		return Same
	case kept >= lost:
		return Edited
	default:
		return Foreign
	}
}

// heldBefore returns what the link last saw of an entry's field, in whichever column the config then named.
// It reports false if it saw nothing, or if a write has left that open.
func (l *Link) heldBefore(e *model.Entry) (connector.Value, bool) {
	mem, held := at(l.Fields, int(e.Field.ID)), l.Content(e)
	if mem.Column != 0 && mem.Column != e.Bound().ID && len(e.Columns) == 1 {
		held = at(l.Held, int(mem.Column))
	}
	// Child rows of other columns cannot be read as these.
	if rows := held.Rows(); e.HasChildRows && len(rows) > 0 && len(rows[0].Values) != len(e.ItemColumns()) {
		return held, false
	}
	return held, mem.Column != 0 && mem.Sent == nil && !held.IsAbsent()
}

// displaced reports whether an event did away with a value that a column holds.
func (past *Entry) displaced(e *model.Entry, raw connector.Value) bool {
	v, err := e.In(raw)
	return slices.ContainsFunc(past.Changes, func(c Change) bool {
		return c.Field == e.Field.ID && (err == nil && v.Equal(c.Old) || !e.Computed() && e.Blurs(raw, c.Old, nil))
	}) || slices.ContainsFunc(past.Refusals, func(r Refusal) bool { return r.Field == e.Field.ID && r.Value.Equal(raw) })
}

// FormerColumn returns the column from which the link of a row last read an entry's field, if the config now names
// another, and whether the row holds in that one what the link remembers.
func (r *Record) FormerColumn(m *model.Mapping, e *model.Entry, obs Observation) (former model.ColumnID, agrees bool) {
	l := r.findLink(func(l *Link) bool { return l.rowKey() == RowKey{m.ID, obs.Key} && l.State == Linked })
	if l == nil || obs.Presence != Present || len(e.Columns) > 1 {
		return 0, false
	}
	held, ok := l.heldBefore(e)
	former = at(l.Fields, int(e.Field.ID)).Column
	if !ok || former == e.Bound().ID {
		return 0, false
	}
	return former, e.Same(held, e.Read(obs.Values))
}

// HoldsValue reports whether a row of the mapping was last known to have something in a column.
func (r *Record) HoldsValue(m *model.Mapping, c *model.Column) bool {
	return r.hasLink(func(l *Link) bool {
		return l.Mapping == m.ID && l.State == Linked && (l.held(c).Text() != "" || len(l.held(c).Rows()) > 0)
	})
}
