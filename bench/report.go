package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

var errMissed = errors.New("a target was missed")

// A figure is one line of the report. It has one limit or none.
type figure[R any] struct {
	name, unit      string
	of              func(R) float64
	atLeast, atMost float64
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

// delays are in order of length.
type delays []time.Duration

// percentile returns the microseconds that so many in a hundred do not exceed.
func (d delays) percentile(n int) float64 { return float64(d[(len(d)*n-1)/100].Microseconds()) }
