package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/syncline/syncline/internal/dbtest"
)

const (
	database     = "crm"
	contactTable = `CREATE TABLE contact (id bigint PRIMARY KEY, first_name text, last_name text, email text,
		phone text, company text, street text, city text, postcode text, country text)`
	// patience is how long anything may take to arrive.
	patience = 15 * time.Minute
)

// A track is the two servers that every contestant runs between.
type track struct {
	source, target end
	rows           int
}

// An end is one of them. Its connection to the database lasts for one heat.
type end struct {
	*dbtest.Cluster
	conn *pgx.Conn
}

func newTrack(rows int) (*track, error) {
	source, err := dbtest.StartCluster()
	if err != nil {
		return nil, err
	}
	target, err := dbtest.StartCluster()
	if err != nil {
		return nil, errors.Join(err, source.Close())
	}
	return &track{source: end{Cluster: source}, target: end{Cluster: target}, rows: rows}, nil
}

func (k *track) close() error { return errors.Join(k.source.Close(), k.target.Close()) }

// open makes the database, with an empty table.
func (e *end) open(ctx context.Context) (err error) {
	if err := e.administer(ctx, "CREATE DATABASE "+database, "CHECKPOINT"); err != nil {
		return err
	}
	if e.conn, err = pgx.Connect(ctx, e.URL(database)); err != nil {
		return err
	}
	return e.exec(ctx, contactTable)
}

func (e *end) drop(ctx context.Context) error {
	return errors.Join(e.conn.Close(ctx), e.administer(ctx, "DROP DATABASE "+database+" WITH (FORCE)"))
}

// administer runs statements outside the database.
func (e *end) administer(ctx context.Context, statements ...string) error {
	return e.within(ctx, "postgres", func(admin *end) error {
		for _, sql := range statements {
			if err := admin.exec(ctx, sql); err != nil {
				return err
			}
		}
		return nil
	})
}

// within lends a connection to another database of the server.
func (e *end) within(ctx context.Context, database string, use func(*end) error) error {
	conn, err := pgx.Connect(ctx, e.URL(database))
	if err != nil {
		return err
	}
	return errors.Join(use(&end{Cluster: e.Cluster, conn: conn}), conn.Close(ctx))
}

func (e *end) exec(ctx context.Context, sql string, args ...any) error {
	if _, err := e.conn.Exec(ctx, sql, args...); err != nil {
		return fmt.Errorf("%s: %w", sql, err)
	}
	return nil
}

// await asks at an interval until a condition holds.
func (e *end) await(ctx context.Context, every time.Duration, condition string, args ...any) error {
	return until(ctx, every, condition, func() (holds bool, err error) {
		err = e.conn.QueryRow(ctx, "SELECT "+condition, args...).Scan(&holds)
		return holds, err
	})
}

func until(ctx context.Context, every time.Duration, what string, holds func() (bool, error)) error {
	for began := time.Now(); time.Since(began) < patience && ctx.Err() == nil; time.Sleep(every) {
		if ok, err := holds(); ok || err != nil {
			return err
		}
	}
	return errors.Join(fmt.Errorf("gave up waiting for %s", what), ctx.Err())
}

// checksum stands for every value of every row.
func (e *end) checksum(ctx context.Context, table string) (sum string, err error) {
	err = e.conn.QueryRow(ctx, "SELECT count(*) || ' rows, ' || coalesce(md5(string_agg(md5(t::text), '' ORDER BY id)), '') FROM "+table+" AS t").Scan(&sum)
	return sum, err
}

// verify fails unless both tables equal the staged one.
func (k *track) verify(ctx context.Context) error {
	want, err := k.source.checksum(ctx, "staged")
	if err != nil {
		return err
	}
	for name, e := range map[string]*end{"source": &k.source, "target": &k.target} {
		if got, err := e.checksum(ctx, "contact"); err != nil || got != want {
			return errors.Join(fmt.Errorf("the %s has %s, not %s", name, got, want), err)
		}
	}
	return nil
}
