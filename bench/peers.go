package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
)

// A peer keeps the target's table the same as the source's.
type peer struct {
	name string
	// twoWay says that it also carries edits back.
	twoWay bool
	// ours says that it must meet the targets.
	ours bool
	// start returns what ends it and removes all that it has made outside the two databases.
	start func(context.Context, *serverPair) (stop func() error, _ error)
	// purge, if set, is the statement that clears out what it keeps in a database of past changes.
	purge string
}

// peers has first the one that the others are compared with.
func (t trial) peers() []peer {
	return []peer{
		{name: "Bucardo", twoWay: true, start: startBucardo, purge: purgeBucardo},
		{name: "Syncline, SQLite store", twoWay: true, ours: true, start: t.startWithSQLite},
		{name: "Syncline, PostgreSQL store", twoWay: true, ours: true, start: t.startWithPostgres},
		{name: "logical replication", start: subscribe},
	}
}

// A comparison is one line of the report, in which less is better.
type comparison struct {
	name string
	of   func(turn) float64
	// share is how much of Bucardo's figure Syncline may take, or zero for any.
	share float64
}

func comparisons() []comparison {
	return []comparison{
		{"one edit, p50, ms", func(r turn) float64 { return r.edits.percentile(50) / 1000 }, 0.5},
		{"one edit, p99, ms", func(r turn) float64 { return r.edits.percentile(99) / 1000 }, 0.5},
		{"inserts, s", func(r turn) float64 { return r.inserts.wall.Seconds() }, 1},
		{"  CPU time, s", func(r turn) float64 { return r.inserts.cpu.Seconds() }, 0},
		{"updates, s", func(r turn) float64 { return r.updates.wall.Seconds() }, 1},
		{"  CPU time, s", func(r turn) float64 { return r.updates.cpu.Seconds() }, 0},
	}
}

// measurePeers lets the peers take turns, so that a change in the machine's speed meets them all.
func measurePeers(ctx context.Context, out io.Writer, t trial, runs int) (err error) {
	pair, err := startServerPair(t.rows)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pair.close()) }()
	all := t.peers()
	turns := make([][]turn, len(all))
	for run := 1; run <= runs; run++ {
		for i, p := range all {
			r, err := pair.takeTurn(ctx, p)
			if err != nil {
				return fmt.Errorf("run %d, %s: %w", run, p.name, err)
			}
			fmt.Fprintf(os.Stderr, "run %d, %s: inserts %s, updates %s\n", run, p.name, r.inserts, r.updates)
			turns[i] = append(turns[i], r)
		}
	}
	return compare(out, t.rows, all, turns)
}

// compare prints each median with its ratio to that of the first peer, and fails if one of ours misses a target.
func compare(out io.Writer, rows int, all []peer, turns [][]turn) error {
	var missed error
	verdict := func(p peer, met bool) string {
		if met || !p.ours {
			return ""
		}
		missed = errMissed
		return " MISSED"
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d rows, median of %d", rows, len(turns[0]))
	for _, p := range all {
		fmt.Fprintf(w, "\t%s", p.name)
	}
	for _, m := range comparisons() {
		fmt.Fprintf(w, "\n%s", m.name)
		base := median(sorted(turns[0], m.of))
		for i, p := range all {
			value := median(sorted(turns[i], m.of))
			fmt.Fprintf(w, "\t%.1f (%.2f)%s", value, value/base, verdict(p, m.share == 0 || value <= m.share*base))
		}
	}
	fmt.Fprint(w, "\nconcurrent edits lost")
	for i, p := range all {
		if !p.twoWay {
			fmt.Fprint(w, "\tone way only")
			continue
		}
		lost := 0
		for _, r := range turns[i] {
			lost += r.lost
		}
		fmt.Fprintf(w, "\t%d of %d%s", lost, 2*min(clashes, rows)*len(turns[i]), verdict(p, lost == 0))
	}
	fmt.Fprintln(w)
	return errors.Join(w.Flush(), missed)
}
