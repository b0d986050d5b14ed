package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	_ "modernc.org/sqlite" // The driver.

	"github.com/syncline/syncline/internal/corpus"
)

// configOf lists the fields, all as text, and tunes nothing.
func configOf(set corpus.Set) string {
	var b strings.Builder
	fmt.Fprintf(&b, "version: 1\ndomains:\n  thing:\n    fields: {%s: text}\n", strings.Join(set.Fields, ": text, "))
	fmt.Fprintf(&b, "    match:\n      - learned: [%s]\nsources:\n", strings.Join(set.Fields, ", "))
	duplicates := ", duplicates: link"
	if set.Distinct {
		duplicates = ""
	}
	for source := 1; source <= sourcesOf(set); source++ {
		fmt.Fprintf(&b, "  list%d:\n    connector: sqlite\n    dsn: %s\n", source, fileOf(source))
		fmt.Fprintf(&b, "    mappings:\n      thing: {table: thing, key: id, direction: read%s}\n", duplicates)
	}
	return b.String()
}

// sourcesOf returns the number of sources of a shuffled set, whose rows are in the order of their sources.
func sourcesOf(set corpus.Set) int { return set.Rows[len(set.Rows)-1].Source }

func fileOf(source int) string { return fmt.Sprintf("list%d.db", source) }

// createSource makes a database with the rows of one source. A row's key is its place in the set.
func createSource(ctx context.Context, path string, set corpus.Set, source int) (err error) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if _, err := db.ExecContext(ctx, "CREATE TABLE thing (id INTEGER PRIMARY KEY, "+strings.Join(set.Fields, " TEXT, ")+" TEXT)"); err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	insert := "INSERT INTO thing VALUES (?" + strings.Repeat(", nullif(?, '')", len(set.Fields)) + ")"
	for i, r := range set.Rows {
		if r.Source != source {
			continue
		}
		args := []any{i}
		for _, v := range r.Values {
			args = append(args, v)
		}
		if _, err := tx.ExecContext(ctx, insert, args...); err != nil {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}
