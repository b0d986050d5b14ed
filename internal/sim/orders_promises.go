package sim

import (
	"context"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/sim/fake"
)

func (g *orderRun) checkAll(ctx context.Context) {
	b := g.books(ctx)
	g.checkEdits(b.orders)
	g.checkRivals(b.orders)
	g.checkLineValues(b.orders)
	for _, a := range []audit{b.accounts, b.orders} {
		g.checkDeletes(a)
		g.checkEnds(a)
	}
	g.checkShops(b)
	if len(g.result.Violations) == 0 {
		g.checkSilence(ctx)
		g.checkLoneLines(ctx, b)
	}
}

// checkWrite is called for each of the hub's writes to an order.
func (g *orderRun) checkWrite(sh *shop, key connector.Key, before, after fake.Cells) {
	seen := map[string]bool{}
	for _, l := range linesIn(after.Get(lines)) {
		if seen[l.id()] {
			g.violate(CreatesOnce, "%s:%s is given the line %s twice", sh.orders.Name, key, l.id())
		}
		seen[l.id()] = true
	}
	if before == nil || after == nil {
		return
	}
	g.noteIf(slices.ContainsFunc(linesIn(before.Get(lines)), func(l line) bool { return !seen[l.id()] }), ItemDeleted)
	g.noteIf(sh.json && !before.Get(lines).Equal(after.Get(lines)), JSONWritten)
	was, is := before.Get(account).Text(), after.Get(account).Text()
	g.noteIf(was != "" && is != "" && was != is, ChildMoved)
}

// checkRivals wants an edit to have lost only to one of that very cell in another row, or to a delete.
// So edits to different lines, or to different fields of one, both survive.
func (g *orderRun) checkRivals(a audit) {
	for _, row := range g.ledger.rows {
		for _, column := range g.columns {
			c := a.cell(row, column)
			for i, ev := range c.events {
				if !c.isLastWord(i) || !c.isLogged(i, endOfLog) || slices.Contains(a.goldenSince(row.customer, column, ev.position), ev.after.Text()) {
					continue
				}
				rival := slices.ContainsFunc(g.ledger.rowsFor(row.customer), func(other *rowStory) bool {
					return slices.ContainsFunc(other.cells[column], func(theirs cellEvent) bool {
						return theirs.call == nil && (other != row || theirs.deleted || theirs.at > ev.at)
					})
				})
				switch {
				case rival || isRuledOut(a, row, column, ev) || isInRejectedLine(a, row, column, ev):
				case ev.after.Text() == "" && c.excuse(i) == UndoAfterLostReply:
					g.result.Excuses[UndoAfterLostReply]++
				default:
					g.violate(NoLostEdit, "%s=%v in %s:%s is overruled, though it had no rival", column, ev.after, row.system.Name, row.key)
				}
			}
		}
	}
}

// isInRejectedLine reports whether an edit is to a line that the record lacks because a steward has rejected it.
func isInRejectedLine(a audit, row *rowStory, column string, ev cellEvent) bool {
	id, _, inLine := strings.Cut(column, ".")
	key := lineCell(id, sku)
	if !inLine || column == key || slices.ContainsFunc(a.goldenSince(row.customer, key, ev.position), func(v string) bool { return v != "" }) {
		return false
	}
	earlier := where(row.cells[key], func(added cellEvent) bool { return added.at <= ev.at })
	return len(earlier) > 0 && isRuledOut(a, row, key, earlier[len(earlier)-1])
}

// isRuledOut reports whether a steward has rejected an edit, as they do all of a collection that the brake holds.
func isRuledOut(a audit, row *rowStory, column string, ev cellEvent) bool {
	return slices.ContainsFunc(a.log[row.customer], func(e golden.Entry) bool {
		return e.Position >= ev.position && a.from(e, row) && slices.ContainsFunc(e.Refusals, func(lost golden.Refusal) bool {
			return lost.Rule == golden.Steward && a.column(lost.Field) == column && lost.Value.Equal(ev.after)
		})
	})
}

// checkLineValues wants a user's edit in that very row behind each golden value, and lets none count twice.
// So nothing spreads that a shop has cut or folded, no order gets a wrong account, and no deleted line comes back.
func (g *orderRun) checkLineValues(a audit) {
	used := map[typedValue]int{}
	for _, c := range g.loggedChanges(a) {
		column, text := a.column(c.Field), c.New.Text()
		id, part, _ := strings.Cut(column, ".")
		comesOrGoes := slices.ContainsFunc(c.entry.Changes, func(other golden.Change) bool { return a.column(other.Field) == lineCell(id, sku) })
		if text == "" && part != sku && comesOrGoes {
			continue
		}
		if len(c.rows) == 0 {
			g.violate(NoInventedValue, "%s gets %s=%q from no row of its own", c.customer, column, text)
			continue
		}
		k := typedValue{c.entry.Record, c.rows[0], column, text}
		used[k]++
		switch {
		case used[k] <= timesTyped(k.row, column, text, c.entry.Position):
			g.noteIf(part != "" && isBehind(a, k.row, id, c.entry), ItemsMerged)
		case k.row.system.deaf() && comesOrGoes && text != "" && hasTyped(k.row, column, connector.Text(text)) && len(c.entry.Changes) > 1:
			// A deaf shop never hears of a delete, so to edit the line there is to state it anew.
		case a.cell(k.row, column).typedTwice(func(_, resent cellEvent) bool { return resent.after.Text() == text }):
			g.result.Excuses[TypedTwice]++
		default:
			g.violate(NoInventedValue, "%s gets %s=%q from %s:%s at entry %d, where no user typed that", c.customer, column, text, k.row.system.Name, k.row.key, c.entry.Position)
		}
	}
}

// isBehind reports whether, at an entry, a row had yet to be written the last change, which was to another line.
func isBehind(a audit, row *rowStory, id string, at golden.Entry) bool {
	for _, e := range slices.Backward(a.log[row.customer]) {
		if e.Position >= at.Position || len(e.Changes) == 0 {
			continue
		}
		column := a.column(e.Changes[0].Field)
		return e.Op == golden.Updated && !a.from(e, row) && column != account && !strings.HasPrefix(column, id) &&
			!slices.ContainsFunc(row.cells[column], func(ev cellEvent) bool {
				return ev.call != nil && e.Position < ev.position && ev.position <= at.Position
			})
	}
	return false
}

// checkShops wants each shop that is written to hold each account and order, and no reference to be
// pending whose account is there.
func (g *orderRun) checkShops(b books) {
	g.checkRecords(b.accounts, func(*rowStory, *golden.Record) {})
	g.checkRecords(b.orders, func(row *rowStory, rec *golden.Record) { g.checkOrder(b, row, rec) })
	for _, customer := range b.orders.customers {
		for _, rec := range b.orders.live[customer] {
			cells := g.goldenCells(b, rec)
			for _, column := range g.columns {
				if ref := cells[column].Ref(); ref.Record == 0 && ref.Key != "" && g.isThere(g.systemOf(ref.Mapping), ref.Key) {
					g.violate(Converges, "%s of %s is pending, though %s has the row %s", column, customer, g.systemOf(ref.Mapping).Name, ref.Key)
				}
			}
		}
	}
}

func (g *orderRun) isThere(s *system, key string) bool {
	return slices.ContainsFunc(g.ledger.rowsOf(s, true), func(row *rowStory) bool { return string(row.key) == key })
}

func (g *orderRun) checkOrder(b books, row *rowStory, rec *golden.Record) {
	s, sh := row.system, g.shopOf(row.system)
	wants, cells := g.goldenCells(b, rec), s.Row(row.key)
	flat, keys := s.apart(cells), fake.Cells{account: cells.Get(account)}
	for _, l := range linesIn(cells.Get(lines)) {
		keys[lineCell(l.id(), payer)] = l.cells.Get(payer)
	}
	for _, column := range g.columns {
		want, got := g.textOf(b, wants[column]), flat.Get(column)
		switch isRef := isReference(column) && want != ""; {
		case isRef && !g.hasKeyFor(b, sh, wants[column].Ref()):
			// The column is left alone until the shop has a key for that account.
		case got.Text() == s.form(column, want) && (!isRef || g.isThere(sh.accounts, keys.Get(column).Text())):
			g.noteIf(got.Text() != want, ItemAltered)
		case b.orders.cell(row, column).typedTwice(func(first, _ cellEvent) bool { return first.after.Equal(got) }),
			got.Text() == "" && b.orders.cell(row, column).deletedTwice():
			g.result.Excuses[TypedTwice]++
		default:
			g.violate(Converges, "%s:%s has %s=%v, and the golden value is %q", s.Name, row.key, column, got, want)
		}
	}
}

// hasKeyFor reports whether a reference is to a live record, of which a shop has a row.
func (g *orderRun) hasKeyFor(b books, sh *shop, ref model.Ref) bool {
	customer := b.owners[ref.Record.String()]
	return slices.ContainsFunc(b.accounts.live[customer], func(rec *golden.Record) bool { return rec.ID == ref.Record }) &&
		slices.ContainsFunc(g.ledger.rowsOf(sh.accounts, true), func(row *rowStory) bool { return row.customer == customer })
}
