package postgres

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/internal/store"
)

// Holder is the id of the DB, that of the process, and where that means something.
func (l *lease) Holder() store.Holder {
	return store.Holder(fmt.Sprintf("%s %d %s", l.db.id, os.Getpid(), processSpace()))
}

// MayLive can only be sure of a process that has run beside this one. To the server, one that has died
// looks like one whose connection has broken.
func (l *lease) MayLive(earlier store.Holder) bool {
	if earlier == "" || earlier == l.Holder() {
		return false
	}
	parts := strings.Fields(string(earlier))
	if len(parts) != 3 || parts[2] != processSpace() {
		return true
	}
	pid, err := strconv.Atoi(parts[1])
	return err != nil || !hasEnded(pid)
}

// processSpace is alike for the processes that see each other's ids: those of one container, or of none,
// since their machine started. It is empty where the system is not Linux.
func processSpace() string {
	host, hostErr := os.Hostname()
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, namespaceErr := os.Readlink("/proc/self/ns/pid")
	if errors.Join(hostErr, bootErr, namespaceErr) != nil {
		return ""
	}
	return strconv.FormatUint(xxhash.Sum64String(host+string(boot)+namespace), 16)
}

func hasEnded(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }() // It only closes a handle.
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
