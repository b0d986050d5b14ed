package sim

import (
	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/sim/fake"
)

// A ledger is all that really happened in the sources. The hub has no part in keeping it.
type ledger struct {
	rows []*rowStory
	// columns are all that a row may have a story for.
	columns []string
	now     moment
	// writes counts the hub's changes to rows, and lastWritten is the cell of the latest.
	writes      int
	lastWritten struct {
		row    *rowStory
		column string
	}
	// calls holds the latest write call to each system.
	calls map[*system]*writeCall
	// verdicts and corrections are what the steward has done, oldest first.
	verdicts    []*verdict
	corrections []*correction
	// unmade has the customers whose record was made by runs that the steward has undone.
	unmade []string
}

// A moment orders what happens in a run.
type moment int

// A rowStory is the life of one row.
type rowStory struct {
	system   *system
	key      connector.Key
	customer string
	live     bool
	// creation is the call in which the hub made the row, or nil if a user did.
	creation *writeCall
	// first is what the row held when it was made, and last what it did when a user deleted it.
	first, last fake.Cells
	cells       map[string][]cellEvent
	// leftUnlinked says that the hub had no link to the row when a user last deleted it.
	leftUnlinked bool
	// deletes and undeletes are the log positions at which users did so.
	deletes, undeletes []golden.Position
}

// A cellEvent is one change to one cell. A delete of the row is one for each of its cells.
type cellEvent struct {
	at moment
	// position is the first of the hub's log that can tell of it.
	position      golden.Position
	before, after connector.Value
	deleted       bool
	// call is nil for a user's event.
	call *writeCall
}

// A writeCall is one call by the hub that writes to a system.
type writeCall struct {
	// read is when the worker that made it had last read that system.
	read moment
	// lost says that the reply was lost, or that the hub crashed before its next write here, and so
	// perhaps before it had stored the reply.
	lost bool
	// thawed says that a hub has made it after another took over.
	thawed bool
}

func (row *rowStory) get(column string) connector.Value {
	return row.system.apart(row.system.Row(row.key)).Get(column)
}

func (l *ledger) tick() moment {
	l.now++
	return l.now
}

func (l *ledger) addRow(s *system, key connector.Key, customer string) *rowStory {
	row := &rowStory{system: s, key: key, customer: customer, live: true, first: s.apart(s.Row(key)), cells: map[string][]cellEvent{}}
	l.rows = append(l.rows, row)
	return row
}

func (l *ledger) rowsWhere(is func(*rowStory) bool) []*rowStory {
	return where(l.rows, is)
}

func (l *ledger) rowsOf(s *system, live bool) []*rowStory {
	return l.rowsWhere(func(row *rowStory) bool { return row.system == s && row.live == live })
}

func (l *ledger) rowsFor(customer string) []*rowStory {
	return l.rowsWhere(func(row *rowStory) bool { return row.customer == customer })
}

func (l *ledger) noteEdit(row *rowStory, column string, before connector.Value, p golden.Position) {
	if after := row.get(column); !after.Equal(before) {
		row.cells[column] = append(row.cells[column], cellEvent{at: l.tick(), position: p, before: before, after: after})
	}
}

func (l *ledger) noteDelete(row *rowStory, p golden.Position) {
	row.deletes = append(row.deletes, p)
	l.end(row, row.system.apart(row.last), nil)
}

func (l *ledger) end(row *rowStory, last fake.Cells, call *writeCall) {
	row.live = false
	for _, column := range l.columns {
		v := last.Get(column)
		row.cells[column] = append(row.cells[column], cellEvent{at: l.tick(), before: v, after: v, deleted: true, call: call})
	}
}

func (l *ledger) noteUndelete(row *rowStory, p golden.Position) {
	row.live, row.last, row.undeletes = true, nil, append(row.undeletes, p)
}

func (l *ledger) beginWrite(s *system) {
	if l.calls == nil {
		l.calls = map[*system]*writeCall{}
	}
	l.calls[s] = &writeCall{}
}

func (l *ledger) loseReplies(s *system) {
	s.doubts = append(s.doubts, l.tick())
	if call := l.calls[s]; call != nil {
		call.lost = true
	}
}
