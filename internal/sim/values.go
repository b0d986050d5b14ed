package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// checkValues wants each golden value to be a good one, with a user's edit behind it in the very row
// that it came from. It lets no edit count twice: an old value that comes round again is invented too.
func (r *run) checkValues(a audit) {
	used := map[typedValue]int{}
	for _, c := range r.loggedChanges(a) {
		column, text := a.column(c.Field), c.New.Text()
		if r.isBad(column, text) {
			r.violate(NoBadValue, "%s gets %s=%q at entry %d", c.customer, column, text, c.entry.Position)
		}
		if c.Rule == golden.Undone {
			if text != "" && !r.isRanked(column) && !a.hasHad(c.customer, column, text, c.entry.Position) {
				r.violate(NoInventedValue, "an undo gives %s %s=%q, which it has never had", c.customer, column, text)
			}
			continue
		}
		if fix := r.ledger.correctionAt(c.entry.Position); column == email || column == zone || fix.sets(column) && fix.text == text {
			continue
		}
		if len(c.rows) == 0 {
			r.violate(NoInventedValue, "%s gets %s=%q from no row of its own", c.customer, column, text)
			continue
		}
		t := typedValue{c.entry.Record, c.rows[0], column, text}
		used[t]++
		switch {
		case used[t] <= timesTyped(t.row, column, text, c.entry.Position):
		case c.From != 0 && r.isRanked(column) && slices.ContainsFunc(r.ledger.rowsFor(c.customer), func(row *rowStory) bool {
			return timesTyped(row, column, text, c.entry.Position) > 0
		}):
			// A rank has gone back to what another source said before.
		case a.cell(t.row, column).typedTwice(func(_, resent cellEvent) bool { return resent.after.Text() == t.row.system.spell(column, text) }):
			r.result.Excuses[TypedTwice]++
		case r.isLateDuplicate(a, t.row, c.entry), r.replacesItsDouble(a, t.row, c.entry):
			r.result.Excuses[TakenForCreated]++
		default:
			r.violate(NoInventedValue, "%s gets %s=%q from %s:%s at entry %d, where no user typed that",
				c.customer, column, text, t.row.system.Name, t.row.key, c.entry.Position)
		}
	}
}

// A typedValue is what a record has taken from a cell of some row.
type typedValue struct {
	record       model.RecordID
	row          *rowStory
	column, text string
}

// A loggedChange is one change of a golden value, with the rows that its entry came from.
type loggedChange struct {
	golden.Change
	customer string
	entry    golden.Entry
	rows     []*rowStory
}

// loggedChanges has those of each customer in the order of the log.
func (r *run) loggedChanges(a audit) (all []loggedChange) {
	for _, customer := range a.customers {
		for _, e := range a.log[customer] {
			rows := r.ledger.rowsWhere(func(row *rowStory) bool { return row.customer == customer && a.from(e, row) })
			for _, c := range e.Changes {
				all = append(all, loggedChange{c, customer, e, rows})
			}
		}
	}
	return all
}

// timesTyped counts how often users put a golden value in a cell before a log position.
// To bring back a deleted row is to put all its values there again.
func timesTyped(row *rowStory, column, text string, before golden.Position) (n int) {
	undeletes := 0
	for _, ev := range row.cells[column] {
		back := ev.deleted && ev.call == nil && undeletes < len(row.undeletes)
		if back {
			undeletes++
		}
		if row.system.meaning(column, ev.after.Text()) == text && (back || ev.call == nil && !ev.deleted && ev.position <= before) {
			n++
		}
	}
	return n
}

// checkPins wants a steward's edit to take effect, and no source to change a field while it is pinned.
func (r *run) checkPins(a audit) {
	type field struct {
		record model.RecordID
		column string
	}
	pinned := map[field]bool{}
	for _, customer := range a.customers {
		for _, e := range a.log[customer] {
			if fix := r.ledger.correctionAt(e.Position); fix != nil {
				pinned[field{e.Record, fix.column}] = fix.pins
				if got := a.goldenSince(customer, fix.column, e.Position+1)[0]; fix.sets(fix.column) && got != fix.text {
					r.violate(NoLostEdit, "a steward gave %s %s=%q at entry %d, and it has %q", customer, fix.column, fix.text, e.Position, got)
				}
				continue
			}
			for _, c := range e.Changes {
				if pinned[field{e.Record, a.column(c.Field)}] {
					r.violate(PinsHold, "%s of %s changes at entry %d", a.column(c.Field), customer, e.Position)
				}
			}
			for _, lost := range e.Refusals {
				if lost.Rule == golden.Pinned && !pinned[field{e.Record, a.column(lost.Field)}] {
					r.violate(NoLostEdit, "%s of %s is not pinned at entry %d", a.column(lost.Field), customer, e.Position)
				}
			}
		}
	}
}

// checkZones wants a record's zone to be that of its city, wherever the city has come through the step.
func (r *run) checkZones(a audit) {
	for _, customer := range a.customers {
		for _, rec := range a.live[customer] {
			stepped := r.service != nil
			for _, e := range a.log[customer] {
				for _, c := range e.Changes {
					if e.Record == rec.ID && a.column(c.Field) == city {
						stepped = r.service != nil && e.Mapping != 0 && c.From == 0
					}
				}
			}
			if stepped && a.value(rec, zone) != zoneOf(a.value(rec, city)) {
				r.violate(NoInventedValue, "%s has the city %q and the zone %q", customer, a.value(rec, city), a.value(rec, zone))
			}
		}
	}
}

// checkNotices wants a row's notice column to end up naming one of its edits that lost, if any did.
func (r *run) checkNotices(a audit) {
	for _, row := range r.ledger.rows {
		// A notice goes with its row.
		if row.system.mapping.NoticeColumn == "" || slices.ContainsFunc(row.cells[name], func(ev cellEvent) bool { return ev.deleted }) || a.hasEnded(row.customer) {
			continue
		}
		var wants []string
		for _, e := range a.log[row.customer] {
			for _, lost := range e.Refusals {
				if a.from(e, row) && lost.Notice && lost.Field != 0 {
					wants = append(wants, fmt.Sprintf("%s: %q", a.column(lost.Field), lost.Value.Text()))
				}
			}
		}
		// It need not be the last: an edit that is first seen when a notice is written may be a trigger's, and gets none.
		got := row.get(notice).Text()
		if (got != "" || wants != nil) && !slices.ContainsFunc(wants, func(want string) bool { return strings.HasPrefix(got, want) }) {
			r.violate(Converges, "%s:%s has the notice %q, and its edits that lost are %v", row.system.Name, row.key, got, wants)
		}
	}
}
