package e2e_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/porttest"
)

const examples = "../examples"

// TestExamples runs the transcript in each example's README. The index says how to write one.
func TestExamples(t *testing.T) {
	t.Parallel()
	index := readFile(t, filepath.Join(examples, "README.md"))
	entries, err := os.ReadDir(examples)
	check(t, err)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(index, "]("+entry.Name()+")") {
				t.Error("examples/README.md does not list this example")
			}
			dir := copyExample(t, filepath.Join(examples, entry.Name()))
			follow(t, dir, "README.md")
		})
	}
}

// TestWalkThroughs does what the pages say that a reader is to type along with.
func TestWalkThroughs(t *testing.T) {
	t.Parallel()
	for _, name := range walkThroughs() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			text := freePorts{}.replace(t, readFile(t, filepath.Join("../docs", name)))
			check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			follow(t, dir, name)
		})
	}
}

func walkThroughs() []string { return []string{"tutorial.md", "datahub.md"} }

// follow goes through a page in dir. It saves each block whose first line is a comment with just a file's
// name, and enters the commands of each console block.
func follow(t *testing.T, dir, name string) {
	fileName := regexp.MustCompile(`^(?:#|--) (\w+\.\w+)\n`)
	terminal, entered := newTerminal(t, dir), 0
	for _, block := range readPage(t, filepath.Join(dir, name)).blocks {
		if file := fileName.FindStringSubmatch(block.text); file != nil {
			check(t, os.WriteFile(filepath.Join(dir, file[1]), []byte(block.text), 0o600))
			continue
		}
		if strings.HasPrefix(block.text, "$ ") != (block.language == "console") {
			t.Fatalf("%s:%d: a command belongs in a console block, and output below its command", name, block.line)
		}
		for _, e := range block.exchanges() {
			got, err := terminal.enter(e.command)
			if err != nil || !shows(e.output, got) {
				t.Fatalf("%s:%d: $ %s\nerror: %v\ngot:\n%s\nwant:\n%s", name, e.line, e.command, err, got, e.output)
			}
			entered++
		}
	}
	if entered == 0 {
		t.Fatalf("%s has no console block with a command", name)
	}
}

// copyExample leaves out what somebody who has tried the example has made. A Go workspace goes on leading to the checkout.
func copyExample(t *testing.T, from string) string {
	dir, files, ports := t.TempDir(), os.DirFS(from), freePorts{}
	ignored, _ := fs.ReadFile(files, ".gitignore") // Most have none.
	checkout, err := filepath.Abs("..")
	check(t, err)
	check(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || strings.HasPrefix(filepath.Ext(path), ".db"):
			return err
		case slices.Contains(strings.Fields(string(ignored)), "/"+strings.Split(path, "/")[0]):
			return nil
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(dir, path), 0o700)
		}
		text := ports.replace(t, readFile(t, filepath.Join(from, path)))
		if path == "go.work" {
			text = strings.Replace(text, "../..", strconv.Quote(checkout), 1)
		}
		return os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600)
	}))
	return dir
}

// freePorts gives each loopback address a free port, since the one that is written may be in use by another program.
type freePorts map[string]string

func (free freePorts) replace(t *testing.T, text string) string {
	return regexp.MustCompile(`127\.0\.0\.1:\d+`).ReplaceAllStringFunc(text, func(address string) string {
		if free[address] == "" {
			free[address] = freeAddress(t)
		}
		return free[address]
	})
}

func freeAddress(t *testing.T) string { return fmt.Sprint("127.0.0.1:", porttest.Port(t)) }

// shows reports whether a transcript's text stands for the output. In it, … is any one word or part of a word,
// short of a quote or a tag. The number of spaces does not count, since the width of a table's columns depends on those words.
func shows(text, output string) bool {
	tidy := func(s string) string {
		lines := strings.Split(strings.TrimSpace(s), "\n")
		for i, line := range lines {
			lines[i] = strings.Join(strings.Fields(line), " ")
		}
		return strings.Join(lines, "\n")
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(tidy(text)), "…", `[^\s"<]+`)
	return regexp.MustCompile("^" + pattern + "$").MatchString(tidy(output))
}

func TestATranscriptHidesOnlyWhatItMarks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text, output string
		want         bool
	}{
		{"g…  1.50\n", "g06d6vu7na0001      1.50\n", true},
		{"g…  1.50\n", "g06d6vu7na0001  1250\n", false},
		{"… ok\n", "not at all ok\n", false},
		{`{"id":"…"}`, `{"id":"g1","more":"x"}`, false},
		{"a\n", "a\nb\n", false},
		{"a\nb\n", "a b\n", false},
		{"", "a\n", false},
	} {
		equal(t, fmt.Sprintf("whether %q shows %q", c.text, c.output), shows(c.text, c.output), c.want)
	}
}
