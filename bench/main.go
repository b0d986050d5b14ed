// Bench measures the real binary, checks that the data arrived intact, and exits with 1 if a figure misses its target.
// docs/performance.md gives the method of each benchmark.
//
//	go run ./bench [-rows 100000] [-runs 3] [-binary FILE] [BENCHMARK]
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
	"slices"
)

type benchmark struct {
	name, about string
	measure     func(ctx context.Context, out io.Writer, t trial, runs int) error
}

// benchmarks has the default first.
func benchmarks() []benchmark {
	return []benchmark{
		{"sync", "a first sync between two SQLite sources, with a plan, an unchanged sync and a verify", measureSync},
		{"peers", "Syncline, Bucardo and logical replication between two PostgreSQL servers", measurePeers},
		{"scale", "the first and the unchanged sync, and both again with ten times the rows", measureScale},
		{"idle", "serve at rest, with five PostgreSQL sources", measureIdle},
		{"api", "pushes and reads over HTTP", measureAPI},
		{"nodes", "takeovers among three nodes on PostgreSQL, and pushes to one node and to three", measureNodes},
		{"flow", "a flow into PostgreSQL", measureFlow},
		{"search", "the search index and some searches, once and without targets", once(measureSearch)},
		{"large", "parents with many children, once and without targets", once(measureLarge)},
	}
}

func once(measure func(context.Context, io.Writer, trial) error) func(context.Context, io.Writer, trial, int) error {
	return func(ctx context.Context, out io.Writer, t trial, _ int) error { return measure(ctx, out, t) }
}

func main() {
	var t trial
	flag.IntVar(&t.rows, "rows", 100_000, "the number of customers, or of children")
	flag.StringVar(&t.binary, "binary", "", "measure this `file`, and not a build of the checkout")
	runs := flag.Int("runs", 3, "how often to measure")
	flag.Usage = printUsage
	flag.Parse()
	all := benchmarks()
	chosen := slices.IndexFunc(all, func(b benchmark) bool { return flag.NArg() == 0 || b.name == flag.Arg(0) })
	if t.rows < 1 || *runs < 1 || flag.NArg() > 1 || chosen < 0 {
		printUsage()
		os.Exit(2)
	}
	if err := run(all[chosen], t, *runs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func printUsage() {
	fmt.Fprintln(os.Stderr, "usage: go run ./bench [FLAG...] [BENCHMARK]")
	for _, b := range benchmarks() {
		fmt.Fprintf(os.Stderr, "  %-8s%s\n", b.name, b.about)
	}
	flag.PrintDefaults()
}

func run(b benchmark, t trial, runs int) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "syncline-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	if t.dir = filepath.Join(dir, b.name); t.binary == "" {
		t.binary = filepath.Join(dir, "syncline")
		if err := runToEnd(exec.CommandContext(ctx, "go", "build", "-o", t.binary, "github.com/syncline/syncline/cmd/syncline")); err != nil {
			return err
		}
	}
	return b.measure(ctx, os.Stdout, t, runs)
}

func runToEnd(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
