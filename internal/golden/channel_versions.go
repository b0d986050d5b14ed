package golden

import (
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A version orders what a client says of a row, but a push or a receipt may speak of only some of its columns.
// So each entry remembers its own, and an older push still counts for those of which nothing newer has been said.

// dropOvertaken deals with what newer word has overtaken in a push, and returns the rest of it, if there is any.
func (s *Set) dropOvertaken(k RowKey, p Push) (rest Push, left bool) {
	rec, l := s.linkOf(k)
	if l == nil {
		state, _ := s.key(k)
		return dropOlder(state, p)
	}
	isOld := func(version uint64) bool { return version != 0 && version < l.SourceVersion }
	// A receipt may have told of a row that is back before its push does.
	isBehind := func(row connector.Row) bool {
		return isOld(row.Version) || row.Version != 0 && l.remembers(func(mem *Memory) bool { return row.Version < mem.AsOf })
	}
	if !isOld(p.Version) && !slices.ContainsFunc(p.Rows, isBehind) {
		return p, true
	}
	ev, reason := s.begin(rec, l), fmt.Sprintf("the row is at version %d already", l.SourceVersion)
	defer ev.commit()
	ev.entry.User = p.User
	if p.Deleted && isOld(p.Version) {
		p.Deleted = false
		if !l.hasLostRow() {
			ev.logRefusal(0, connector.Value{}, Replaced, "the delete is not taken: "+reason)
		}
	}
	rows := p.Rows
	p.Rows = nil
	for _, row := range rows {
		if isBehind(row) {
			row.Values = ev.stillNews(row, reason)
		}
		if row.Values != nil {
			p.Rows = append(p.Rows, row)
		}
	}
	if ev.reads {
		ev.judgeEdits()
		ev.pointKey(rec, l, 0)
	}
	return p, p.Deleted || len(p.Rows) > 0
}

// dropOlder is dropOvertaken for a row without a link, of which only its key remembers a version.
func dropOlder(state KeyState, p Push) (rest Push, left bool) {
	isOld := func(row connector.Row) bool { return row.Version != 0 && row.Version < state.Version }
	p.Rows = slices.DeleteFunc(slices.Clone(p.Rows), isOld)
	return p, !isOld(connector.Row{Version: p.Version})
}

// stillNews returns the values of an older state of a row that nothing has overtaken, or nil. Of the others,
// it takes in the edits that a write came upon, and logs the rest.
func (ev *event) stillNews(row connector.Row, reason string) (news []connector.Value) {
	l, m := ev.link, ev.mapping
	if l.isGone() && row.Version > l.SourceVersion {
		news = make([]connector.Value, len(m.Columns)) // That the row is back is news in itself.
	}
	whole := completed(m, m.Overlay(l.heldRow(m), row.Values))
	for _, e := range m.Entries {
		switch {
		case !statesAny(e, row.Values):
		case (!l.isGone() || row.Version >= l.SourceVersion) && row.Version >= l.recall(e).AsOf:
			if news == nil {
				news = make([]connector.Value, len(m.Columns))
			}
			for _, c := range e.Columns {
				news[c.Index] = row.Values[c.Index]
			}
		case l.recall(e).Sent.isEarliest(row.Version):
			l.memory(e).amendSent(func(sent *Sent) { sent.First, sent.FirstAt = e.Read(whole), row.Version })
		case !m.Oversize(whole) && ev.hearLate(e, e.Read(whole), row.Version):
			ev.reads = true
		// A row that has gone with a write open may have held that, so its old value is an edit too.
		case !e.Same(e.Read(whole), l.Content(e)), l.isGone() && l.recall(e).Sent != nil && !e.Same(e.Read(whole), l.recall(e).Sent.Raw):
			ev.logOvertaken(e, e.Read(whole), reason)
		}
	}
	return news
}

// logOvertaken logs the value of an older push. It shows that the held value was typed over another, which the hub
// may have missed: a clear has passed for an empty first value, and a value typed back for no change.
func (ev *event) logOvertaken(e *model.Entry, older connector.Value, reason string) {
	ev.logRefusal(e.Field.ID, older, Replaced, reason)
	mem, held := ev.link.recall(e), ev.link.Content(e)
	isFirst := mem.Base == 0 && mem.Said.IsNone() && mem.Edit == nil
	if isFirst && e.IsNull(held) && !e.IsNull(older) && !ev.rec.value(e.Field).IsEmpty() {
		ev.logRefusal(e.Field.ID, held, AcceptedFirst, "the row was first seen with the column empty, which clears nothing")
	} else if !e.Same(older, held) {
		ev.logTypedBack(e, held)
	}
}

// noteVersions remembers how new a push is: in each entry that it states, or in its key if the row has no link.
func (s *Set) noteVersions(m *model.Mapping, k RowKey, p Push) {
	if p.Version == 0 {
		return
	}
	_, l := s.linkOf(k)
	if l == nil {
		state, _ := s.key(k)
		state.Version = p.Version
		s.keys.put(k, state)
		return
	}
	for _, row := range p.Rows {
		for _, e := range m.Entries {
			if statesAny(e, row.Values) {
				l.knowAsOf(e, row.Version)
			}
		}
	}
}

// inherit takes over the version that a key had while its row had no link.
func (l *Link) inherit(version uint64) {
	l.SourceVersion = max(l.SourceVersion, version)
	for i := range l.Fields {
		l.Fields[i].AsOf = max(l.Fields[i].AsOf, version)
	}
}

func (l *Link) knowAsOf(e *model.Entry, version uint64) {
	if known := l.recall(e); known.Column != 0 && version > known.AsOf {
		l.memory(e).AsOf = version
	}
}

// hearPassed takes in the states that a row has passed through within one push, for the columns whose write is open.
// Elsewhere only a user can have replaced an edit, but here it may have been that write.
func (ev *event) hearPassed(obs Observation) {
	l, m := ev.link, ev.mapping
	for _, e := range m.Entries {
		if len(obs.passed) == 0 || l.recall(e).Sent == nil {
			continue
		}
		states, held := statesOf(m, e, l.heldRow(m), obs.passed), l.Content(e)
		// A push that is repeated leads up to what the link holds. Without versions, that part may be old or new.
		doubtful := 0
		for i, state := range states {
			if state.Version == 0 && (e.Read(state.Values).Equal(held) || obs.states(e).Equal(held)) {
				doubtful = i + 1
			}
		}
		var logged []connector.Value
		for i, state := range states {
			switch raw, sent := e.Read(state.Values), l.recall(e).Sent; {
			case sent == nil:
			case i >= doubtful || raw.Equal(held):
				ev.hear(e, raw, state.Version)
				for _, c := range e.Columns {
					l.hold(c, state.Values[c.Index])
				}
			case !sent.accountsFor(e, raw) && !slices.ContainsFunc(logged, raw.Equal):
				ev.logRefusal(e.Field.ID, raw, Replaced, replacedInRow)
				logged = append(logged, raw)
			}
		}
		if len(logged) > 0 && l.recall(e).Sent != nil {
			ev.logTypedBack(e, held)
		}
	}
}

// accountsFor reports whether a write has sent a value or set it aside. Its close then deals with that.
func (s *Sent) accountsFor(e *model.Entry, raw connector.Value) bool {
	return e.Same(raw, s.Raw) || slices.ContainsFunc(s.Aside, func(a Aside) bool { return a.Raw.Equal(raw) })
}

// statesOf returns the whole row as each of those pushed leaves it that states an entry.
func statesOf(m *model.Mapping, e *model.Entry, row []connector.Value, pushed []connector.Row) (states []connector.Row) {
	for _, p := range pushed {
		row = completed(m, m.Overlay(slices.Clone(row), p.Values))
		if statesAny(e, p.Values) {
			states = append(states, connector.Row{Values: row, Version: p.Version})
		}
	}
	return states
}

func statesAny(e *model.Entry, values []connector.Value) bool {
	return slices.ContainsFunc(e.Columns, func(c *model.Column) bool { return !values[c.Index].IsAbsent() })
}
