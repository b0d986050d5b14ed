package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// scaleFactor is how many times as many customers the large trial has as the small one.
const scaleFactor = 10

// A scaleResult has no plan and no verify in its parts.
type scaleResult struct {
	small, large syncResult
}

func scaleFigures() []figure[scaleResult] {
	percent := func(large, small usage) float64 { return 100 * large.wall.Seconds() / small.wall.Seconds() }
	return []figure[scaleResult]{
		{name: "first sync", unit: "rows/s", of: func(r scaleResult) float64 { return float64(r.large.rows) / r.large.first.wall.Seconds() }},
		{name: "  its time", unit: "% of a tenth's", atMost: 1200, of: func(r scaleResult) float64 { return percent(r.large.first, r.small.first) }},
		{name: "unchanged sync", unit: "rows/s", of: func(r scaleResult) float64 { return float64(r.large.rows) / r.large.unchanged.wall.Seconds() }},
		{name: "  its time", unit: "% of a tenth's", atMost: 1200, of: func(r scaleResult) float64 { return percent(r.large.unchanged, r.small.unchanged) }},
		{name: "peak memory", unit: "MB", atMost: 500, of: func(r scaleResult) float64 { return r.large.peakMegabytes() }},
		{name: "store", unit: "bytes/record", atMost: 1_000, of: func(r scaleResult) float64 { return r.large.bytesPerRecord() }},
	}
}

func measureScale(ctx context.Context, out io.Writer, small trial, runs int) error {
	large := small
	large.rows *= scaleFactor
	results, err := repeat(runs, func(run int) (r scaleResult, err error) {
		if r.small, err = small.runScale(ctx); err != nil {
			return r, err
		}
		if r.large, err = large.runScale(ctx); err != nil {
			return r, err
		}
		for _, size := range []syncResult{r.small, r.large} {
			fmt.Fprintf(os.Stderr, "run %d, %d rows: first sync %s, unchanged %s\n", run, size.rows, size.first, size.unchanged)
		}
		return r, nil
	})
	if err != nil {
		return err
	}
	return tabulate(out, large.rows, scaleFigures(), results)
}

// runScale is like runSync, but leaves out plan and verify.
func (t trial) runScale(ctx context.Context) (r syncResult, err error) {
	if err := t.prepareSync(ctx, syncConfig); err != nil {
		return r, err
	}
	if err := t.syncTwice(ctx, &r); err != nil {
		return r, err
	}
	return r, errors.Join(t.checkSources(ctx), os.RemoveAll(t.dir))
}
