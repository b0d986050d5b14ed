package sim

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/sim/fake"
)

const maxCustomers = 5

// populate gives the sources the rows that they have before the hub first starts. With a match rule,
// several may have one customer.
func (r *run) populate(ctx context.Context) {
	for range 1 + r.dice.IntN(3) {
		customer, home := r.newCustomer(), pick(r.dice, r.systems)
		for _, s := range r.systems {
			if s == home || len(r.spec.Domains[0].Match) > 0 && r.dice.percent(40) {
				r.insert(ctx, s, customer)
			}
		}
	}
}

// act is one thing that a user, a steward or time does.
func (r *run) act(ctx context.Context) {
	s := pick(r.dice, r.systems)
	rows, roll := r.ledger.rowsOf(s, true), r.dice.IntN(100)
	switch {
	case r.dice.percent(r.deskwork):
		r.decideCases(ctx)
	case r.corrects && r.dice.percent(8):
		r.correct(ctx)
	case roll < 6:
		r.now = r.now.Add(pick(r.dice, []time.Duration{time.Second, pollEvery, compareEvery, 96 * time.Hour}))
		r.tracef("time passes")
	case roll < 10:
		s.CommitLate()
	case roll < 11:
		s.ForgetChanges()
	case roll < 15:
		r.decideCases(ctx)
	case roll < 19:
		r.undelete(ctx, s)
	case roll < 27 && r.customers < maxCustomers:
		r.insert(ctx, s, r.newCustomer())
	case len(rows) == 0:
	case roll < 33:
		r.remove(ctx, pick(r.dice, rows))
	default:
		row := pick(r.dice, rows)
		column := pick(r.dice, r.columns)
		// People go for the cell that the hub has just written more often than chance would have it.
		if last := r.ledger.lastWritten; last.row != nil && last.row.live && r.dice.percent(40) {
			row, column = last.row, last.column
		}
		r.edit(ctx, row, column, r.drawValue(row, column))
		// A form with a bad value in it often has another change too.
		if other := pick(r.dice, r.columns); r.isBad(column, row.get(column).Text()) && other != column {
			r.edit(ctx, row, other, r.freshValue(row.system, other))
		}
	}
}

func (r *run) newCustomer() string {
	r.customers++
	return fmt.Sprintf("c%d@example.test", r.customers)
}

// freshValue differs from all others even when it is cut or folded, and is changed by both.
// A tier is just one of the system's codes.
func (r *run) freshValue(s *system, column string) connector.Value {
	if column == tier {
		return connector.Text(s.codes[pick(r.dice, s.tiers)])
	}
	r.values++
	return connector.Text(fmt.Sprintf("v%03d-long%d", r.values, r.values))
}

func (r *run) markedValue(mark string) connector.Value {
	r.values++
	return connector.Text(fmt.Sprintf("%s%03d-long%d", mark, r.values, r.values))
}

// drawValue is mostly a new value, and otherwise a bad one, a clear, an undo, or a copy from another system.
func (r *run) drawValue(row *rowStory, column string) connector.Value {
	switch roll := r.dice.IntN(100); {
	case roll < 10:
		return connector.Null()
	case roll < 28 && len(row.cells[column]) > 0:
		return row.cells[column][max(len(row.cells[column])-1-r.dice.IntN(2), 0)].before
	case roll < 35:
		other := pick(r.dice, r.ledger.rowsFor(row.customer))
		if v := other.get(column); column != tier || v.Text() == "" || r.isBad(column, v.Text()) {
			return v
		}
		return connector.Text(row.system.spell(column, other.system.meaning(column, other.get(column).Text())))
	case roll < 50 && slices.Contains(r.checked, column):
		return r.markedValue(badMark)
	case roll < 75 && r.filters && column == note:
		return r.markedValue(privateMark)
	default:
		return r.freshValue(row.system, column)
	}
}

func (r *run) insert(ctx context.Context, s *system, customer string) {
	cells := fake.Cells{email: connector.Text(customer)}
	for _, column := range r.columns {
		switch roll := r.dice.IntN(100); {
		case roll < 12 && slices.Contains(r.checked, column):
			cells[column] = r.markedValue(badMark)
		case roll < 70:
			cells[column] = r.freshValue(s, column)
		}
	}
	key := s.NextKey()
	s.Insert(key, s.together(key, cells))
	r.tracef("a user inserts %s:%s %v", s.Name, key, s.Row(key))
	row := r.ledger.addRow(s, key, customer)
	for _, column := range r.columns {
		r.ledger.noteEdit(row, column, connector.Null(), r.position(ctx))
	}
}

func (r *run) edit(ctx context.Context, row *rowStory, column string, v connector.Value) {
	s := row.system
	before := row.get(column)
	s.Put(row.key, s.together(row.key, fake.Cells{column: v}))
	r.tracef("a user edits %s:%s %s=%v", s.Name, row.key, column, row.get(column))
	r.ledger.noteEdit(row, column, before, r.position(ctx))
}

func (r *run) remove(ctx context.Context, row *rowStory) {
	s := row.system
	row.last, row.leftUnlinked = s.Row(row.key), !r.isLinked(ctx, s, row.key)
	if s.mapping.DeletedFlag != nil {
		s.Put(row.key, fake.Cells{gone: connector.Bool(true)})
	} else {
		s.Delete(row.key)
	}
	r.tracef("a user deletes %s:%s", s.Name, row.key)
	r.ledger.noteDelete(row, r.position(ctx))
}

// undelete brings back a row as it was, unless its system has the customer again.
func (r *run) undelete(ctx context.Context, s *system) {
	deleted := slices.DeleteFunc(r.ledger.rowsOf(s, false), func(row *rowStory) bool {
		return row.last == nil || slices.ContainsFunc(r.ledger.rowsOf(s, true), func(live *rowStory) bool { return live.customer == row.customer })
	})
	// Without a match rule, only likeness tells a row that is back from a key that is reused.
	if len(deleted) == 0 || len(r.spec.Domains[0].Match) == 0 && s.mapping.DeletedFlag == nil {
		return
	}
	row := pick(r.dice, deleted)
	if s.mapping.DeletedFlag != nil {
		s.Put(row.key, fake.Cells{gone: connector.Null()})
	} else {
		s.Insert(row.key, row.last)
	}
	r.tracef("a user brings back %s:%s", s.Name, row.key)
	r.ledger.noteUndelete(row, r.position(ctx))
}
