// Matching measures how well the real binary finds duplicates with a learned rule and default settings.
// It loads each set into SQLite sources, with no labels, new keys and shuffled rows, and grades what sync links.
//
// The public sets are read from the folder that $SYNCLINE_DATA names, and skipped without it.
//
//	go run ./bench/matching [-sets regexp] [-seed 1] [-shuffles 1] [-scale 1]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
)

type options struct {
	sets           *regexp.Regexp
	seed, shuffles uint64
	scale          float64
	data           string
}

func main() {
	o := options{sets: regexp.MustCompile(""), data: os.Getenv("SYNCLINE_DATA")}
	flag.TextVar(o.sets, "sets", regexp.MustCompile(""), "measure only the sets whose names match this `regexp`")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the first shuffle")
	flag.Uint64Var(&o.shuffles, "shuffles", 1, "how many orders of each set to measure")
	flag.Float64Var(&o.scale, "scale", 1, "a factor for the size of the generated sets")
	flag.Parse()
	if o.shuffles < 1 || o.scale <= 0 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "matching:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, o options) (err error) {
	dir, err := os.MkdirTemp("", "syncline-matching")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	binary := filepath.Join(dir, "syncline")
	if text, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/syncline/syncline/cmd/syncline").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, text)
	}

	fmt.Fprintln(out, "set             seed    rows  true pairs  wrong pairs  precision  recall      F1  review  seconds    CPU    MB")
	for _, entry := range catalogue(o) {
		if !o.sets.MatchString(entry.name) {
			continue
		}
		set, err := entry.load()
		if errors.Is(err, errNoData) {
			fmt.Fprintf(out, "%-15s skipped: %v\n", entry.name, err)
			continue
		}
		if err != nil {
			return fmt.Errorf("%s: %w", entry.name, err)
		}
		for seed := o.seed; seed < o.seed+o.shuffles; seed++ {
			r, err := trial{binary, filepath.Join(dir, "trial"), set.Shuffled(seed)}.run(ctx)
			if err != nil {
				return fmt.Errorf("%s, seed %d: %w", entry.name, seed, err)
			}
			fmt.Fprintf(out, "%-15s %4d %7d %11d %12d %10.4f %7.4f %7.4f %7d %8.1f %6.1f %5d\n",
				entry.name, seed, len(set.Rows), r.True, r.Found-r.Right, r.Precision(), r.Recall(), r.F1(),
				r.cases, r.wall.Seconds(), r.cpu.Seconds(), r.peakRSS/1e6)
		}
	}
	return nil
}
