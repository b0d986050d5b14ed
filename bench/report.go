package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

var errMissed = errors.New("a target was missed")

// A figure is one line of the report. It has one limit or none.
type figure[R any] struct {
	name, unit      string
	of              func(R) float64
	atLeast, atMost float64
}

// Each rate counts a customer once, although both sources hold it.
func figures() []figure[result] {
	return []figure[result]{
		{name: "first sync", unit: "rows/s", atLeast: 3_000, of: func(r result) float64 { return float64(r.rows) / r.first.wall.Seconds() }},
		{name: "  its CPU time", unit: "ms", of: func(r result) float64 { return float64(r.first.cpu.Milliseconds()) }},
		{name: "unchanged sync", unit: "rows/s", atLeast: 100_000, of: func(r result) float64 { return float64(r.rows) / r.unchanged.wall.Seconds() }},
		{name: "  its CPU time", unit: "ms", of: func(r result) float64 { return float64(r.unchanged.cpu.Milliseconds()) }},
		{name: "peak memory", unit: "MB", atMost: 300, of: result.peakMegabytes},
		{name: "store", unit: "bytes/record", atMost: 1_000, of: result.bytesPerRecord},
		{name: "plan", unit: "% of first sync", atMost: 150, of: func(r result) float64 { return r.share(r.plan) }},
		{name: "  its peak memory", unit: "MB", atMost: 300, of: func(r result) float64 { return float64(r.plan.peakRSS) / 1e6 }},
		{name: "verify", unit: "% of first sync", atMost: 150, of: func(r result) float64 { return r.share(r.verify) }},
		{name: "  its peak memory", unit: "MB", atMost: 300, of: func(r result) float64 { return float64(r.verify.peakRSS) / 1e6 }},
	}
}

func (r result) peakMegabytes() float64 {
	return float64(max(r.first.peakRSS, r.unchanged.peakRSS)) / 1e6
}

func (r result) bytesPerRecord() float64 { return float64(r.storeBytes) / float64(r.rows) }

// share returns how long something took, in percent of the first sync.
func (r result) share(u usage) float64 { return 100 * u.wall.Seconds() / r.first.wall.Seconds() }

func report(out io.Writer, results []result) error {
	return tabulate(out, results[0].rows, figures(), results)
}

// tabulate prints each figure, and fails if its median misses its target.
func tabulate[R any](out io.Writer, rows int, figures []figure[R], results []R) error {
	var missed error
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d rows\tmedian of %d\trange\ttarget\n", rows, len(results))
	for _, f := range figures {
		values := sorted(results, f.of)
		target, met := f.judge(median(values))
		if !met {
			target, missed = target+": MISSED", errMissed
		}
		fmt.Fprintf(w, "%s\t%.0f %s\t%.0f to %.0f\t%s\n", f.name, median(values), f.unit, values[0], values[len(values)-1], target)
	}
	return errors.Join(w.Flush(), missed)
}

func (f figure[R]) judge(value float64) (target string, met bool) {
	switch {
	case f.atLeast > 0:
		return fmt.Sprintf("at least %.0f", f.atLeast), value >= f.atLeast
	case f.atMost > 0:
		return fmt.Sprintf("at most %.0f", f.atMost), value <= f.atMost
	default:
		return "none", true
	}
}

func sorted[R any](results []R, of func(R) float64) []float64 {
	values := make([]float64, len(results))
	for i, r := range results {
		values[i] = of(r)
	}
	slices.Sort(values)
	return values
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }
