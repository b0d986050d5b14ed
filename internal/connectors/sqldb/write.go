package sqldb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
)

// WriteIf implements [connector.ConditionalWriter]. It never returns an error, since it can say of
// each request that it was applied, that it was not, or that its commit is in doubt.
//
// A batch is one transaction. If the database refuses it, each half is tried alone, down to the
// request at fault. Savepoints could not do that: a deferred constraint fails only at the commit,
// and a SQLite trigger can roll back the whole transaction.
func (t *table) WriteIf(ctx context.Context, reqs []connector.Request) ([]connector.Receipt, error) {
	receipts := make([]connector.Receipt, len(reqs))
	var writes, cleanups []*change
	for i, req := range reqs {
		ch := &change{Request: req, receipt: &receipts[i]}
		if req.Op == connector.Cleanup {
			cleanups = append(cleanups, ch)
		} else {
			writes = append(writes, ch)
		}
	}
	// Cleanups go apart, so that a slip in the user's statement holds up no other write.
	for _, changes := range [][]*change{writes, cleanups} {
		if err := t.write(ctx, changes); err != nil {
			reason := explain(ctx, t.dialect, err).Error()
			for _, ch := range slices.DeleteFunc(changes, (*change).answered) {
				ch.answer(connector.Retry, reason)
			}
		}
	}
	return receipts, nil
}

// write answers changes. After an error, those that it has not answered were not applied.
func (t *table) write(ctx context.Context, changes []*change) error {
	if len(changes) == 0 {
		return nil
	}
	l, err := withSession(ctx, t.dialect, func(s *session) (*layout, error) { return t.layout(ctx, s) })
	if err != nil {
		return err
	}
	if err := l.inBulk(ctx, changes); err != nil || changes[0].answered() {
		return err
	}
	var planned []*change
	for _, ch := range changes {
		if ch.plan(l, t.cleanup); !ch.answered() {
			planned = append(planned, ch)
		}
	}
	size := max(len(planned), 1)
	if !l.undoable() {
		size = 1 // What cannot be undone cannot be tried twice.
	}
	for batch := range slices.Chunk(planned, size) {
		if err := l.settle(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// settle commits as much of a batch as the database takes.
func (l *layout) settle(ctx context.Context, batch []*change) error {
	err := l.transact(ctx, batch, (*transaction).writeSingly)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errInDoubt):
		answerAll(batch, connector.Unknown, err)
		return nil
	case !l.refuses(err):
		return err
	case len(batch) == 1:
		return l.refuse(ctx, batch[0], err)
	}
	half := len(batch) / 2
	if err := l.settle(ctx, batch[:half]); err != nil {
		return err
	}
	return l.settle(ctx, batch[half:])
}

func answerAll(batch []*change, status connector.Status, cause error) {
	for _, ch := range batch {
		ch.answer(status, cause.Error())
	}
}

// refuse answers a change that failed alone. If its key is what the database took offence at,
// then the values are not to blame: there is just no such row.
func (l *layout) refuse(ctx context.Context, ch *change, cause error) error {
	if ch.hasTarget() && l.dialect.blame(cause) == faultData {
		possible, err := withSession(ctx, l.dialect, func(s *session) (bool, error) { return l.admits(ctx, s, ch.Key) })
		if err != nil {
			return err
		}
		if !possible {
			ch.answer(connector.Stale, reasonGone)
			return nil
		}
	}
	ch.answer(connector.Refused, cause.Error())
	return nil
}

// errInDoubt marks a failure after which the database may hold the changes.
var errInDoubt = errors.New("the write may have been applied")

// A refusal is this package's own reason not to let a change stand.
type refusal string

func (r refusal) Error() string { return string(r) }

func refusalf(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// refuses reports whether err is the fault of some request, so that others may succeed without it.
func (l *layout) refuses(err error) bool {
	return errors.As(err, new(refusal)) || l.dialect.blame(err) == faultData
}
