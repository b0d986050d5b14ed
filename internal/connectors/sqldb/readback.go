package sqldb

import (
	"context"
	"slices"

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
	serials, err := tx.keysBySerial(ctx, steps)
	if err != nil {
		return nil, err
	}
	keys := make([]connector.Key, len(steps))
	for i, st := range steps {
		if keys[i], err = tx.keyAfter(st, serials); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// keysBySerial returns the keys of the created rows by their serial numbers, if the table has such.
func (tx *transaction) keysBySerial(ctx context.Context, steps []*step) (map[string][]connector.Key, error) {
	keys := map[string][]connector.Key{}
	var serials []any
	for _, st := range steps {
		if st.Op != connector.Create || tx.serial == nil {
			continue
		}
		if serial := integer(st.result.serial).Text(); len(tx.key) == 1 && tx.key[0] == tx.serial {
			keys[serial] = []connector.Key{connector.Key(serial)}
		} else {
			serials = append(serials, st.result.serial)
		}
	}
	for chunk := range slices.Chunk(serials, keysPerQuery) {
		p := newParams(tx.dialect)
		text := tx.selecting(append([]*column{tx.serial}, tx.key...)) + " WHERE " + tx.serial.sql + " IN " + p.list(tx.serial, chunk)
		rows, err := tx.session.query(ctx, text, p.args...)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			keys[row[0].Text()] = append(keys[row[0].Text()], keyOf(row[1:]))
		}
	}
	return keys, nil
}

// keyAfter returns the key under which to look for a step's row. It is empty for a cleanup.
// Each key comes from the step's own statement, never from the order of several rows.
func (tx *transaction) keyAfter(st *step, serials map[string][]connector.Key) (connector.Key, error) {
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
	case st.statement.yields:
		key = keyOf(st.result.rows[0])
	case st.Op == connector.Create && tx.serial != nil:
		found := serials[integer(st.result.serial).Text()]
		if len(found) != 1 {
			return "", refusal("the new row cannot be found by its serial number")
		}
		key = found[0]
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
