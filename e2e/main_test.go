// Package e2e_test runs the real binary against real databases, and judges it by what they hold.
package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	// Without this import, `go test` would reuse a cached result after the binary has changed.
	_ "github.com/syncline/syncline"
	"github.com/syncline/syncline/internal/dbtest"
)

var (
	binary  string
	servers dbtest.Shared
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "syncline-e2e")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(dir, "syncline")
	if err = build(); err == nil {
		m.Run()
	}
	if err := errors.Join(err, servers.Close(), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

// build gives the binary the race detector if the tests have it.
func build() error {
	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.CommandContext(context.Background(), "go", "build", fmt.Sprint("-race=", race), "-buildvcs=false", "-o", binary, "../cmd/syncline")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
