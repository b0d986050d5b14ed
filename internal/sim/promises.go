package sim

import (
	"context"
	"slices"
	"strings"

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
	NoLostEdit        Promise = "no lost edit"
	Converges         Promise = "convergence"
	FallsSilent       Promise = "silence"
	NoInventedValue   Promise = "no invented value"
	CreatesOnce       Promise = "one create"
	NoInventedDelete  Promise = "no invented delete"
	NoBadValue        Promise = "no bad value"
	RankDecides       Promise = "rank"
	NothingUnapproved Promise = "nothing unapproved"
	FiltersHold       Promise = "filters"
	PinsHold          Promise = "pins"
	DuplicatesInStep  Promise = "duplicates in step"
	MergeKeepsRows    Promise = "a merge keeps every row"
	IDsLeadOn         Promise = "ids lead on"
	SplitGivesBack    Promise = "a split gives back"
	SplitLasts        Promise = "a split lasts"
	ReferencesFollow  Promise = "references follow"
	UndoGivesBack     Promise = "an undo gives back"
	StreamIsWhole     Promise = "the stream is whole"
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
	r.checkPolicies(audit)
	r.noteLogged(audit)
	if len(r.result.Violations) == 0 {
		r.checkSilence(ctx)
		r.checkLoneEdits(ctx, audit)
	}
}

func (r *run) checkPolicies(a audit) {
	r.checkRanks(a)
	r.checkApprovals(a)
	r.checkPins(a)
	r.checkZones(a)
	r.checkNotices(a)
}

// checkCreate is called before a row that the hub has created enters the ledger.
func (r *run) checkCreate(ctx context.Context, s *system, customer, token string) {
	for _, row := range r.ledger.rowsOf(s, true) {
		if row.customer == customer && row.creation != nil && len(row.undeletes) == 0 && !r.isOfEndedHeir(ctx, row, token) {
			r.violate(CreatesOnce, "%s is created in %s, where the hub has made row %s for it", customer, s.Name, row.key)
		}
	}
}

// isOfEndedHeir reports whether a row is of a record that has ended, and is newer than the one of a create's token.
// When that older one is restored, its create may come before this row's delete.
func (r *run) isOfEndedHeir(ctx context.Context, row *rowStory, token string) bool {
	k := golden.RowKey{Mapping: r.idOf(row.system), Key: row.key}
	heir := must(r.auditor.KeyStates(ctx, []golden.RowKey{k}))[k].Record
	id, _, _ := strings.Cut(token, "-")
	restored, ok := model.ParseRecordID(id)
	return ok && heir > restored && must(r.auditor.Records(ctx, []model.RecordID{heir}))[heir].Ended
}

// checkConfirm is called when a source is told that it may forget its changes up to a cursor.
func (r *run) checkConfirm(ctx context.Context, s *system, upTo connector.Cursor) {
	o := must(r.auditor.Overview(ctx))
	if stored := o.Mappings[r.idOf(s)].Cursor; connector.Cursor(stored) != upTo {
		r.violate(NoLostEdit, "%s is confirmed up to %q, while the store has %q", s.Name, upTo, stored)
	}
}

// checkDelete is called for each row that the hub deletes.
func (r *run) checkDelete(row *rowStory) {
	if row.system.mapping.DeletesLeavers && r.hasBeenPrivate(row.customer) {
		r.noteIf(!r.hasBeenDeleted(row.customer), LeaverDeleted)
		return
	}
	if !r.hasBeenDeleted(row.customer) && !slices.Contains(r.ledger.unmade, row.customer) {
		r.violate(NoInventedDelete, "%s:%s is deleted, though no user has deleted %s", row.system.Name, row.key, row.customer)
	}
}

func (r *run) hasBeenDeleted(customer string) bool {
	return slices.ContainsFunc(r.ledger.rowsFor(customer), func(row *rowStory) bool { return len(row.deletes) > 0 })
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
			ends++
			if ends > deletes {
				r.violate(NoInventedDelete, "%s ends at entry %d, more often than users have deleted it", customer, e.Position)
			}
		}
	}
}

// checkConvergence wants each customer to have one record, and each source that is written to hold
// it as that source stores it, or not at all if it has ended.
func (r *run) checkConvergence(a audit) {
	r.checkRecords(a, func(row *rowStory, rec *golden.Record) { r.checkRow(a, row, rec) })
}

// checkRecords wants the rows of a domain to be there that should, and has each checked against its record.
func (r *run) checkRecords(a audit, check func(*rowStory, *golden.Record)) {
	for _, row := range r.ledger.rows {
		if row.live && a.covers(row.system) && !row.system.deaf() && len(a.live[row.customer]) == 0 && !r.isLeftAlone(a, row) && !a.filtersOut(row.system, row.customer) {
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
			rows := r.ledger.rowsWhere(func(row *rowStory) bool {
				return row.system == s && row.live && row.customer == customer && !r.isLeftAlone(a, row)
			})
			if s.deaf() || !a.covers(s) {
				continue
			}
			if len(rows) == 0 && !r.hasRowUnlinkedByUndo(a, s, customer) && !a.filtersOut(s, customer) && !r.mayBeUnlinked(s, customer) && !r.isKeptFrom(a, s, customer, model.Creates, "") {
				r.violate(Converges, "%s lacks %s", s.Name, customer)
			}
			for _, row := range rows {
				check(row, live[0])
			}
		}
	}
}

// isLeftAlone reports whether a steward has unlinked a row, or has kept it from making a record or from following its record's end.
func (r *run) isLeftAlone(a audit, row *rowStory) bool {
	return r.isTurnedAway(a, row) || a.isUnlinkedByUndo(row) || r.isKeptFrom(a, row.system, row.customer, model.Deletes, "")
}

func (r *run) checkRow(a audit, row *rowStory, rec *golden.Record) {
	s := row.system
	if a.filtersOut(s, row.customer) {
		r.checkLeaver(row)
		return
	}
	if r.service != nil && row.get(zone).Text() != a.value(rec, zone) {
		r.violate(Converges, "%s:%s has the zone %v, and the golden one is %q", s.Name, row.key, row.get(zone), a.value(rec, zone))
	}
	for _, column := range r.columns {
		want, got := a.value(rec, column), row.get(column)
		switch {
		case got.Text() == s.form(column, want):
			r.noteIf(column == tier && s.meaning(column, got.Text()) != want, CoarseHeld)
			r.noteIf(column == city && s == r.loose && len(a.goldenSince(row.customer, city, 0)) > 2, LooseFollowed)
		case r.isKeptFrom(a, s, row.customer, model.Updates, column):
		case r.staysLocal(a, row, column, len(row.cells[column])-1):
			r.note(LooseApart)
		case want == "" && got.Equal(s.Defaults[column]):
		case want == "" && a.takenForDefault(row, column, got):
			r.result.Excuses[TypedOverDefault]++
		case a.cell(row, column).typedTwice(func(first, _ cellEvent) bool { return first.after.Equal(got) }):
			r.result.Excuses[TypedTwice]++
		case r.isBad(column, got.Text()):
			r.violate(NoBadValue, "%s:%s is left with %s=%v", s.Name, row.key, column, got)
		default:
			r.violate(Converges, "%s:%s has %s=%v, and the golden value is %q", s.Name, row.key, column, got, want)
		}
	}
}
