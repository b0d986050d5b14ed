package sqlite_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

// storeVariable turns the test binary into another process on the store that it names.
const storeVariable = "SYNCLINE_TEST_STORE"

func TestMain(m *testing.M) {
	if path := os.Getenv(storeVariable); path != "" {
		obey(context.Background(), path)
		return
	}
	m.Run()
}

// obey carries out one command for each line of input. It answers each, and its own start, with a line.
func obey(ctx context.Context, path string) {
	var s *store.Store
	var leases []store.HeldLease
	fmt.Println("ok")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var err error
		switch lines.Text() {
		case "open":
			var db *sqlite.DB
			db, err = sqlite.Open(ctx, path)
			s = store.New(db)
		case "lease":
			var lease store.HeldLease
			lease, err = s.Acquire(ctx, "crm", false)
			leases = append(leases, lease)
		case "write":
			err = s.Update(ctx, queueJob)
		}
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println("ok")
	}
	for _, lease := range leases {
		lease.Release()
	}
}

type process struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Scanner
}

func startProcess(t *testing.T, path string) *process {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), storeVariable+"="+path), os.Stderr
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	p := &process{cmd, in, bufio.NewScanner(out)}
	t.Cleanup(p.kill)
	p.awaitOK(t)
	return p
}

func (p *process) do(t *testing.T, commands ...string) {
	t.Helper()
	for _, command := range commands {
		_, err := fmt.Fprintln(p.in, command)
		check(t, err)
		p.awaitOK(t)
	}
}

func (p *process) awaitOK(t *testing.T) {
	t.Helper()
	if p.out.Scan(); p.out.Text() != "ok" {
		t.Fatalf("the other process answered %q", p.out.Text())
	}
}

// kill may be called again, so neither error is news.
func (p *process) kill() { _, _ = p.cmd.Process.Kill(), p.cmd.Wait() }
