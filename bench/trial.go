package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

//go:embed syncline.yaml
var config []byte

// A trial is one measurement, in a new folder.
type trial struct {
	binary, dir string
	rows        int
	// moreNodes is how many further serves share a load.
	moreNodes int
}

type result struct {
	rows             int
	first, unchanged usage
	plan, verify     usage
	storeBytes       int64
}

// usage is what one process took, from its start to its exit.
type usage struct {
	wall, cpu time.Duration
	peakRSS   int64
}

func (u usage) String() string {
	return fmt.Sprintf("%.2f s (CPU %.2f s)", u.wall.Seconds(), u.cpu.Seconds())
}

func measureSync(ctx context.Context, out io.Writer, t trial, runs int) error {
	var results []result
	for i := 1; i <= runs; i++ {
		r, err := t.run(ctx)
		if err != nil {
			return fmt.Errorf("run %d: %w", i, err)
		}
		fmt.Fprintf(os.Stderr, "run %d: plan %s, first sync %s, unchanged %s, verify %s\n", i, r.plan, r.first, r.unchanged, r.verify)
		results = append(results, r)
	}
	return report(out, results)
}

func (t trial) run(ctx context.Context) (r result, err error) {
	if err := t.prepare(ctx); err != nil {
		return r, err
	}
	if r.plan, err = t.plan(ctx); err != nil {
		return r, err
	}
	if err := t.syncTwice(ctx, &r); err != nil {
		return r, err
	}
	if r.verify, err = t.measure(ctx, "verify"); err != nil {
		return r, err
	}
	return r, errors.Join(t.checkSources(ctx), os.RemoveAll(t.dir))
}

// syncTwice measures the first sync, the store that it leaves, and a sync that finds no change.
func (t trial) syncTwice(ctx context.Context, r *result) (err error) {
	r.rows = t.rows
	if r.first, err = t.sync(ctx); err != nil {
		return err
	}
	if r.storeBytes, err = t.storeSize(); err != nil {
		return err
	}
	r.unchanged, err = t.sync(ctx)
	return err
}

func (t trial) prepare(ctx context.Context) error {
	if err := os.Mkdir(t.dir, 0o700); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(t.path("syncline.yaml"), config, 0o600),
		createSource(ctx, t.path("crm.db"), t.rows),
		createSource(ctx, t.path("erp.db"), 0),
	)
}

func (t trial) checkSources(ctx context.Context) error {
	return errors.Join(verifySource(ctx, t.path("crm.db"), t.rows), verifySource(ctx, t.path("erp.db"), t.rows))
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

// plan measures the form that does the most, which lists everything, and fails unless it creates each customer.
func (t trial) plan(ctx context.Context) (usage, error) {
	cmd, began := t.command(ctx, "plan", "--json"), time.Now()
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return usage{}, err
	}
	creates, lines := 0, bufio.NewScanner(out)
	for lines.Scan() {
		if bytes.HasPrefix(lines.Bytes(), []byte(`{"kind":"create"`)) {
			creates++
		}
	}
	if err := errors.Join(lines.Err(), out.Close(), cmd.Wait()); err != nil {
		return usage{}, fmt.Errorf("syncline plan: %w", err)
	}
	if creates != t.rows {
		return usage{}, fmt.Errorf("the plan creates %d rows, not %d", creates, t.rows)
	}
	return usageOf(cmd.ProcessState, began), nil
}

func (t trial) command(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, t.binary, append(args, "-c", t.path("syncline.yaml"))...)
}

func usageOf(p *os.ProcessState, began time.Time) usage {
	u := usage{wall: time.Since(began), cpu: p.UserTime() + p.SystemTime(), peakRSS: p.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		u.peakRSS *= 1024
	}
	return u
}

// storeSize counts the write-ahead log too, if the process has left one.
func (t trial) storeSize() (int64, error) {
	file, err := os.Stat(t.path("hub.db"))
	if err != nil {
		return 0, err
	}
	log, err := os.Stat(t.path("hub.db-wal"))
	if errors.Is(err, fs.ErrNotExist) {
		return file.Size(), nil
	}
	if err != nil {
		return 0, err
	}
	return file.Size() + log.Size(), nil
}

func (t trial) path(name string) string { return filepath.Join(t.dir, name) }
