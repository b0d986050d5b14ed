package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	_ "modernc.org/sqlite" // The driver.
)

// The credit limit is text, since SQLite would keep a decimal as a float.
const schema = `CREATE TABLE customer (
	id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, email TEXT, phone TEXT, company TEXT,
	street TEXT, city TEXT, born DATE, credit_limit TEXT, last_order DATETIME
)`

// createSource makes a database with the first n customers, and with SQLite's default settings.
func createSource(ctx context.Context, path string, n int) (err error) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if _, err := db.ExecContext(ctx, schema); err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	for c := range customers(n) {
		if _, err := tx.ExecContext(ctx, "INSERT INTO customer ("+columns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], c[9]); err != nil {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}

// verifySource fails unless a database holds exactly the first n customers, in any order.
func verifySource(ctx context.Context, path string, n int) (err error) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	// Linux counts this process's memory towards the peak of those that it starts, so no rows are kept.
	if _, err := db.ExecContext(ctx, "CREATE INDEX IF NOT EXISTS by_email ON customer (email)"); err != nil {
		return err
	}
	var count int
	if err := db.QueryRowContext(ctx, "SELECT count(*) FROM customer").Scan(&count); err != nil {
		return err
	}
	if count != n {
		return fmt.Errorf("%s has %d customers, not %d", path, count, n)
	}
	find, err := db.PrepareContext(ctx, "SELECT count(*) FROM customer WHERE ("+columns+") = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, find.Close()) }()
	for c := range customers(n) {
		if err := find.QueryRowContext(ctx, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], c[9]).Scan(&count); err != nil {
			return err
		}
		if count != 1 {
			return fmt.Errorf("%s has %d rows with %q", path, count, c)
		}
	}
	return nil
}
