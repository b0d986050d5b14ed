package e2e_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mvdan.cc/sh/v3/interp"
)

// TestDocsShowOnlyCommandsThatSucceed enters each sh block on a copy of one synced hub, which has the names that the pages use.
func TestDocsShowOnlyCommandsThatSucceed(t *testing.T) {
	t.Parallel()
	h := &hub{t: t, dir: copyExample(t, "testdata/manual")}
	follow(t, h.dir, "README.md")
	token, _ := h.run(0, "token", "create", "manual", "--role", "admin")
	variables := fmt.Sprintf("export ERP_URL=erp.db TOKEN=%s\n", strings.TrimSpace(token))
	// A reader would put in times of their own.
	own := strings.NewReplacer("--since 2026-01-31T09:30 --until 2026-01-31T09:45", "--since 1h --until "+time.Now().UTC().Add(time.Hour).Format("2006-01-02T15:04"))

	var ran atomic.Int32
	t.Cleanup(func() {
		if want := int32(60); ran.Load() < want {
			t.Errorf("%d commands were run, want at least %d", ran.Load(), want)
		}
	})
	for _, p := range lookUpPages(t) {
		for _, block := range p.blocks {
			if block.language != "sh" {
				continue
			}
			t.Run(fmt.Sprint(filepath.Base(p.path), ":", block.line), func(t *testing.T) {
				t.Parallel()
				r := &reader{ran: &ran, address: freeAddress(t)}
				r.terminal = newTerminal(t, copyHub(t, h.dir, block.text), r.exec)
				r.try(variables + own.Replace(block.text))
			})
		}
	}
}

// copyHub gives a script that writes a first config only the sources.
func copyHub(t *testing.T, from, script string) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(from)))
	if strings.Contains(script, "syncline init") {
		check(t, os.Remove(filepath.Join(dir, "syncline.yaml")))
		check(t, os.Remove(filepath.Join(dir, "hub.db")))
	}
	return dir
}

// A reader answers yes to every question, and has serve running by the time that it calls curl.
type reader struct {
	*terminal
	ran     *atomic.Int32
	address string
	serving bool
}

// try ends the test at the first command that fails.
func (r *reader) try(script string) {
	script = strings.NewReplacer("127.0.0.1:8420", r.address, "serve &\n", "serve\n").Replace(script)
	if screen, err := r.enter("set -e\n" + script); err != nil {
		r.t.Fatalf("%v in:\n%s\nafter:\n%s", err, script, screen)
	}
}

// exec passes over every program but syncline and curl, such as go, sudo and docker; over a command that names
// another server than the hub; and over the demo, which runs until it is stopped and has tests of its own.
func (r *reader) exec(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	isHub := func(arg string) bool { return strings.HasPrefix(arg, "http://"+r.address+"/") }
	isOutside := func(arg string) bool { return strings.Contains(arg, "://") && !isHub(arg) }
	return func(ctx context.Context, args []string) error {
		switch {
		case slices.ContainsFunc(args, isOutside):
		case args[0] == "curl" && slices.ContainsFunc(args, isHub):
			r.ran.Add(1)
			if err := r.serve(nil); err != nil {
				return err
			}
			return next(ctx, append(args, "--silent", "--show-error", "--fail-with-body"))
		case args[0] == "syncline" && !slices.Contains(args, "demo"):
			r.ran.Add(1)
			switch cmd, err := parseCommand(args[1:]); {
			case err != nil: // The program will say so itself.
			case cmd.Name() == "serve":
				return r.serve(args[2:])
			case cmd.Flag("yes") != nil:
				args = append(args, "--yes")
			}
			return next(ctx, args)
		}
		return passOver(ctx)
	}
}

// serve leaves it running in the background until the test ends.
func (r *reader) serve(flags []string) error {
	if r.serving {
		return nil
	}
	r.serving = true
	line, err := r.startService(binary(r.t), slices.Concat([]string{"serve"}, flags, []string{"--listen", r.address}))
	if err == nil && !strings.Contains(line, "msg=serving") {
		return fmt.Errorf("serve says: %s", line)
	}
	return err
}

// passOver hands on its input, so that the command before it in a pipeline can finish.
func passOver(ctx context.Context) error {
	shell := interp.HandlerCtx(ctx)
	if shell.Stdin == nil {
		return nil
	}
	_, err := io.Copy(shell.Stdout, shell.Stdin)
	return err
}
