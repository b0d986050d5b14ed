package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/syncline/syncline/internal/dbtest"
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
	live loadResult
}

func flowFigures() []figure[flowResult] {
	delay := func(percent int) func(flowResult) float64 {
		return func(r flowResult) float64 { return r.live.took.percentile(percent) / 1000 }
	}
	return []figure[flowResult]{
		{name: "first load", unit: "rows/s", atLeast: 20_000, of: func(r flowResult) float64 { return float64(r.rows) / r.load.wall.Seconds() }},
		{name: "  its CPU time", unit: "ms", of: func(r flowResult) float64 { return float64(r.load.cpu.Milliseconds()) }},
		{name: "  its peak memory", unit: "MB", of: func(r flowResult) float64 { return r.load.megabytes() }},
		{name: "live changes", unit: "changes/s", atLeast: 0.99 * changesPerSecond, of: func(r flowResult) float64 { return r.live.rate() }},
		{name: "  commit to row, p99", unit: "ms", atMost: 100, of: delay(99)},
		{name: "  its median", unit: "ms", of: delay(50)},
		{name: "  their CPU time", unit: "µs/change", of: func(r flowResult) float64 { return r.live.cpuEach() }},
	}
}

func measureFlow(ctx context.Context, out io.Writer, t trial, runs int) (err error) {
	cluster, err := dbtest.StartCluster()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Close()) }()
	results, err := repeat(runs, func(int) (flowResult, error) {
		w := &warehouse{server{Cluster: cluster}}
		if err := w.open(ctx); err != nil {
			return flowResult{}, err
		}
		r, err := t.runFlow(ctx, w)
		return r, errors.Join(err, w.drop(context.WithoutCancel(ctx)))
	})
	if err != nil {
		return err
	}
	return tabulate(out, t.rows, flowFigures(), results)
}

func (t trial) runFlow(ctx context.Context, w *warehouse) (r flowResult, err error) {
	r.rows = t.rows
	if err := t.configure(channelConfig); err != nil {
		return r, err
	}
	all, ids := slices.Collect(customers(t.rows)), make([]string, t.rows)
	if _, err := t.push(ctx, all, ids, 0, pushSize, 1); err != nil {
		return r, err
	}
	// Whatever else the pushes have left to do is no loadResult of the load.
	if _, err := t.sync(ctx); err != nil {
		return r, err
	}
	flow := fmt.Sprintf("flows:\n  warehouse: {connector: postgres, dsn: %q}\n", w.URL(database))
	if err := t.configure(channelConfig + flow); err != nil {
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
func (t trial) edit(ctx context.Context, w *warehouse, all []customer) (loadResult, error) {
	order := rand.New(rand.NewPCG(5, 6)).Perm(len(all))[:min(len(all), mostChanges)]
	if err := w.listen(ctx); err != nil {
		return loadResult{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, mostChanges/changesPerSecond*time.Second+time.Minute)
	defer cancel()
	var arrived map[string]time.Duration
	var arrivals errgroup.Group
	arrivals.Go(func() (err error) {
		arrived, err = w.awaitRows(ctx, len(order))
		return err
	})
	l := load{role: shopRole(), clients: editors, calls: len(order), records: len(order), every: time.Second / changesPerSecond}
	l.finish = arrivals.Wait
	p, err := t.underLoad(ctx, l, func(ctx context.Context, c caller, n int) error {
		all[order[n]][street] += ", rear"
		body, err := pushBody(all, order[n], order[n]+1)
		if err != nil {
			return err
		}
		return c.call(ctx, "POST", pushPath, bytes.NewReader(body), &struct{}{})
	})
	cancel()
	_ = arrivals.Wait() // Its error is in err, unless the calls have failed first.
	p.took = slices.Sorted(maps.Values(arrived))
	return p, err
}
