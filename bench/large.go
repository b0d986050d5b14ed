package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// measureLarge prints what a parent with as many children as the trial has rows costs, each figure as soon as it is known.
func measureLarge(ctx context.Context, out io.Writer, t trial) error {
	for _, c := range []struct {
		name    string
		measure func(context.Context, *filePair) error
	}{
		{"account", measureAccount},
		{"order past the limit", measureOrderPastLimit},
		{"order within the limit", measureOrderWithinLimit},
	} {
		fmt.Fprintf(out, "%s, %d children\n", c.name, t.rows)
		p := &filePair{trial: t, out: out}
		if err := errors.Join(c.measure(ctx, p), p.close()); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// A filePair is a trial whose two sources stay open, as those of their users would.
type filePair struct {
	trial
	out      io.Writer
	crm, erp *sql.DB
}

func (p *filePair) open(ctx context.Context, config, crm, erp string) (err error) {
	if err := p.configure(config); err != nil {
		return err
	}
	// Outside WAL mode, watching a source would hold up the hub's writes to it.
	const options = "?_pragma=journal_mode(wal)&_pragma=busy_timeout(60000)"
	if p.crm, err = sql.Open("sqlite", p.path("crm.db")+options); err != nil {
		return err
	}
	if p.erp, err = sql.Open("sqlite", p.path("erp.db")+options); err != nil {
		return err
	}
	return errors.Join(execute(ctx, p.crm, crm), execute(ctx, p.erp, erp))
}

func (p *filePair) close() (err error) {
	for _, db := range []*sql.DB{p.crm, p.erp} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return errors.Join(err, os.RemoveAll(p.dir))
}

func (p *filePair) print(name, format string, args ...any) {
	fmt.Fprintf(p.out, "  %-36s%s\n", name, fmt.Sprintf(format, args...))
}

func (p *filePair) timeSync(ctx context.Context, name string) error {
	u, err := p.sync(ctx)
	if err == nil {
		p.print(name, "%s, %d MB", u, u.peakRSS/1e6)
	}
	return err
}

// wantCount fails unless the target has so many of the rows.
func (p *filePair) wantCount(ctx context.Context, rows string, want int) error {
	var got int
	if err := p.erp.QueryRowContext(ctx, "SELECT count(*) FROM "+rows).Scan(&got); err != nil {
		return err
	}
	if got != want {
		return fmt.Errorf("erp.db has %d rows, not %d, in %s", got, want, rows)
	}
	return nil
}

// delay makes an edit in the first source, and returns how long it takes for a condition to hold in the second.
func (p *filePair) delay(ctx context.Context, edit, arrived string) (time.Duration, error) {
	if err := execute(ctx, p.crm, edit); err != nil {
		return 0, err
	}
	began := time.Now()
	err := until(ctx, bulkPoll, arrived, func() (holds bool, err error) {
		err = p.erp.QueryRowContext(ctx, "SELECT "+arrived).Scan(&holds)
		return holds, err
	})
	return time.Since(began), err
}

func execute(ctx context.Context, db *sql.DB, statements string) error {
	_, err := db.ExecContext(ctx, statements)
	return err
}

// upTo starts a statement that has the table n, with the numbers i from 1 on.
func upTo(last int) string {
	return fmt.Sprintf("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) ", last)
}
