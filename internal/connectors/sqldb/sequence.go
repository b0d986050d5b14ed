package sqldb

import (
	"context"
	"database/sql"

	"github.com/syncline/syncline/connector"
)

// A decoder turns what database/sql scanned from the ith column of a result into a value.
type decoder func(i int, cell any) connector.Value

// A sequence runs statements one by one, for drivers that cannot send several at once.
// It prepares each distinct statement only once.
type sequence struct {
	conn       *sql.Conn
	newDecoder func(*sql.Rows) (decoder, error)
	prepared   map[string]*sql.Stmt
}

func runInSequence(ctx context.Context, conn *sql.Conn, statements []statement, newDecoder func(*sql.Rows) (decoder, error)) ([]result, error) {
	seq := sequence{conn: conn, newDecoder: newDecoder, prepared: map[string]*sql.Stmt{}}
	defer seq.close()
	results := make([]result, len(statements))
	for i, st := range statements {
		var err error
		if results[i], err = seq.run(ctx, st); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (seq *sequence) run(ctx context.Context, st statement) (result, error) {
	if !st.yields && len(st.args) == 0 {
		// MySQL cannot prepare every command. Queries are always prepared, because it spells
		// some values differently when they are not.
		return outcome(seq.conn.ExecContext(ctx, st.sql))
	}
	if err := seq.prepare(ctx, st.sql); err != nil {
		return result{}, err
	}
	if !st.yields {
		return outcome(seq.prepared[st.sql].ExecContext(ctx, st.args...))
	}
	rows, err := seq.prepared[st.sql].QueryContext(ctx, st.args...)
	if err != nil {
		return result{}, err
	}
	defer func() { _ = rows.Close() }() // Reading to the end has closed them, and Err has spoken.
	return seq.collect(rows)
}

func (seq *sequence) prepare(ctx context.Context, text string) error {
	if seq.prepared[text] != nil {
		return nil
	}
	stmt, err := seq.conn.PrepareContext(ctx, text) //nolint:sqlclosecheck // The sequence closes it.
	if err == nil {
		seq.prepared[text] = stmt
	}
	return err
}

func (seq *sequence) close() {
	for _, stmt := range seq.prepared {
		_ = stmt.Close() // Whatever it would report, running the statement has reported.
	}
}

func (seq *sequence) collect(rows *sql.Rows) (result, error) {
	names, err := rows.Columns()
	if err != nil {
		return result{}, err
	}
	decode, err := seq.newDecoder(rows)
	if err != nil {
		return result{}, err
	}
	cells, targets := make([]any, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	var res result
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return result{}, err
		}
		row := make([]connector.Value, len(cells))
		for i, cell := range cells {
			row[i] = decode(i, cell)
		}
		res.rows = append(res.rows, row)
	}
	res.affected = int64(len(res.rows))
	return res, rows.Err()
}

func outcome(r sql.Result, err error) (result, error) {
	if err != nil {
		return result{}, err
	}
	affected, err := r.RowsAffected()
	if err != nil {
		return result{}, err
	}
	serial, err := r.LastInsertId()
	return result{affected: affected, serial: serial}, err
}
