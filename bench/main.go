// Bench measures the real binary: a first sync of generated customers from one SQLite source into
// an empty one, and then a sync with nothing changed. It exits with 1 if a figure misses its target.
//
//	go run ./bench [-rows 100000] [-runs 3]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

func main() {
	rows := flag.Int("rows", 100_000, "the number of customers")
	runs := flag.Int("runs", 3, "how often to measure")
	flag.Parse()
	if *rows < 1 || *runs < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*rows, *runs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(rows, runs int) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "syncline-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	binary := filepath.Join(dir, "syncline")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/syncline/syncline/cmd/syncline").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	var results []result
	for i := 1; i <= runs; i++ {
		r, err := trial{binary: binary, dir: filepath.Join(dir, fmt.Sprint(i)), rows: rows}.run(ctx)
		if err != nil {
			return fmt.Errorf("run %d: %w", i, err)
		}
		fmt.Fprintf(os.Stderr, "run %d: first sync %s, unchanged %s\n", i, r.first, r.unchanged)
		results = append(results, r)
	}
	return report(os.Stdout, results)
}
