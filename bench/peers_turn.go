package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// edits is how many single edits are timed, and clashes how many rows are edited on both sides at once.
	edits   = 200
	clashes = 10
)

// A turn is what one peer took in one run. The CPU time of its bulk changes is that of the whole machine.
type turn struct {
	inserts, updates usage
	edits            delays
	lost             int
}

// takeTurn gives a peer two new databases.
func (pair *serverPair) takeTurn(ctx context.Context, p peer) (r turn, err error) {
	if err := pair.open(ctx); err != nil {
		return r, err
	}
	if err := pair.stage(ctx); err != nil {
		return r, err
	}
	stop, err := p.start(ctx, pair)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, stop(), pair.drop(ctx)) }()

	// Once a first row has arrived, the peer is ready.
	if err := pair.source.exec(ctx, "INSERT INTO contact SELECT * FROM staged WHERE id = 0"); err != nil {
		return r, err
	}
	if err := pair.target.await(ctx, bulkPoll, "EXISTS (SELECT FROM contact)"); err != nil {
		return r, err
	}
	if r.inserts, err = pair.bulk(ctx, p, "INSERT INTO contact SELECT * FROM staged WHERE id > 0", "id > 0"); err != nil {
		return r, err
	}
	const rename = " SET company = company || ' & Co' WHERE id > 0"
	if err := pair.source.exec(ctx, "UPDATE staged"+rename); err != nil {
		return r, err
	}
	if r.updates, err = pair.bulk(ctx, p, "UPDATE contact"+rename, "company LIKE '% & Co'"); err != nil {
		return r, err
	}
	if r.edits, err = pair.editSingly(ctx); err != nil || !p.twoWay {
		return r, err
	}
	r.lost, err = pair.clash(ctx)
	return r, err
}

// stage puts the customers into a temporary table, so that one statement can insert them. Their ids start at 0.
func (pair *serverPair) stage(ctx context.Context) error {
	if err := pair.source.exec(ctx, "CREATE TEMPORARY TABLE staged (LIKE contact)"); err != nil {
		return err
	}
	var rows [][]any
	for c := range customers(pair.rows + 1) {
		id := len(rows)
		rows = append(rows, []any{id, c[0], c[1], c[2], c[3], c[4], c[5], c[6], fmt.Sprintf("%05d", id*7919%100_000), c[6][:1] + "E"})
	}
	names := []string{"id", "first_name", "last_name", "email", "phone", "company", "street", "city", "postcode", "country"}
	_, err := pair.source.conn.CopyFrom(ctx, pgx.Identifier{"staged"}, names, pgx.CopyFromRows(rows))
	return err
}

// bulk times a statement at the source, until all rows of the target meet a condition. Both tables must then equal
// the staged one. The CPU time runs on until the machine has come to rest, so that work which is put off counts too.
func (pair *serverPair) bulk(ctx context.Context, p peer, statement, changed string) (u usage, err error) {
	before, err := awaitRest(ctx)
	if err != nil {
		return u, err
	}
	began := time.Now()
	if err := pair.source.exec(ctx, statement); err != nil {
		return u, err
	}
	arrived, err := pair.awaitAll(ctx, changed)
	if err != nil {
		return u, err
	}
	u.wall = arrived.Sub(began)
	after, err := awaitRest(ctx)
	u.cpu = after - before
	return u, errors.Join(err, pair.verify(ctx), pair.source.tidy(ctx, p), pair.target.tidy(ctx, p))
}

// tidy keeps what is measured next from paying for the last.
func (s *server) tidy(ctx context.Context, p peer) error {
	if p.purge != "" {
		if err := s.exec(ctx, p.purge); err != nil {
			return err
		}
	}
	return s.exec(ctx, "VACUUM ANALYZE")
}

// awaitAll goes through the ids as they arrive. Counting all again and again would take CPU from the peer.
//
// Each look has one snapshot, and arrived is when the last was taken. So a peer that commits all rows at once
// is not charged for the time that it takes to go through them.
func (pair *serverPair) awaitAll(ctx context.Context, changed string) (arrived time.Time, err error) {
	const firstMissing = "SELECT coalesce(min(n), $2 + 1) FROM generate_series($1::int, $2::int) AS n WHERE n NOT IN (SELECT id FROM contact WHERE id BETWEEN $1 AND $2 AND %s)"
	next := 1
	look := func(tx pgx.Tx) error {
		arrived = time.Now()
		for next <= pair.rows {
			last := min(next+499, pair.rows)
			if err := tx.QueryRow(ctx, fmt.Sprintf(firstMissing, changed), next, last).Scan(&next); err != nil || next <= last {
				return err
			}
		}
		return nil
	}
	err = until(ctx, bulkPoll, "all rows", func() (bool, error) {
		err := pgx.BeginTxFunc(ctx, pair.target.conn, pgx.TxOptions{IsoLevel: pgx.RepeatableRead}, look)
		return next > pair.rows, err
	})
	return arrived, err
}

// editSingly times edits that come one at a time, after pauses of up to 40 ms.
func (pair *serverPair) editSingly(ctx context.Context) (took delays, err error) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range edits {
		time.Sleep(time.Duration(r.Int64N(int64(40 * time.Millisecond))))
		id, street, began := 1+r.IntN(pair.rows), fmt.Sprint(i, " New Street"), time.Now()
		if err := pair.source.exec(ctx, "UPDATE contact SET street = $2 WHERE id = $1", id, street); err != nil {
			return nil, err
		}
		if err := pair.target.await(ctx, time.Millisecond, "street = $2 FROM contact WHERE id = $1", id, street); err != nil {
			return nil, err
		}
		took = append(took, time.Since(began))
	}
	slices.Sort(took)
	return took, pair.awaitAgreement(ctx)
}

// clash edits one column of a row at the source and another at the target, commits both, and counts the edits that are lost.
func (pair *serverPair) clash(ctx context.Context) (lost int, err error) {
	const phone, city = "+46 8 555 0100", "Uppsala"
	last := min(clashes, pair.rows)
	for id := 1; id <= last; id++ {
		if err := errors.Join(
			pair.source.exec(ctx, "BEGIN"), pair.source.exec(ctx, "UPDATE contact SET phone = $2 WHERE id = $1", id, phone),
			pair.target.exec(ctx, "BEGIN"), pair.target.exec(ctx, "UPDATE contact SET city = $2 WHERE id = $1", id, city),
			pair.source.exec(ctx, "COMMIT"), pair.target.exec(ctx, "COMMIT"),
		); err != nil {
			return 0, err
		}
		time.Sleep(200 * time.Millisecond)
	}
	if err := pair.awaitAgreement(ctx); err != nil {
		return 0, err
	}
	err = pair.source.conn.QueryRow(ctx, `SELECT count(*) FILTER (WHERE phone <> $2) + count(*) FILTER (WHERE city <> $3)
		FROM contact WHERE id BETWEEN 1 AND $1`, last, phone, city).Scan(&lost)
	return lost, err
}

func (pair *serverPair) awaitAgreement(ctx context.Context) error {
	return until(ctx, time.Second, "both tables to agree", func() (bool, error) {
		source, err := pair.source.checksum(ctx, "contact")
		if err != nil {
			return false, err
		}
		target, err := pair.target.checksum(ctx, "contact")
		return source == target, err
	})
}

// verify fails unless both tables equal the staged one.
func (pair *serverPair) verify(ctx context.Context) error {
	want, err := pair.source.checksum(ctx, "staged")
	if err != nil {
		return err
	}
	for name, s := range map[string]*server{"source": &pair.source, "target": &pair.target} {
		if got, err := s.checksum(ctx, "contact"); err != nil || got != want {
			return errors.Join(fmt.Errorf("the %s has %s, not %s", name, got, want), err)
		}
	}
	return nil
}
