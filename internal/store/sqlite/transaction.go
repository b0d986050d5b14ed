package sqlite

import (
	"context"
	"errors"
	"os"

	"github.com/syncline/syncline/internal/store"
)

// Begin takes SQLite's write lock.
func (db *DB) Begin(ctx context.Context) (store.Transaction, error) {
	if db.file != nil {
		// SQLite would go on writing to a file that no other process can see.
		if now, err := os.Stat(db.path); err != nil || !os.SameFile(db.file, now) {
			return nil, db.explain(errors.New("the file has been removed or replaced\n  start this process again"))
		}
	}
	return db.begin(ctx, db.writer, "BEGIN IMMEDIATE")
}

// Snapshot keeps one of the readers. While it lasts, the WAL cannot start over and so grows.
// A store in memory has only one connection, for which everything else then waits.
func (db *DB) Snapshot(ctx context.Context) (store.ReadTransaction, error) {
	return db.begin(ctx, db.reader, "BEGIN")
}

// ListColumns leaves out SQLite's own tables.
func (*DB) ListColumns() string {
	return `SELECT t.name, c.name, lower(c.type), c.pk FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
		WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name, c.cid`
}

func (db *DB) begin(ctx context.Context, from *pool, sql string) (store.Transaction, error) {
	c, err := from.take(ctx)
	if err != nil {
		return nil, db.explain(err)
	}
	tx := &transaction{db, from, c}
	if err := tx.Run(ctx, store.Statement{SQL: sql}, nil); err != nil {
		from.put(c)
		return nil, err
	}
	return tx, nil
}

type transaction struct {
	db   *DB
	from *pool
	conn *conn
}

func (tx *transaction) Run(ctx context.Context, stmt store.Statement, each func(store.Scan) error) error {
	return tx.db.explain(tx.conn.run(ctx, stmt, each))
}

// Flush has nothing to do, since no statement is held back.
func (*transaction) Flush(context.Context) error { return nil }

func (tx *transaction) Commit(ctx context.Context) error {
	if err := tx.Run(ctx, store.Statement{SQL: "COMMIT"}, nil); err != nil {
		tx.Rollback(ctx)
		return err
	}
	tx.from.put(tx.conn)
	return nil
}

func (tx *transaction) Rollback(ctx context.Context) {
	// This fails only where SQLite has rolled back by itself, as it does when the disk is full.
	_ = tx.Run(context.WithoutCancel(ctx), store.Statement{SQL: "ROLLBACK"}, nil)
	tx.from.put(tx.conn)
}
