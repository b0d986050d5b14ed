package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/syncline/syncline/internal/corpus"
)

// A trial is one first sync of a shuffled set, in a new folder.
type trial struct {
	binary, dir string
	set         corpus.Set
}

type result struct {
	corpus.Grade
	// cases counts the rows left for review. They match nothing.
	cases     int
	wall, cpu time.Duration
	// peakRSS is an upper bound: Linux reports this process's own peak instead, if that is higher.
	peakRSS int64
}

func (t trial) run(ctx context.Context) (r result, err error) {
	if err := t.prepare(ctx); err != nil {
		return r, err
	}
	began := time.Now()
	_, process, err := t.command(ctx, "sync")
	if err != nil {
		return r, err
	}
	r.wall, r.cpu = time.Since(began), process.UserTime()+process.SystemTime()
	if r.peakRSS = process.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS != "darwin" {
		r.peakRSS *= 1024
	}
	records, err := t.records(ctx)
	if err != nil {
		return r, err
	}
	cases, _, err := t.command(ctx, "cases", "--json")
	r.Grade, r.cases = t.set.Grade(records), bytes.Count(cases, []byte("\n"))
	return r, errors.Join(err, os.RemoveAll(t.dir))
}

func (t trial) prepare(ctx context.Context) error {
	if len(t.set.Rows) == 0 {
		return errors.New("the set has no rows")
	}
	if err := os.Mkdir(t.dir, 0o700); err != nil {
		return err
	}
	for source := 1; source <= sourcesOf(t.set); source++ {
		if err := createSource(ctx, filepath.Join(t.dir, fileOf(source)), t.set, source); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(t.dir, "syncline.yaml"), []byte(configOf(t.set)), 0o600)
}

// records returns for each row a number that stands for its golden record, or 0 if it has none.
func (t trial) records(ctx context.Context) ([]int, error) {
	export, _, err := t.command(ctx, "export", "thing")
	if err != nil {
		return nil, err
	}
	records, number := make([]int, len(t.set.Rows)), 0
	for line := range bytes.Lines(export) {
		var record struct {
			Links []struct {
				Key int `json:"key,string"`
			} `json:"links"`
		}
		if err := json.Unmarshal(line, &record); err != nil {
			return nil, fmt.Errorf("syncline export: %w", err)
		}
		number++
		for _, l := range record.Links {
			records[l.Key] = number
		}
	}
	return records, nil
}

// command runs the binary, and returns what it printed.
func (t trial) command(ctx context.Context, args ...string) ([]byte, *os.ProcessState, error) {
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, t.binary, args...)
	cmd.Dir, cmd.Stderr = t.dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, nil, fmt.Errorf("syncline %s: %w\n%s", args[0], err, &complaints)
	}
	return out, cmd.ProcessState, nil
}
