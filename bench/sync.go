package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

//go:embed syncline.yaml
var syncConfig string

type syncResult struct {
	rows             int
	first, unchanged usage
	plan, verify     usage
	storeBytes       int64
}

// Each rate counts a customer once, although both sources hold it.
func syncFigures() []figure[syncResult] {
	return []figure[syncResult]{
		{name: "first sync", unit: "rows/s", atLeast: 3_000, of: func(r syncResult) float64 { return float64(r.rows) / r.first.wall.Seconds() }},
		{name: "  its CPU time", unit: "ms", of: func(r syncResult) float64 { return float64(r.first.cpu.Milliseconds()) }},
		{name: "unchanged sync", unit: "rows/s", atLeast: 100_000, of: func(r syncResult) float64 { return float64(r.rows) / r.unchanged.wall.Seconds() }},
		{name: "  its CPU time", unit: "ms", of: func(r syncResult) float64 { return float64(r.unchanged.cpu.Milliseconds()) }},
		{name: "peak memory", unit: "MB", atMost: 300, of: syncResult.peakMegabytes},
		{name: "store", unit: "bytes/record", atMost: 1_000, of: syncResult.bytesPerRecord},
		{name: "plan", unit: "% of first sync", atMost: 150, of: func(r syncResult) float64 { return r.share(r.plan) }},
		{name: "  its peak memory", unit: "MB", atMost: 300, of: func(r syncResult) float64 { return r.plan.megabytes() }},
		{name: "verify", unit: "% of first sync", atMost: 150, of: func(r syncResult) float64 { return r.share(r.verify) }},
		{name: "  its peak memory", unit: "MB", atMost: 300, of: func(r syncResult) float64 { return r.verify.megabytes() }},
	}
}

func (r syncResult) peakMegabytes() float64 {
	return max(r.first.megabytes(), r.unchanged.megabytes())
}

func (r syncResult) bytesPerRecord() float64 { return float64(r.storeBytes) / float64(r.rows) }

// share returns how long something took, in percent of the first sync.
func (r syncResult) share(u usage) float64 { return 100 * u.wall.Seconds() / r.first.wall.Seconds() }

func measureSync(ctx context.Context, out io.Writer, t trial, runs int) error {
	results, err := repeat(runs, func(run int) (syncResult, error) {
		r, err := t.runSync(ctx)
		if err == nil {
			fmt.Fprintf(os.Stderr, "run %d: plan %s, first sync %s, unchanged %s, verify %s\n", run, r.plan, r.first, r.unchanged, r.verify)
		}
		return r, err
	})
	if err != nil {
		return err
	}
	return tabulate(out, t.rows, syncFigures(), results)
}

func (t trial) runSync(ctx context.Context) (r syncResult, err error) {
	if err := t.prepareSync(ctx, syncConfig); err != nil {
		return r, err
	}
	if r.plan, err = t.plan(ctx); err != nil {
		return r, err
	}
	if err := t.syncTwice(ctx, &r); err != nil {
		return r, err
	}
	if r.verify, err = t.measure(ctx, "verify"); err != nil {
		return r, err
	}
	return r, errors.Join(t.checkSources(ctx), os.RemoveAll(t.dir))
}

// syncTwice measures the first sync, the store that it leaves, and a sync that finds no change.
func (t trial) syncTwice(ctx context.Context, r *syncResult) (err error) {
	r.rows = t.rows
	if r.first, err = t.sync(ctx); err != nil {
		return err
	}
	if r.storeBytes, err = t.storeSize(); err != nil {
		return err
	}
	r.unchanged, err = t.sync(ctx)
	return err
}

// prepareSync makes a source with the customers, and an empty one.
func (t trial) prepareSync(ctx context.Context, config string) error {
	if err := t.configure(config); err != nil {
		return err
	}
	return errors.Join(createSource(ctx, t.path("crm.db"), t.rows), createSource(ctx, t.path("erp.db"), 0))
}

func (t trial) checkSources(ctx context.Context) error {
	return errors.Join(verifySource(ctx, t.path("crm.db"), t.rows), verifySource(ctx, t.path("erp.db"), t.rows))
}

// plan measures the form that does the most, which lists everything, and fails unless it creates each customer.
func (t trial) plan(ctx context.Context) (usage, error) {
	cmd, began := t.command(ctx, "plan", "--json"), time.Now()
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return usage{}, err
	}
	creates, lines := 0, bufio.NewScanner(out)
	for lines.Scan() {
		if bytes.HasPrefix(lines.Bytes(), []byte(`{"kind":"create"`)) {
			creates++
		}
	}
	if err := errors.Join(lines.Err(), out.Close(), cmd.Wait()); err != nil {
		return usage{}, fmt.Errorf("syncline plan: %w", err)
	}
	if creates != t.rows {
		return usage{}, fmt.Errorf("the plan creates %d rows, not %d", creates, t.rows)
	}
	return usageOf(cmd.ProcessState, began), nil
}

// storeSize counts the write-ahead log too, if the process has left one.
func (t trial) storeSize() (int64, error) {
	file, err := os.Stat(t.path("hub.db"))
	if err != nil {
		return 0, err
	}
	log, err := os.Stat(t.path("hub.db-wal"))
	if errors.Is(err, fs.ErrNotExist) {
		return file.Size(), nil
	}
	if err != nil {
		return 0, err
	}
	return file.Size() + log.Size(), nil
}
