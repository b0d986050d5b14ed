package dbtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// A home is a server's private folder, and the account that its programs run as.
type home struct {
	dir string
	// owner is nil unless the tests run as root, which database servers refuse to be.
	owner *syscall.Credential
	guard *guard
}

func newHome() (*home, error) {
	owner, err := unprivileged()
	if err != nil {
		return nil, err
	}
	// Not testing.TB.TempDir: its parent is closed to other users, and too long for a socket's path.
	dir, err := os.MkdirTemp("", "dbtest")
	if err != nil {
		return nil, err
	}
	h := &home{dir: dir, owner: owner}
	if err := h.own(dir); err != nil {
		return nil, err
	}
	// The pause lets a server that is being killed at the same moment let go of its files.
	h.guard, err = newGuard(`sleep 1; rm -rf "$1"`, dir)
	return h, err
}

func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("find a user to run the server as: %w", err)
	}
	uid, err := strconv.Atoi(nobody.Uid)
	if err != nil {
		return nil, err
	}
	gid, err := strconv.Atoi(nobody.Gid)
	if err != nil {
		return nil, err
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) own(path string) error {
	if h.owner == nil {
		return nil
	}
	return os.Chown(path, int(h.owner.Uid), int(h.owner.Gid))
}

func (h *home) writeFile(name, content string) error {
	if err := os.WriteFile(h.path(name), []byte(content), 0o600); err != nil {
		return err
	}
	return h.own(h.path(name))
}

// command prepares a program that sees none of the caller's PG* or MYSQL_* variables.
func (h *home) command(argv []string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Dir = h.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.dir, "TMPDIR=" + h.dir, "TZ=UTC", "LC_ALL=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.owner}
	return cmd
}

// run runs a program to its end.
func (h *home) run(argv ...string) error {
	if out, err := h.command(argv).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", argv[0], err, out)
	}
	return nil
}

// log returns what the server has printed since it was last started.
func (h *home) log() string {
	text, err := os.ReadFile(h.path(logFile))
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func (h *home) remove() error {
	defer h.guard.dismiss()
	return os.RemoveAll(h.dir)
}
