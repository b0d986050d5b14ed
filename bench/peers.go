package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
)

// A contestant keeps the table of a track's target the same as that of its source.
type contestant struct {
	name string
	// twoWay says that it also carries edits back.
	twoWay bool
	// ours says that it must meet the targets.
	ours bool
	// start returns what ends it and removes all that it has made outside the two databases.
	start func(context.Context, *track) (stop func() error, _ error)
	// purge, if set, is the statement that clears out what it keeps in a database of past changes.
	purge string
}

// contestants has first the one that the others are compared with.
func (t trial) contestants() []contestant {
	return []contestant{
		{name: "Bucardo", twoWay: true, start: startBucardo, purge: purgeBucardo},
		{name: "Syncline, SQLite store", twoWay: true, ours: true, start: t.startWithSQLite},
		{name: "Syncline, PostgreSQL store", twoWay: true, ours: true, start: t.startWithPostgres},
		{name: "logical replication", start: subscribe},
	}
}

// A measure is one line of the comparison, in which less is better.
type measure struct {
	name string
	of   func(heat) float64
	// share is how much of Bucardo's figure Syncline may take, or zero for any.
	share float64
}

func measures() []measure {
	return []measure{
		{"one edit, p50, ms", func(h heat) float64 { return h.edits.percentile(50) / 1000 }, 0.5},
		{"one edit, p99, ms", func(h heat) float64 { return h.edits.percentile(99) / 1000 }, 0.5},
		{"inserts, s", func(h heat) float64 { return h.inserts.wall.Seconds() }, 1},
		{"  CPU time, s", func(h heat) float64 { return h.inserts.cpu.Seconds() }, 0},
		{"updates, s", func(h heat) float64 { return h.updates.wall.Seconds() }, 1},
		{"  CPU time, s", func(h heat) float64 { return h.updates.cpu.Seconds() }, 0},
	}
}

// measurePeers lets the contestants take turns, so that a change in the machine's speed meets them all.
func measurePeers(ctx context.Context, out io.Writer, t trial, runs int) (err error) {
	k, err := newTrack(t.rows)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, k.close()) }()
	all := t.contestants()
	heats := make([][]heat, len(all))
	for run := 1; run <= runs; run++ {
		for i, c := range all {
			h, err := k.race(ctx, c)
			if err != nil {
				return fmt.Errorf("run %d, %s: %w", run, c.name, err)
			}
			fmt.Fprintf(os.Stderr, "run %d, %s: inserts %s, updates %s\n", run, c.name, h.inserts, h.updates)
			heats[i] = append(heats[i], h)
		}
	}
	return compare(out, t.rows, all, heats)
}

// compare prints each median with its ratio to that of the first contestant, and fails if one of ours misses a target.
func compare(out io.Writer, rows int, all []contestant, heats [][]heat) error {
	var missed error
	verdict := func(c contestant, met bool) string {
		if met || !c.ours {
			return ""
		}
		missed = errMissed
		return " MISSED"
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d rows, median of %d", rows, len(heats[0]))
	for _, c := range all {
		fmt.Fprintf(w, "\t%s", c.name)
	}
	for _, m := range measures() {
		fmt.Fprintf(w, "\n%s", m.name)
		base := median(sorted(heats[0], m.of))
		for i, c := range all {
			value := median(sorted(heats[i], m.of))
			fmt.Fprintf(w, "\t%.1f (%.2f)%s", value, value/base, verdict(c, m.share == 0 || value <= m.share*base))
		}
	}
	fmt.Fprint(w, "\nconcurrent edits lost")
	for i, c := range all {
		if !c.twoWay {
			fmt.Fprint(w, "\tone way only")
			continue
		}
		lost := 0
		for _, h := range heats[i] {
			lost += h.lost
		}
		fmt.Fprintf(w, "\t%d of %d%s", lost, 2*clashes*len(heats[i]), verdict(c, lost == 0))
	}
	fmt.Fprintln(w)
	return errors.Join(w.Flush(), missed)
}
