package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/syncline/syncline/internal/store"
)

// A pool lends out connections that keep their prepared statements.
type pool struct {
	db *sql.DB
	// idle holds nil for a connection that has not been opened yet.
	idle chan *conn
}

func newPool(size int, dsn string) *pool {
	p := &pool{db: open(dsn), idle: make(chan *conn, size)}
	p.db.SetMaxOpenConns(size)
	for range size {
		p.idle <- nil
	}
	return p
}

func (p *pool) take(ctx context.Context) (*conn, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case c := <-p.idle:
		if c != nil {
			return c, nil
		}
	}
	opened, err := p.db.Conn(ctx)
	if err != nil {
		p.put(nil)
		return nil, err
	}
	return &conn{Conn: opened, prepared: map[shape]*sql.Stmt{}}, nil
}

func (p *pool) put(c *conn) { p.idle <- c }

// close waits for the connections that are lent out.
func (p *pool) close() error {
	var errs []error
	for range cap(p.idle) {
		if c := <-p.idle; c != nil {
			for _, stmt := range c.prepared {
				errs = append(errs, stmt.Close())
			}
			errs = append(errs, c.Close())
		}
	}
	for range cap(p.idle) {
		p.put(nil)
	}
	return errors.Join(append(errs, p.db.Close())...)
}

type conn struct {
	*sql.Conn
	prepared map[shape]*sql.Stmt
}

// A shape is a statement for a number of batch rows.
type shape struct {
	sql  string
	rows int
}

// run sends a batch in chunks of a few fixed sizes, so that few statements need preparing.
func (c *conn) run(ctx context.Context, stmt store.Statement, each func(store.Scan) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Every statement is short, and the driver starts a goroutine for each that could be cancelled.
	ctx = context.WithoutCancel(ctx)
	b := stmt.Batch
	if b == nil {
		return c.runShape(ctx, shape{sql: stmt.SQL}, 0, stmt.Args, each)
	}
	var args []any
	for from := 0; from < b.Len; {
		rows := 1
		for rows < 64 && rows*8 <= b.Len-from {
			rows *= 8
		}
		args = append(args[:0], stmt.Args...)
		for i := from; i < from+rows; i++ {
			for _, column := range b.Ints {
				args = append(args, column[i])
			}
			for _, column := range b.Blobs {
				args = append(args, column[i])
			}
			for _, column := range b.Texts {
				args = append(args, column[i])
			}
		}
		if err := c.runShape(ctx, shape{stmt.SQL, rows}, len(b.Ints)+len(b.Blobs)+len(b.Texts), args, each); err != nil {
			return err
		}
		from += rows
	}
	return nil
}

func (c *conn) runShape(ctx context.Context, s shape, columns int, args []any, each func(store.Scan) error) error {
	stmt, ok := c.prepared[s]
	if !ok {
		var err error
		if stmt, err = c.PrepareContext(ctx, s.expand(columns)); err != nil {
			return err
		}
		c.prepared[s] = stmt
	}
	if each == nil {
		_, err := stmt.ExecContext(ctx, args...)
		return err
	}
	rows, err := stmt.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // Err reports what Close would.
	for scan := rows.Scan; rows.Next(); {
		if err := each(scan); err != nil {
			return err
		}
	}
	return rows.Err()
}

// expand wraps the rows in a SELECT: SQLite uses no index for a row value IN bare VALUES, and needs
// a WHERE to tell an upsert's ON from a join's.
func (s shape) expand(columns int) string {
	if s.rows == 0 {
		// SQLite plans a statement anew at each run if its limit is a bare parameter.
		return strings.ReplaceAll(s.sql, "LIMIT ?", "LIMIT +?")
	}
	row := "(" + strings.Repeat("?,", columns-1) + "?)"
	return strings.Replace(s.sql, "{rows}", "SELECT * FROM (VALUES "+strings.Repeat(row+",", s.rows-1)+row+") WHERE true", 1)
}
