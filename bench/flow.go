package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/syncline/syncline/internal/dbtest"

	"golang.org/x/sync/errgroup"
)

const (
	changesPerSecond = 200
	mostChanges      = 30 * changesPerSecond
	// editors is enough for a slow answer not to hold up the changes that are due after it.
	editors = 16
)

// A flowResult is one measurement of a flow into PostgreSQL.
type flowResult struct {
	rows int
	load usage
	// live has the delay of each change, in place of the time that its call took.
	live part
}

func flowFigures() []figure[flowResult] {
	delay := func(percent int) func(flowResult) float64 {
		return func(r flowResult) float64 { return r.live.percentile(percent) / 1000 }
	}
	return []figure[flowResult]{
		{name: "first load", unit: "rows/s", atLeast: 20_000, of: func(r flowResult) float64 { return float64(r.rows) / r.load.wall.Seconds() }},
		{name: "  its CPU time", unit: "ms", of: func(r flowResult) float64 { return float64(r.load.cpu.Milliseconds()) }},
		{name: "  its peak memory", unit: "MB", of: func(r flowResult) float64 { return float64(r.load.peakRSS) / 1e6 }},
		{name: "live changes", unit: "changes/s", atLeast: 0.99 * changesPerSecond, of: func(r flowResult) float64 { return r.live.rate() }},
		{name: "  commit to row, p99", unit: "ms", atMost: 100, of: delay(99)},
		{name: "  its median", unit: "ms", of: delay(50)},
		{name: "  their CPU time", unit: "µs/change", of: func(r flowResult) float64 { return r.live.cpu() }},
	}
}

func measureFlow(ctx context.Context, out io.Writer, t trial, runs int) (err error) {
	server, err := dbtest.StartCluster()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	results := make([]flowResult, runs)
	for i := range results {
		w, err := createWarehouse(ctx, server.URL("postgres"))
		if err != nil {
			return err
		}
		results[i], err = t.runFlow(ctx, w)
		if err := errors.Join(err, w.drop(context.WithoutCancel(ctx))); err != nil {
			return fmt.Errorf("run %d: %w", i+1, err)
		}
	}
	return tabulate(out, t.rows, flowFigures(), results)
}

func (t trial) runFlow(ctx context.Context, w *warehouse) (r flowResult, err error) {
	r.rows = t.rows
	if err := errors.Join(os.Mkdir(t.dir, 0o700), os.WriteFile(t.path("syncline.yaml"), channelConfig, 0o600)); err != nil {
		return r, err
	}
	all, ids := slices.Collect(customers(t.rows)), make([]string, t.rows)
	if _, err := t.push(ctx, all, ids, 0, pushSize, 1); err != nil {
		return r, err
	}
	// Whatever else the pushes have left to do is no part of the load.
	if _, err := t.sync(ctx); err != nil {
		return r, err
	}
	withFlow := fmt.Appendf(slices.Clip(channelConfig), "flows:\n  warehouse: {connector: postgres, dsn: %q}\n", w.dsn)
	if err := os.WriteFile(t.path("syncline.yaml"), withFlow, 0o600); err != nil {
		return r, err
	}
	if r.load, err = t.sync(ctx); err != nil {
		return r, err
	}
	if err := w.verify(ctx, all, ids); err != nil {
		return r, fmt.Errorf("after the load: %w", err)
	}
	if r.live, err = t.edit(ctx, w, all); err != nil {
		return r, err
	}
	return r, errors.Join(w.verify(ctx, all, ids), os.RemoveAll(t.dir))
}

// edit moves customers at a steady pace, each once, and waits until all their rows have changed.
func (t trial) edit(ctx context.Context, w *warehouse, all []customer) (part, error) {
	order := rand.New(rand.NewPCG(5, 6)).Perm(len(all))[:min(len(all), mostChanges)]
	if err := w.listen(ctx); err != nil {
		return part{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, mostChanges/changesPerSecond*time.Second+time.Minute)
	defer cancel()
	var delays map[string]time.Duration
	var arrivals errgroup.Group
	arrivals.Go(func() (err error) {
		delays, err = w.delays(ctx, len(order))
		return err
	})
	l := load{role: []string{"source", "--source", "shop"}, clients: editors, calls: len(order), records: len(order), every: time.Second / changesPerSecond}
	l.finish = arrivals.Wait
	p, err := t.underLoad(ctx, l, func(ctx context.Context, c caller, n int) error {
		moved := &all[order[n]]
		moved[street] += ", rear"
		body, err := json.Marshal(map[string]any{"records": []any{map[string]any{"key": strconv.Itoa(order[n]), "fields": moved.fields()}}})
		if err != nil {
			return err
		}
		return c.call(ctx, "POST", "/v1/sources/shop/customer/records", bytes.NewReader(body), &struct{}{})
	})
	cancel()
	_ = arrivals.Wait() // Its error is in err, unless the calls have failed first.
	p.took = slices.Sorted(maps.Values(delays))
	return p, err
}
