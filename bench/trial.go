package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A trial is the binary that is measured, and the folder that each run makes anew for it.
type trial struct {
	binary, dir string
	rows        int
	// moreNodes is how many further serves share a load.
	moreNodes int
}

// configure writes the config, and makes the folder if that is not there yet.
func (t trial) configure(config string) error {
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(t.path("syncline.yaml"), []byte(config), 0o600)
}

func (t trial) sync(ctx context.Context) (usage, error) { return t.measure(ctx, "sync") }

func (t trial) measure(ctx context.Context, name string) (usage, error) {
	cmd := t.command(ctx, name)
	began := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return usage{}, fmt.Errorf("syncline %s: %w\n%s", name, err, out)
	}
	return usageOf(cmd.ProcessState, began), nil
}

func (t trial) command(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, t.binary, append(args, "-c", t.path("syncline.yaml"))...)
}

func (t trial) path(name string) string { return filepath.Join(t.dir, name) }

// repeat returns the result of each run. They count from 1.
func repeat[R any](runs int, measure func(run int) (R, error)) ([]R, error) {
	results := make([]R, runs)
	for i := range results {
		var err error
		if results[i], err = measure(i + 1); err != nil {
			return nil, fmt.Errorf("run %d: %w", i+1, err)
		}
	}
	return results, nil
}
