package demo

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Shell is what the user can type.
type Shell struct {
	// Program is the command that starts this program.
	Program string
	// HasSQLite says that the sqlite3 program is installed.
	HasSQLite bool
}

// FindShell looks at how this process was started, and at what is installed.
func FindShell() Shell {
	_, err := exec.LookPath("sqlite3")
	return Shell{Program: program(os.Args[0]), HasSQLite: err == nil}
}

// program returns how to start again what was started under a name. What `go run` builds lies in a folder
// of its own making. That path works while the demo runs, but nobody would like to read it.
func program(name string) string {
	source := "./cmd/" + strings.TrimSuffix(filepath.Base(name), ".exe")
	if _, err := os.Stat(source); err == nil && strings.Contains(name, "go-build") {
		return "go run " + Quote(source)
	}
	return Quote(name)
}

// Quote returns text as one word of a shell's command.
func Quote(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
