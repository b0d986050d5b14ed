package sim

import (
	"context"
	"slices"
	"strconv"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/sim/fake"
	"github.com/syncline/syncline/internal/store"
)

// A hubLease is the lease of the one hub that runs. Those before it can commit nothing, but may have only frozen.
type hubLease struct {
	hub         int
	afterFreeze bool
}

func (hubLease) Check(context.Context, store.Runner, store.Fence) error { return nil }
func (hubLease) Err() error                                             { return nil }
func (l hubLease) Holder() store.Holder                                 { return store.Holder(strconv.Itoa(l.hub)) }
func (l hubLease) MayLive(earlier store.Holder) bool                    { return l.afterFreeze && earlier != "" }

// A lateCreate is one that a frozen hub makes when it is thawed.
type lateCreate struct {
	table *fake.Table
	land  func()
}

// A takeoverRun is a run about customers in which hubs freeze where they would crash, most often just before a write.
// Another takes over, and their creates land at any later time.
type takeoverRun struct{ *run }

func (t takeoverRun) plot(ctx context.Context) {
	t.run.plot(ctx)
	t.freezes = true
	for _, s := range t.written() {
		if c := &s.mapping.Correlate; t.dice.percent(50) {
			*c = model.Correlate{By: model.BySyncKey, Column: token, Blank: c.Blank && t.dice.percent(30)}
			s.Columns = map[string]connector.Column{name: s.Columns[name], token: {Unique: true}}
			t.tracef("%s has a unique token", s.Name)
		}
	}
}

func (t takeoverRun) act(ctx context.Context) {
	if len(t.late) > 0 && t.dice.percent(10) {
		t.thaw()
	}
	t.run.act(ctx)
}

// decideCases ends or thaws the frozen hubs first, once the storm is over.
func (t takeoverRun) decideCases(ctx context.Context) int {
	if t.stormy || len(t.late) == 0 {
		return t.run.decideCases(ctx)
	}
	for len(t.late) > 0 {
		t.thaw()
	}
	for _, s := range t.systems {
		s.CommitLate()
	}
	return 1
}

// thaw lets the oldest late create land, or ends its hub.
func (t takeoverRun) thaw() {
	late := t.late[0]
	t.late = t.late[1:]
	s := t.systems[slices.IndexFunc(t.systems, func(s *system) bool { return s.Table == late.table })]
	// A token defends only a row that is there, and nothing is promised once a row of the hub's has gone.
	if t.dice.percent(25) || slices.ContainsFunc(t.ledger.rowsOf(s, false), func(row *rowStory) bool { return row.creation != nil }) {
		t.tracef("a frozen hub ends")
		return
	}
	t.tracef("a frozen hub is thawed, and makes its create in %s", s.Name)
	call, writes := t.ledger.calls[s], t.ledger.writes
	t.ledger.beginWrite(s)
	t.ledger.loseReplies(s)
	t.running, t.ledger.calls[s].thawed = &task{}, true
	late.land()
	t.running, t.ledger.calls[s] = nil, call
	t.noteIf(t.ledger.writes > writes, LateCreateLanded)
	t.noteIf(t.ledger.writes == writes, LateCreateRefused)
}

// decideAdrift is a steward who has a row created only when no frozen hub is left that might make it.
func (r *run) decideAdrift(ctx context.Context, c *golden.Case) {
	r.note(CreateStranded)
	if len(r.late) == 0 && !r.stormy {
		r.resolve(ctx, c, golden.Verdict{Action: golden.Approve})
	}
}

// isLateDuplicate reports whether an entry first links the row of a frozen hub, after a user's has passed for it.
// A row that is taken for the hub's own has no entry of a first link.
func (r *run) isLateDuplicate(a audit, row *rowStory, e golden.Entry) bool {
	return row.creation != nil && row.creation.thawed && e.LinkWas == 0 && slices.ContainsFunc(r.ledger.rowsFor(row.customer), func(other *rowStory) bool {
		first := slices.IndexFunc(a.log[row.customer], func(e golden.Entry) bool { return a.from(e, other) })
		return other.system == row.system && other.creation == nil && first >= 0 && a.log[row.customer][first].LinkWas != 0
	})
}

// replacesItsDouble reports whether an entry gives the row of a lost create the link of a user's that has come back
// with the same values, and has passed for it. Its return then has no entry of its own.
func (r *run) replacesItsDouble(a audit, row *rowStory, e golden.Entry) bool {
	return row.creation != nil && row.creation.lost && slices.ContainsFunc(r.ledger.rowsFor(row.customer), func(other *rowStory) bool {
		isReturn := func(e golden.Entry) bool {
			return a.from(e, other) && e.LinkWas == golden.Deleted && e.LinkIs == golden.Linked
		}
		return other.system == row.system && other.key == e.KeyWas && len(other.undeletes) > 0 && !slices.ContainsFunc(a.log[row.customer], isReturn)
	})
}
