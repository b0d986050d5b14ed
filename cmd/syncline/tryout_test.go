//go:build unix

package main

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/console/browsertest"
)

// A tryout is a running `syncline demo`, and a browser that has followed its link.
type tryout struct {
	*browsertest.Browser
	t   *testing.T
	dir string
}

func startTryout(t *testing.T) tryout {
	t.Helper()
	dir := t.TempDir()
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), "syncline", "--json", "demo", dir)
	cmd.Stderr, cmd.Cancel = &log, func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = patience
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait() // It only tells that the test's context has ended.
		if t.Failed() || !cmd.ProcessState.Success() {
			t.Errorf("the demo has ended with %v, and logged:\n%s", cmd.ProcessState, &log)
		}
	})
	var printed struct{ Console string }
	for lines := json.NewDecoder(out); printed.Console == ""; {
		if err := lines.Decode(&printed); err != nil {
			t.Fatal("the demo has printed no link:", err)
		}
	}
	link, err := url.Parse(printed.Console)
	if err != nil {
		t.Fatal(err)
	}
	b := browsertest.Start(t, "http://"+link.Host)
	b.Open(link.RequestURI())
	return tryout{b, t, dir}
}

// holds waits until a query of one of the demo's databases gives some rows, which have | between their columns.
func (d tryout) holds(database, statement string, rows ...string) {
	d.t.Helper()
	var got string
	var err error
	if want := strings.Join(rows, "\n") + "\n"; !eventually(func() bool {
		got, err = query(filepath.Join(d.dir, database+".db"), statement)
		return got == want
	}) {
		d.t.Fatalf("%s: %s gives\n%swant\n%slast error: %v", database, statement, got, want, err)
	}
}

// edit is what a user of one of the demo's databases does.
func (d tryout) edit(database, statement string) {
	d.t.Helper()
	if _, err := query(filepath.Join(d.dir, database+".db"), statement); err != nil {
		d.t.Fatal(err)
	}
}
