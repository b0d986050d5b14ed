package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// sql FILE STATEMENT runs SQL in a SQLite file. It prints a line for each row, with | between the columns.
func runSQL(ts *testscript.TestScript, args []string) {
	out, err := query(ts.MkAbs(args[0]), args[1])
	ts.Check(err)
	fmt.Fprint(ts.Stdout(), out)
}

// lock FILE keeps others from writing to a SQLite file, until unlock.
func lock(ts *testscript.TestScript, args []string) {
	db, err := open(ts.MkAbs(args[0]))
	ts.Check(err)
	tx, err := db.BeginTx(context.Background(), nil)
	ts.Check(err)
	stageOf(ts).unlock = sync.OnceFunc(func() { ts.Check(errors.Join(tx.Rollback(), db.Close())) })
	ts.Defer(stageOf(ts).unlock)
}

func unlock(ts *testscript.TestScript, _ []string) { stageOf(ts).unlock() }

func open(path string) (*sql.DB, error) {
	return sql.Open("sqlite", path+"?_pragma=busy_timeout(20000)&_pragma=synchronous(OFF)&_txlock=immediate")
}

func query(path, statement string) (out string, err error) {
	db, err := open(path)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if !strings.HasPrefix(statement, "SELECT") {
		_, err := db.ExecContext(context.Background(), statement)
		return "", err
	}
	rows, err := db.QueryContext(context.Background(), statement)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	columns, err := rows.Columns()
	if err != nil {
		return "", err
	}
	var b strings.Builder
	for rows.Next() {
		cells, into := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range cells {
			into[i] = &cells[i]
		}
		if err := rows.Scan(into...); err != nil {
			return "", err
		}
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = cell.String
		}
		fmt.Fprintln(&b, strings.Join(texts, "|"))
	}
	return b.String(), rows.Err()
}
