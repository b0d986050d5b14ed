package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/syncline/syncline/internal/dbtest"
)

// database is the one that a run makes, and drops again.
const database = "crm"

// A server is a PostgreSQL server. Its connection to the database lasts from open to drop.
type server struct {
	*dbtest.Cluster
	conn *pgx.Conn
}

// open makes the database.
func (s *server) open(ctx context.Context) (err error) {
	if err := s.administer(ctx, "CREATE DATABASE "+database, "CHECKPOINT"); err != nil {
		return err
	}
	s.conn, err = pgx.Connect(ctx, s.URL(database))
	return err
}

func (s *server) drop(ctx context.Context) error {
	return errors.Join(s.conn.Close(ctx), s.administer(ctx, "DROP DATABASE "+database+" WITH (FORCE)"))
}

// administer runs statements outside the database.
func (s *server) administer(ctx context.Context, statements ...string) error {
	return s.within(ctx, "postgres", func(admin *server) error {
		for _, sql := range statements {
			if err := admin.exec(ctx, sql); err != nil {
				return err
			}
		}
		return nil
	})
}

// within lends a connection to another database of the server.
func (s *server) within(ctx context.Context, database string, use func(*server) error) error {
	conn, err := pgx.Connect(ctx, s.URL(database))
	if err != nil {
		return err
	}
	return errors.Join(use(&server{Cluster: s.Cluster, conn: conn}), conn.Close(ctx))
}

func (s *server) exec(ctx context.Context, sql string, args ...any) error {
	if _, err := s.conn.Exec(ctx, sql, args...); err != nil {
		return fmt.Errorf("%s: %w", sql, err)
	}
	return nil
}

// await asks at an interval until a condition holds.
func (s *server) await(ctx context.Context, every time.Duration, condition string, args ...any) error {
	return until(ctx, every, condition, func() (holds bool, err error) {
		err = s.conn.QueryRow(ctx, "SELECT "+condition, args...).Scan(&holds)
		return holds, err
	})
}

// checksum stands for every value of every row.
func (s *server) checksum(ctx context.Context, table string) (sum string, err error) {
	err = s.conn.QueryRow(ctx, "SELECT count(*) || ' rows, ' || coalesce(md5(string_agg(md5(t::text), '' ORDER BY id)), '') FROM "+table+" AS t").Scan(&sum)
	return sum, err
}
