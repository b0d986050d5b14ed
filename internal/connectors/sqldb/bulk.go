package sqldb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// maxRunBytes keeps the arrays of one statement far from the largest that a server takes.
const maxRunBytes = 8 << 20

// errUnlike says that a statement for many rows did not return just those.
const errUnlike refusal = "the rows are not those that were written"

// A run is neighbours in a batch that set the same columns, and so can be one statement.
type run struct {
	op      connector.Op
	columns []*column
	steps   []*step
	// keys find the rows of updates, and values has an array for each of columns.
	keys, values []*array
	bytes        int
}

// inBulk writes a batch with one statement for each run, if that is sure to mean the same as one for each row.
// What it does not answer, because it may not or the database refuses, is left for the way that finds out why.
func (l *layout) inBulk(ctx context.Context, batch []*change) error {
	if !l.plain || len(l.children) > 0 || l.unique == nil || !haveArrays(l.key) ||
		slices.ContainsFunc(batch, func(ch *change) bool { return !l.fitsRun(ch) }) {
		return nil
	}
	err := l.transact(ctx, batch, (*transaction).writeRuns)
	if errors.Is(err, errInDoubt) {
		answerAll(batch, connector.Unknown, err)
	} else if err != nil && !l.refuses(err) {
		return err
	}
	return nil
}

// fitsRun admits a create that states its key, since no row may be known by its place in a result. It admits an update
// that sets no unique column, so that neither the order of the rows nor a foreign key's cascade can matter.
func (l *layout) fitsRun(ch *change) bool {
	if ch.Op != connector.Create && ch.Op != connector.Update || len(ch.Values) != len(l.values) {
		return false
	}
	sets := false
	for i, c := range l.values {
		if ch.Values[i].IsAbsent() {
			continue
		}
		if sets = true; c.arrayType == 0 || ch.Op == connector.Update && (l.isUnique(c) || slices.Contains(l.key, c)) {
			return false
		}
	}
	return sets && l.keyInRun(ch) != ""
}

// keyInRun returns the key that the row of a change must have afterwards.
func (l *layout) keyInRun(ch *change) connector.Key {
	if ch.Op == connector.Update {
		return ch.Key
	}
	return keyOf(l.overlay(make([]connector.Value, len(l.key)), ch.Values))
}

// writeRuns needs no claim on new keys, which the unique index defends, and reads nothing back: in a plain table,
// a row stays as its statement returns it.
func (tx *transaction) writeRuns(ctx context.Context) error {
	if slices.ContainsFunc(tx.steps, func(st step) bool { return st.hasTarget() }) {
		if err := tx.lock(ctx); err != nil {
			return err
		}
	}
	runs, err := tx.runs()
	if err != nil {
		return refusal(err.Error())
	}
	results, err := tx.send(ctx, each(runs, tx.statementOf)...)
	if err != nil {
		return err
	}
	for i, r := range runs {
		if err := tx.judgeRun(r, results[i]); err != nil {
			return err
		}
	}
	return nil
}

func (tx *transaction) runs() ([]*run, error) {
	var runs []*run
	var columns []*column
	var args []any
	for _, st := range tx.ahead() {
		var err error
		if columns, args, err = tx.appendBound(columns[:0], args[:0], tx.filled(st.change)); err != nil {
			return nil, err
		}
		if n := len(runs); n == 0 || runs[n-1].op != st.Op || !slices.Equal(runs[n-1].columns, columns) || runs[n-1].bytes > maxRunBytes {
			runs = append(runs, &run{op: st.Op, columns: slices.Clone(columns), keys: each(tx.key, comparableTo), values: each(columns, assignable)})
		}
		r := runs[len(runs)-1]
		r.steps, r.bytes = append(r.steps, st), 0
		for i, a := range r.values {
			a.add(args[i])
			r.bytes += len(a.text)
		}
		if st.hasTarget() {
			key, _ := tx.keyArgs(st.Key) // The row has been found by it.
			for i, a := range r.keys {
				a.add(key[i][0])
			}
		}
	}
	return runs, nil
}

// filled returns the values of a change. Those of a create get the nulls that it would leave, so that runs are long.
func (l *layout) filled(ch *change) []connector.Value {
	if ch.Op != connector.Create || !slices.ContainsFunc(ch.Values, connector.Value.IsAbsent) {
		return ch.Values
	}
	values := slices.Clone(ch.Values)
	for i, c := range l.values {
		if values[i].IsAbsent() && c.blank {
			values[i] = connector.Null()
		}
	}
	return values
}

func (l *layout) statementOf(r *run) statement {
	p := newParams(l.dialect)
	unnest := func(arrays []*array) string { return "unnest(" + strings.Join(each(arrays, p.array), ", ") + ")" }
	returning := " RETURNING " + columnList(aliased("t", slices.Concat(l.key, l.values)))
	if r.op == connector.Create {
		return p.query(fmt.Sprintf("INSERT INTO %s AS t (%s) SELECT * FROM %s%s", l.sql, columnList(r.columns), unnest(r.values), returning))
	}
	sent := slices.Concat(l.key, r.columns)
	return p.query(fmt.Sprintf("UPDATE %s AS t SET (%s) = ROW(%s) FROM %s AS u (%s) WHERE (%s) = (%s)%s",
		l.sql, columnList(r.columns), columnList(aliased("u", r.columns)), unnest(slices.Concat(r.keys, r.values)), columnList(sent),
		columnList(aliased("t", l.key)), columnList(aliased("u", l.key)), returning))
}

// judgeRun applies the steps of a run, if each has one row in the result and there is no other.
func (tx *transaction) judgeRun(r *run, res result) error {
	stored := make(map[connector.Key]connector.Row, len(res.rows))
	for _, cells := range res.rows {
		row := tx.row(cells)
		stored[row.Key] = row
	}
	if len(res.rows) != len(r.steps) || len(stored) != len(r.steps) {
		return errUnlike
	}
	for _, st := range r.steps {
		row, found := stored[tx.keyInRun(st.change)]
		if !found {
			return errUnlike
		}
		delete(stored, row.Key)
		st.result.affected, st.verdict = 1, connector.Receipt{Status: connector.Applied, Row: row}
	}
	return nil
}
