package sim

import (
	"context"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A Promise is one of the hub's guarantees, by its name in the docs.
//
// The checkers hold the ledger against the sources, the golden values and the log. They use nothing
// that a link remembers, and none of the core's logic.
type Promise string

// The promises.
const (
	NoLostEdit       Promise = "no lost edit"
	Converges        Promise = "convergence"
	FallsSilent      Promise = "silence"
	NoInventedValue  Promise = "no invented value"
	CreatesOnce      Promise = "one create"
	NoInventedDelete Promise = "no invented delete"
	// Sound is no promise to users: it is broken by a panic, or an error that no fault explains.
	Sound Promise = "soundness"
)

func (r *run) checkAll(ctx context.Context) {
	audit := r.audit(ctx)
	r.checkEdits(audit)
	r.checkDeletes(audit)
	r.checkValues(audit)
	r.checkEnds(audit)
	r.checkConvergence(audit)
	if len(r.result.Violations) == 0 {
		r.checkSilence(ctx)
		r.checkLoneEdits(ctx)
	}
}

// checkCreate is called before a row that the hub has created enters the ledger.
func (r *run) checkCreate(s *system, customer string) {
	for _, row := range r.ledger.rowsOf(s, true) {
		if row.customer == customer && row.creation != nil && len(row.undeletes) == 0 {
			r.violate(CreatesOnce, "%s is created in %s, where the hub has made row %s for it", customer, s.Name, row.key)
		}
	}
}

// checkConfirm is called when a source is told that it may forget its changes up to a cursor.
func (r *run) checkConfirm(ctx context.Context, s *system, upTo connector.Cursor) {
	o, err := r.auditor.Overview(ctx)
	if err != nil {
		panic(err)
	}
	if stored := o.Mappings[r.idOf(s)].Cursor; connector.Cursor(stored) != upTo {
		r.violate(NoLostEdit, "%s is confirmed up to %q, while the store has %q", s.Name, upTo, stored)
	}
}

// checkDelete is called for each row that the hub deletes.
func (r *run) checkDelete(row *rowStory) {
	if !slices.ContainsFunc(r.ledger.rowsFor(row.customer), func(other *rowStory) bool { return len(other.deletes) > 0 }) {
		r.violate(NoInventedDelete, "%s:%s is deleted, though no user has deleted %s", row.system.Name, row.key, row.customer)
	}
}

// checkEnds wants a user's delete behind each time that a record ended.
func (r *run) checkEnds(a audit) {
	for _, customer := range a.customers {
		ends := 0
		for _, e := range a.log[customer] {
			if e.Op != golden.Ended {
				continue
			}
			deletes := 0
			for _, row := range r.ledger.rowsFor(customer) {
				deletes += len(slices.DeleteFunc(slices.Clone(row.deletes), func(p golden.Position) bool { return p > e.Position }))
			}
			if ends++; ends > deletes {
				r.violate(NoInventedDelete, "%s ends at entry %d, more often than users have deleted it", customer, e.Position)
			}
		}
	}
}

// checkValues wants a user's edit behind each golden value, in the very row that it came from, and
// lets no edit count twice: an old value that comes round again is invented too.
func (r *run) checkValues(a audit) {
	type typed struct {
		record model.RecordID
		row    *rowStory
		column string
		text   string
	}
	used := map[typed]int{}
	for _, customer := range a.customers {
		for _, e := range a.log[customer] {
			rows := r.ledger.rowsWhere(func(row *rowStory) bool { return row.customer == customer && a.from(e, row) })
			for _, c := range e.Changes {
				column := a.column(c.Field)
				if column == email {
					continue
				}
				if len(rows) == 0 {
					r.violate(NoInventedValue, "%s gets %s=%q from no row of its own", customer, column, c.New.Text())
					continue
				}
				t := typed{e.Record, rows[0], column, c.New.Text()}
				switch used[t]++; {
				case used[t] <= timesTyped(t.row, column, t.text, e.Position):
				case a.cell(t.row, column).typedTwice(func(_, resent cellEvent) bool { return resent.after.Text() == t.text }):
					r.result.Excuses[TypedTwice]++
				default:
					r.violate(NoInventedValue, "%s gets %s=%q from %s:%s at entry %d, where no user typed that",
						customer, column, t.text, t.row.system.Name, t.row.key, e.Position)
				}
			}
		}
	}
}

// timesTyped counts how often users put a value in a cell before a log position.
// To bring back a deleted row is to put all its values there again.
func timesTyped(row *rowStory, column, text string, before golden.Position) (n int) {
	undeletes := 0
	for _, ev := range row.cells[column] {
		back := ev.deleted && ev.call == nil && undeletes < len(row.undeletes)
		if back {
			undeletes++
		}
		if ev.after.Text() == text && (back || ev.call == nil && !ev.deleted && ev.position <= before) {
			n++
		}
	}
	return n
}

// checkConvergence wants each customer to have one record, and each source that is written to hold
// it as that source stores it, or not at all if it has ended.
func (r *run) checkConvergence(a audit) {
	for _, row := range r.ledger.rows {
		if row.live && !row.system.deaf() && len(a.live[row.customer]) == 0 {
			r.violate(Converges, "%s:%s is there, but %s has no live record", row.system.Name, row.key, row.customer)
		}
	}
	for _, customer := range a.customers {
		live := a.live[customer]
		if len(live) > 1 {
			r.violate(CreatesOnce, "%s has %d records", customer, len(live))
		}
		if len(live) != 1 {
			continue
		}
		for _, s := range r.systems {
			rows := r.ledger.rowsWhere(func(row *rowStory) bool { return row.system == s && row.live && row.customer == customer })
			if s.deaf() {
				continue
			}
			if len(rows) == 0 && !r.mayBeUnlinked(s, customer) {
				r.violate(Converges, "%s lacks %s", s.Name, customer)
			}
			for _, row := range rows {
				r.checkRow(a, row, live[0])
			}
		}
	}
}

func (r *run) checkRow(a audit, row *rowStory, rec *golden.Record) {
	s := row.system
	for _, column := range editable() {
		want, got := a.value(rec, column), s.Row(row.key).Get(column)
		switch {
		case got.Text() == s.Stored(column, connector.Text(want)).Text():
		case want == "" && got.Equal(s.Defaults[column]):
		case want == "" && a.takenForDefault(row, column, got):
			r.result.Excuses[TypedOverDefault]++
		case a.cell(row, column).typedTwice(func(first, _ cellEvent) bool { return first.after.Equal(got) }):
			r.result.Excuses[TypedTwice]++
		default:
			r.violate(Converges, "%s:%s has %s=%v, and the golden value is %q", s.Name, row.key, column, got, want)
		}
	}
}

// checkSilence restarts the hub, which has all read again. It must find nothing to do.
func (r *run) checkSilence(ctx context.Context) {
	writes, stored := r.ledger.writes, r.backend.dataWrites
	r.boot(ctx)
	if r.rest(ctx) && (r.ledger.writes > writes || r.backend.dataWrites > stored) {
		r.violate(FallsSilent, "a hub at rest made %d writes to sources and %d to its store", r.ledger.writes-writes, r.backend.dataWrites-stored)
	}
}

// checkLoneEdits makes one edit to each field of each customer. Having no rival, each must win.
// That finds what the storm has left in the links' memory that would only do harm later.
func (r *run) checkLoneEdits(ctx context.Context) {
	before := r.audit(ctx)
	want := map[[2]string]string{}
	for _, customer := range before.customers {
		// A deaf row may still belong to an ended record, and would meet the live one in a first link.
		ended := slices.ContainsFunc(before.log[customer], func(e golden.Entry) bool { return e.Op == golden.Ended })
		rows := r.ledger.rowsWhere(func(row *rowStory) bool {
			return row.live && row.customer == customer && (!ended || !row.system.deaf())
		})
		if len(before.live[customer]) != 1 || len(rows) == 0 {
			continue
		}
		for _, column := range editable() {
			row := pick(r.dice, rows)
			r.edit(ctx, row, column, r.freshValue())
			want[[2]string{customer, column}] = row.system.Row(row.key).Get(column).Text()
		}
	}
	if !r.rest(ctx) {
		return
	}
	after := r.audit(ctx)
	r.checkConvergence(after)
	for _, customer := range before.customers {
		for _, column := range editable() {
			text, edited := want[[2]string{customer, column}]
			if live := after.live[customer]; edited && (len(live) != 1 || after.value(live[0], column) != text) {
				r.violate(NoLostEdit, "the edit of %s to %s=%q had no rival, and did not win", customer, column, text)
			}
		}
	}
}
