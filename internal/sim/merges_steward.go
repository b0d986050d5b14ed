package sim

import (
	"context"
	"errors"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A filing is which rows of contacts the hub shows under which record. Some may be gone without its knowing.
type filing struct {
	rows []*rowStory
	of   map[*rowStory]model.RecordID
	// records are those that have rows.
	records []model.RecordID
}

func (m *mergeRun) filing(ctx context.Context) filing {
	rows, f := m.contacts(), filing{of: map[*rowStory]model.RecordID{}}
	keys := m.keysOf(rows)
	states := must(m.auditor.KeyStates(ctx, keys))
	for i, row := range rows {
		if state := states[keys[i]]; state.Linked {
			f.of[row], f.records = state.Record, append(f.records, state.Record)
		}
	}
	f.rows = where(rows, func(row *rowStory) bool { return f.of[row] != 0 && row.customer != nobody })
	m.lookOver(&f, rows)
	slices.Sort(f.records)
	f.records = slices.Compact(f.records)
	return f
}

// lookOver notes who shares a record, and gives a row that is nobody's to the one customer of its record.
func (m *mergeRun) lookOver(f *filing, rows []*rowStory) {
	for _, row := range where(rows, func(row *rowStory) bool { return f.of[row] != 0 }) {
		customers := f.customersIn(f.of[row])
		switch {
		case row.customer != nobody:
		case len(customers) == 1:
			row.customer, f.rows = customers[0], append(f.rows, row)
		case len(customers) == 0 && m.hasDouble(*f, row):
			m.result.Excuses[TakenForCreated]++
			row.customer, f.rows = ownerOf(row.first.Get(email).Text()), append(f.rows, row)
		}
		if len(customers) > 1 {
			m.orphans[row] = len(row.deletes) > 0
			for _, customer := range customers {
				m.tangled[customer] = true
				m.blurred[customer] = m.blurred[customer] || !m.filed[row] && row.creation == nil
			}
		}
		m.filed[row] = true
	}
}

// hasDouble reports whether a user's equal row may have passed for one that the hub has made, which then begins a record in its stead.
func (m *mergeRun) hasDouble(f filing, made *rowStory) bool {
	return made.creation.lost && slices.ContainsFunc(f.rows, func(row *rowStory) bool {
		return row.system == made.system && row.creation == nil && row.first.Get(email).Equal(made.first.Get(email))
	})
}

func (m *mergeRun) keysOf(rows []*rowStory) []golden.RowKey {
	keys := make([]golden.RowKey, len(rows))
	for i, row := range rows {
		keys[i] = golden.RowKey{Mapping: m.idOf(row.system), Key: row.key}
	}
	return keys
}

func (f filing) rowsIn(id model.RecordID) []*rowStory {
	return where(f.rows, func(row *rowStory) bool { return f.of[row] == id })
}

func (f filing) together(a, b *rowStory) bool { return f.of[a] != 0 && f.of[a] == f.of[b] }

// twinsOf lists the other live rows that a row's record has in its system.
func (f filing) twinsOf(row *rowStory) []*rowStory {
	return where(f.rows, func(other *rowStory) bool {
		return other != row && other.live && other.system == row.system && f.together(row, other)
	})
}

func (f filing) customersIn(id model.RecordID) []string {
	var customers []string
	for _, row := range f.rowsIn(id) {
		customers = append(customers, row.customer)
	}
	slices.Sort(customers)
	return slices.Compact(customers)
}

// mixed lists the records that have rows of several customers.
func (f filing) mixed() []model.RecordID {
	return where(f.records, func(id model.RecordID) bool { return len(f.customersIn(id)) > 1 })
}

// mergeSome merges two records, whether or not they are one customer's.
func (m *mergeRun) mergeSome(ctx context.Context) {
	if f := m.filing(ctx); len(f.records) > 1 {
		two := m.dice.Perm(len(f.records))
		m.merge(ctx, f, f.records[two[0]], f.records[two[1]])
	}
}

func (m *mergeRun) merge(ctx context.Context, before filing, keep, other model.RecordID) {
	m.checkPartings(before)
	kept, moved := before.rowsIn(keep), before.rowsIn(other)
	m.tracef("a steward merges %s %v into %s %v", other, moved, keep, kept)
	if err := m.engine.Merge(ctx, keep, other, nil, stewardName); errors.Is(err, golden.ErrEnded) {
		m.violate(MergeKeepsRows, "%s or %s has ended", keep, other)
	} else if err != nil {
		m.expect(err)
	}
	// A merge whose reply was lost counts too.
	after := m.filing(ctx)
	if len(kept) == 0 || len(moved) == 0 || !after.together(kept[0], moved[0]) {
		return
	}
	m.partings = where(m.partings, func(pair [2]*rowStory) bool { return !after.together(pair[0], pair[1]) })
	m.noteIf(len(after.customersIn(keep)) == 1, RightMerge)
	m.noteIf(len(after.customersIn(keep)) > 1, WrongMerge)
	m.noteIf(len(after.customersIn(keep)) > 2, MergeChained)
	m.noteIf(slices.ContainsFunc(m.tasks, func(t *task) bool { return t.awaitsReply }), MergedMidWrite)
}

// splitSome takes one customer out of a record that has several, and reports whether there was such a record.
// If the hub is busy with those rows, the steward comes back to it some other time.
func (m *mergeRun) splitSome(ctx context.Context) bool {
	before := m.filing(ctx)
	m.checkPartings(before)
	mixed := before.mixed()
	if len(mixed) == 0 {
		return false
	}
	id := pick(m.dice, mixed)
	customer := pick(m.dice, before.customersIn(id))
	theirs := where(before.rowsIn(id), func(row *rowStory) bool { return row.customer == customer })
	named, unasked := theirs, m.isClearCut(customer)
	if unasked {
		named = where(theirs, func(row *rowStory) bool { return row.creation == nil })
	}
	// A row that is nobody's yet is taken for whom it was made to look like.
	named = append(named, where(m.contacts(), func(row *rowStory) bool {
		return row.customer == nobody && before.of[row] == id && ownerOf(row.first.Get(email).Text()) == customer
	})...)
	m.tracef("a steward splits %v off %s %v", named, id, before.rowsIn(id))
	if _, err := m.engine.Split(ctx, m.keysOf(named), stewardName); errors.Is(err, golden.ErrBusy) {
		m.tracef("the hub is busy with them")
		m.note(SplitPutOff)
	} else if err != nil {
		m.expect(err)
	}
	if after := m.filing(ctx); slices.ContainsFunc(before.rowsIn(id), func(row *rowStory) bool { return !after.together(row, named[0]) }) {
		m.noteSplit(before.rowsIn(id), named[0], after)
		m.noteIf(unasked && len(theirs) > 1, MadeRowsFollowed)
	}
	return true
}

// isClearCut reports whether a customer has come as one row and has it still, and has only ever been merged.
// The hub can then tell which rows it has made for them.
func (m *mergeRun) isClearCut(customer string) bool {
	typed := where(m.ledger.rowsFor(customer), func(row *rowStory) bool { return row.creation == nil })
	return len(typed) == 1 && typed[0].live && !m.parted[customer] && !m.blurred[customer]
}

// noteSplit wants a record's rows to have been parted by customer, and remembers that they were.
func (m *mergeRun) noteSplit(rows []*rowStory, left *rowStory, after filing) {
	for _, row := range rows {
		m.parted[row.customer] = true
		switch own := row.customer == left.customer; {
		case !own && after.together(row, left) && row.creation == nil && m.blurred[row.customer] && row.system.hasHadDoubts():
			m.result.Excuses[TakenForCreated]++
		case !own && after.together(row, left) && m.hasLostItsOriginal(row):
			m.result.Excuses[GoneWhileMixed]++
			row.customer = left.customer
			m.unions = where(m.unions, func(pair [2]*rowStory) bool { return !slices.Contains(pair[:], row) })
		case own != after.together(row, left):
			m.violate(SplitGivesBack, "the split of %s leaves %s of %s on the wrong side", left, row, row.customer)
		case !own:
			m.partings = append(m.partings, [2]*rowStory{left, row})
		}
	}
}

// hasLostItsOriginal reports whether the hub has made a row for one that is gone, in a record to which a match has
// brought another customer. It then follows the rows that are left there, whoever's they are.
func (m *mergeRun) hasLostItsOriginal(made *rowStory) bool {
	originals := where(m.contacts(), func(row *rowStory) bool {
		return row.creation == nil && row.first.Get(email).Equal(made.first.Get(email)) && m.filed[row]
	})
	return made.creation != nil && m.blurred[made.customer] && len(originals) > 0 && !slices.ContainsFunc(originals, func(row *rowStory) bool { return row.live })
}

// decideCases also splits what is mixed, once the storm is over and no case is open.
func (m *mergeRun) decideCases(ctx context.Context) int {
	cases, err := m.openCases(ctx)
	if err != nil {
		m.expect(err)
		return 0
	}
	for _, c := range cases {
		switch s := m.systemOf(c.Mapping); {
		case c.Cause == golden.Brake:
			m.resolve(ctx, c, golden.Verdict{Action: golden.Approve})
		case len(c.Candidates) > 0 && s.mapping.Domain == m.domain():
			m.resolve(ctx, c, m.recognise(ctx, c, m.rowAt(s, c.Key)))
		default:
			m.decide(ctx, c)
		}
	}
	if len(cases) == 0 && !m.stormy && m.splitSome(ctx) {
		return 1
	}
	return len(cases)
}

// recognise links a row to a candidate that has its customer, or else makes it a record of its own.
func (m *mergeRun) recognise(ctx context.Context, c *golden.Case, row *rowStory) golden.Verdict {
	f := m.filing(ctx)
	// Of a user's row and the hub's own, the hub's is decided first.
	if c.Cause == golden.UncertainCreate && row.creation == nil && slices.ContainsFunc(m.ledger.rowsOf(row.system, true), func(made *rowStory) bool {
		return made.creation != nil && f.of[made] == 0
	}) {
		return golden.Verdict{Action: golden.Retry}
	}
	for _, id := range c.Candidates {
		if row.customer == nobody || slices.Contains(f.customersIn(m.survivor(ctx, id)), row.customer) {
			return golden.Verdict{Action: golden.LinkTo, Record: id}
		}
	}
	m.parted[row.customer] = true
	return golden.Verdict{Action: golden.Reject}
}

// survivor follows an id as `get` does, since a case may name a record that has been absorbed meanwhile.
func (m *mergeRun) survivor(ctx context.Context, id model.RecordID) model.RecordID {
	for {
		records := must(m.auditor.Records(ctx, []model.RecordID{id}))
		if records[id].MergedInto == 0 {
			return id
		}
		id = records[id].MergedInto
	}
}
