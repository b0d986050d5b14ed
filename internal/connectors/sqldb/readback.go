package sqldb

import (
	"context"

	"github.com/syncline/syncline/connector"
)

const (
	reasonKeyless   = "the row would have no key"
	reasonSwallowed = "the database ignored the write: look for a trigger, a rule or a conflict clause"
)

// readBack gives the verdicts on what was written, from the rows as they now are.
// RETURNING would not do, since it misses what later triggers change.
func (tx *transaction) readBack(ctx context.Context, steps []*step, keys []connector.Key) error {
	rows, err := tx.lookUp(keys, "").run(ctx, tx.session)
	if err != nil {
		return err
	}
	stored := groupByKey(rows)
	claimed := make(map[connector.Key]bool, len(steps))
	for i, st := range steps {
		if keys[i] != "" && claimed[keys[i]] {
			return refusalf("two requests ended at the key %q", keys[i])
		}
		claimed[keys[i]] = true
		if err := st.judge(stored[keys[i]]); err != nil {
			return err
		}
	}
	return tx.readBackChildren(ctx, steps)
}

// keysAfter returns the key that the row of each step has been left with.
func (tx *transaction) keysAfter(ctx context.Context, steps []*step) ([]connector.Key, error) {
	created, err := tx.newKeys(ctx, tx.session, each(steps, func(st *step) result {
		if st.Op != connector.Create {
			return result{}
		}
		return st.result
	}))
	if err != nil {
		return nil, err
	}
	keys := make([]connector.Key, len(steps))
	for i, st := range steps {
		if keys[i], err = tx.keyAfter(st, created[i]); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// keyAfter returns the key under which to look for a step's row. It is empty for a cleanup.
// Created is what the database has told of a new row's key.
func (tx *transaction) keyAfter(st *step, created connector.Key) (connector.Key, error) {
	var key connector.Key
	switch {
	case st.Op == connector.Cleanup:
		return "", nil
	case st.result.affected > 1:
		return "", shared(st.Key, int(st.result.affected)) // A twin arrived after the lock was taken.
	case st.hasTarget() && st.newKey == "":
		return st.Key, nil
	case st.result.affected == 0:
		return "", refusal(reasonSwallowed)
	case st.Op == connector.Create && (tx.serial != nil || tx.insertReturns):
		key = created
	case st.statement.yields:
		key = keyOf(st.result.rows[0])
	default:
		key = st.newKey
	}
	if key == "" || tx.madeUp(key, st) {
		return "", refusal(reasonKeyless)
	}
	return key, nil
}

// madeUp reports whether key is just the zero that a lenient MySQL puts in place of a missing number.
func (tx *transaction) madeUp(key connector.Key, st *step) bool {
	return key == "0" && st.newKey == "" && !tx.key[0].HasDefault
}

// judge applies the step if rows, which are all that have its key, bear it out.
func (st *step) judge(rows []connector.Row) error {
	switch {
	case st.Op == connector.Cleanup, st.Op == connector.Delete && len(rows) == 0:
		st.verdict = connector.Receipt{Status: connector.Applied}
	case st.Op == connector.Delete:
		return refusal(reasonSwallowed)
	case len(rows) == 0:
		return refusal("the row cannot be found after the write: something removed or hid it, or altered its key")
	case len(rows) > 1:
		return shared(rows[0].Key, len(rows))
	case st.Op == connector.Update && st.swallowed(rows[0]):
		return refusal(reasonSwallowed)
	default:
		st.verdict = connector.Receipt{Status: connector.Applied, Row: rows[0]}
	}
	return nil
}

// swallowed does not go by the count alone, which is zero for a view that SQLite writes by a trigger.
func (st *step) swallowed(after connector.Row) bool {
	return st.result.affected == 0 && after.Meets(st.before.Values) && !after.Meets(st.Values)
}
