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
	// bulkPoll is how often the target is asked for the rows of a bulk change.
	bulkPoll = 20 * time.Millisecond
)

// A heat is one contestant's turn. The CPU time of its bulk changes is that of the whole machine.
type heat struct {
	inserts, updates usage
	edits            part
	lost             int
}

// race gives a contestant two new databases.
func (k *track) race(ctx context.Context, c contestant) (h heat, err error) {
	if err := errors.Join(k.source.open(ctx), k.target.open(ctx)); err != nil {
		return h, err
	}
	if err := k.stage(ctx); err != nil {
		return h, err
	}
	stop, err := c.start(ctx, k)
	if err != nil {
		return h, err
	}
	defer func() { err = errors.Join(err, stop(), k.source.drop(ctx), k.target.drop(ctx)) }()

	// Once a first row has arrived, the contestant is ready.
	if err := k.source.exec(ctx, "INSERT INTO contact SELECT * FROM staged WHERE id = 0"); err != nil {
		return h, err
	}
	if err := k.target.await(ctx, bulkPoll, "EXISTS (SELECT FROM contact)"); err != nil {
		return h, err
	}
	if h.inserts, err = k.bulk(ctx, c, "INSERT INTO contact SELECT * FROM staged WHERE id > 0", "id > 0"); err != nil {
		return h, err
	}
	const rename = " SET company = company || ' & Co' WHERE id > 0"
	if err := k.source.exec(ctx, "UPDATE staged"+rename); err != nil {
		return h, err
	}
	if h.updates, err = k.bulk(ctx, c, "UPDATE contact"+rename, "company LIKE '% & Co'"); err != nil {
		return h, err
	}
	if h.edits, err = k.editSingly(ctx); err != nil || !c.twoWay {
		return h, err
	}
	h.lost, err = k.clash(ctx)
	return h, err
}

// stage puts the customers into a temporary table, so that one statement can insert them. Their ids start at 0.
func (k *track) stage(ctx context.Context) error {
	if err := k.source.exec(ctx, "CREATE TEMPORARY TABLE staged (LIKE contact)"); err != nil {
		return err
	}
	var rows [][]any
	for c := range customers(k.rows + 1) {
		id := len(rows)
		rows = append(rows, []any{id, c[0], c[1], c[2], c[3], c[4], c[5], c[6], fmt.Sprintf("%05d", id*7919%100_000), c[6][:1] + "E"})
	}
	names := []string{"id", "first_name", "last_name", "email", "phone", "company", "street", "city", "postcode", "country"}
	_, err := k.source.conn.CopyFrom(ctx, pgx.Identifier{"staged"}, names, pgx.CopyFromRows(rows))
	return err
}

// bulk times a statement at the source, until all rows of the target meet a condition. Both tables must then equal
// the staged one. The CPU time runs on until the machine has come to rest, so that work which is put off counts too.
func (k *track) bulk(ctx context.Context, c contestant, statement, changed string) (u usage, err error) {
	before, err := awaitRest(ctx)
	if err != nil {
		return u, err
	}
	began := time.Now()
	if err := k.source.exec(ctx, statement); err != nil {
		return u, err
	}
	arrived, err := k.awaitAll(ctx, changed)
	if err != nil {
		return u, err
	}
	u.wall = arrived.Sub(began)
	after, err := awaitRest(ctx)
	u.cpu = after - before
	return u, errors.Join(err, k.verify(ctx), k.source.tidy(ctx, c), k.target.tidy(ctx, c))
}

// tidy keeps what is measured next from paying for the last.
func (e *end) tidy(ctx context.Context, c contestant) error {
	if c.purge != "" {
		if err := e.exec(ctx, c.purge); err != nil {
			return err
		}
	}
	return e.exec(ctx, "VACUUM ANALYZE")
}

// awaitAll goes through the ids as they arrive. Counting all again and again would take CPU from the contestant.
//
// Each look has one snapshot, and arrived is when the last was taken. So a contestant that commits all rows at once
// is not charged for the time that it takes to go through them.
func (k *track) awaitAll(ctx context.Context, changed string) (arrived time.Time, err error) {
	const firstMissing = "SELECT coalesce(min(n), $2 + 1) FROM generate_series($1::int, $2::int) AS n WHERE n NOT IN (SELECT id FROM contact WHERE id BETWEEN $1 AND $2 AND %s)"
	next := 1
	look := func(tx pgx.Tx) error {
		arrived = time.Now()
		for next <= k.rows {
			last := min(next+499, k.rows)
			if err := tx.QueryRow(ctx, fmt.Sprintf(firstMissing, changed), next, last).Scan(&next); err != nil || next <= last {
				return err
			}
		}
		return nil
	}
	err = until(ctx, bulkPoll, "all rows", func() (bool, error) {
		err := pgx.BeginTxFunc(ctx, k.target.conn, pgx.TxOptions{IsoLevel: pgx.RepeatableRead}, look)
		return next > k.rows, err
	})
	return arrived, err
}

// editSingly times edits that come one at a time, after pauses of up to 40 ms.
func (k *track) editSingly(ctx context.Context) (p part, err error) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range edits {
		time.Sleep(time.Duration(r.Int64N(int64(40 * time.Millisecond))))
		id, street, began := 1+r.IntN(k.rows), fmt.Sprint(i, " New Street"), time.Now()
		if err := k.source.exec(ctx, "UPDATE contact SET street = $2 WHERE id = $1", id, street); err != nil {
			return p, err
		}
		if err := k.target.await(ctx, time.Millisecond, "street = $2 FROM contact WHERE id = $1", id, street); err != nil {
			return p, err
		}
		p.took = append(p.took, time.Since(began))
	}
	slices.Sort(p.took)
	return p, k.awaitAgreement(ctx)
}

// clash edits one column of a row at the source and another at the target, commits both, and counts the edits that are lost.
func (k *track) clash(ctx context.Context) (lost int, err error) {
	const phone, city = "+46 8 555 0100", "Uppsala"
	last := min(clashes, k.rows)
	for id := 1; id <= last; id++ {
		if err := errors.Join(
			k.source.exec(ctx, "BEGIN"), k.source.exec(ctx, "UPDATE contact SET phone = $2 WHERE id = $1", id, phone),
			k.target.exec(ctx, "BEGIN"), k.target.exec(ctx, "UPDATE contact SET city = $2 WHERE id = $1", id, city),
			k.source.exec(ctx, "COMMIT"), k.target.exec(ctx, "COMMIT"),
		); err != nil {
			return 0, err
		}
		time.Sleep(200 * time.Millisecond)
	}
	if err := k.awaitAgreement(ctx); err != nil {
		return 0, err
	}
	err = k.source.conn.QueryRow(ctx, `SELECT count(*) FILTER (WHERE phone <> $2) + count(*) FILTER (WHERE city <> $3)
		FROM contact WHERE id BETWEEN 1 AND $1`, last, phone, city).Scan(&lost)
	return lost, err
}

func (k *track) awaitAgreement(ctx context.Context) error {
	return until(ctx, time.Second, "both tables to agree", func() (bool, error) {
		source, err := k.source.checksum(ctx, "contact")
		if err != nil {
			return false, err
		}
		target, err := k.target.checksum(ctx, "contact")
		return source == target, err
	})
}
