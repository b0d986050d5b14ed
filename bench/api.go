package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
)

// An apiResult is one measurement of the API. Each load has had a serve of its own, so that its CPU time is known.
type apiResult struct {
	batches, singles, reads loadResult
}

func apiFigures() []figure[apiResult] {
	return []figure[apiResult]{
		{name: "pushes of 1,000", unit: "records/s", atLeast: 5_000, of: func(r apiResult) float64 { return r.batches.rate() }},
		{name: "  their CPU time", unit: "µs/record", of: func(r apiResult) float64 { return r.batches.cpuEach() }},
		{name: "single pushes, 32 clients", unit: "records/s", atLeast: 2_000, of: func(r apiResult) float64 { return r.singles.rate() }},
		{name: "  their CPU time", unit: "µs/record", of: func(r apiResult) float64 { return r.singles.cpuEach() }},
		{name: "  their p99", unit: "µs", of: func(r apiResult) float64 { return r.singles.took.percentile(99) }},
		{name: "read by id, p99", unit: "µs", atMost: 5_000, of: func(r apiResult) float64 { return r.reads.took.percentile(99) }},
		{name: "  its median", unit: "µs", of: func(r apiResult) float64 { return r.reads.took.percentile(50) }},
		{name: "  its CPU time", unit: "µs/record", of: func(r apiResult) float64 { return r.reads.cpuEach() }},
	}
}

func measureAPI(ctx context.Context, out io.Writer, t trial, runs int) error {
	results, err := repeat(runs, func(int) (apiResult, error) { return t.runAPI(ctx) })
	if err != nil {
		return err
	}
	return tabulate(out, t.rows, apiFigures(), results)
}

func (t trial) runAPI(ctx context.Context) (r apiResult, err error) {
	if err := t.configure(channelConfig); err != nil {
		return r, err
	}
	all, ids := t.customersToPush()
	if r.batches, r.singles, err = t.pushBothWays(ctx, all, ids, 1); err != nil {
		return r, err
	}
	if r.reads, err = t.read(ctx, all, ids, r.singles.records); err != nil {
		return r, err
	}
	return r, os.RemoveAll(t.dir)
}

// read gets customers at random. Each must have the values that were pushed.
func (t trial) read(ctx context.Context, all []customer, ids []string, count int) (loadResult, error) {
	order := rand.New(rand.NewPCG(3, 4)).Perm(len(all))
	return t.underLoad(ctx, load{role: []string{"reader"}, clients: 1, calls: count, records: count}, func(ctx context.Context, c caller, n int) error {
		var record struct{ Fields map[string]string }
		if err := c.call(ctx, "GET", "/v1/domains/customer/records/"+ids[order[n]], nil, &record); err != nil {
			return err
		}
		for name, want := range all[order[n]].fields() {
			if got := record.Fields[name]; got != want {
				return fmt.Errorf("customer %d has %s %q, not %q", order[n], name, got, want)
			}
		}
		return nil
	})
}
