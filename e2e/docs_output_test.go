package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// TestDocsShowOnlyOutputThatIsPrinted plays the scene of each page that shows output. testdata/scenes says how to write one.
func TestDocsShowOnlyOutputThatIsPrinted(t *testing.T) {
	t.Parallel()
	for _, p := range lookUpPages(t) {
		shown := p.outputs()
		if len(shown) == 0 {
			continue
		}
		name := filepath.Base(p.path)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			printed := play(t, strings.TrimSuffix(name, ".md")+".sh")
			for _, e := range shown {
				if !slices.ContainsFunc(printed, e.standsFor) {
					t.Errorf("%s:%d: the scene does not print this:\n%s", p.path, e.line, e.output)
				}
			}
			for _, e := range printed {
				if t.Failed() && e.output != "" {
					t.Logf("$ %s\n%s", e.command, e.output)
				}
			}
		})
	}
}

// outputs returns the exchanges of a page's transcripts, and one without a command for each block that is output alone.
func (p page) outputs() []exchange {
	var all []exchange
	for _, block := range p.blocks {
		switch isDiagram := strings.Contains(block.text, "─►"); {
		case block.exchanges() != nil:
			all = append(all, block.exchanges()...)
		case slices.Contains([]string{"", "console", "json", "xml"}, block.language) && !isDiagram:
			all = append(all, exchange{line: block.line, output: block.text})
		}
	}
	return all
}

// varying matches a generated id, a position, a hash, a time and a duration, of which a page shows samples.
var varying = regexp.MustCompile(`\b([a-v]?\d[0-9a-v]{12,}|\d{4}-\d\d-\d\dT[\d:.]+Z|(\d+m)?\d+s)\b`)

// standsFor reports whether what a page shows is all that was printed. A page may spread JSON and XML over lines.
func (e exchange) standsFor(printed exchange) bool {
	text := e.output
	if compact := new(bytes.Buffer); json.Compact(compact, []byte(text)) == nil {
		text = compact.String()
	} else if strings.HasPrefix(text, "<") {
		text = regexp.MustCompile(`>\s+<`).ReplaceAllString(text, "><")
	}
	return (e.command == "" || shows(varying.ReplaceAllString(e.command, "…"), printed.command)) &&
		shows(varying.ReplaceAllString(text, "…"), printed.output)
}

// play returns each command of a scene with what it has printed, and then each body that was posted to $HOOK_URL.
func play(t *testing.T, name string) []exchange {
	var (
		printed, posted []exchange
		mu              sync.Mutex
	)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A part of one stands for nothing.
		mu.Lock()
		defer mu.Unlock()
		posted = append(posted, exchange{command: "(posted)", output: string(body)})
		w.WriteHeader(http.StatusNoContent)
	}))
	t.Cleanup(hook.Close)
	dir := copyExample(t, "testdata/scenes")
	script := fmt.Sprintf("set -e\nexport HOOK_URL=%s\n. ./systems.sh\n%s", hook.URL, readFile(t, filepath.Join(dir, name)))
	scene, err := syntax.NewParser().Parse(strings.NewReader(script), name)
	check(t, err)
	terminal := newTerminal(t, dir)
	for _, statement := range scene.Stmts {
		command := script[statement.Pos().Offset():statement.End().Offset()]
		output, err := terminal.enter(command)
		if err != nil {
			t.Fatalf("%s: $ %s\n%s%v", name, command, output, err)
		}
		printed = append(printed, exchange{command: strings.TrimPrefix(command, "! "), output: output})
	}
	mu.Lock()
	defer mu.Unlock()
	return append(printed, posted...)
}

func TestOutputThatHasDriftedIsFound(t *testing.T) {
	t.Parallel()
	const record = `{"id":"g06d6vu7na0001","version":3,"name":"Bo Berg"}`
	for _, c := range []struct {
		shown, printed exchange
		want           bool
	}{
		{exchange{command: "undo r06ae3kq8g0007", output: "at 2026-01-31T09:30:02Z, 3m5s\n"}, exchange{command: "undo $RUN", output: "at 2027-02-01T00:00:00Z, 0s\n"}, true},
		{exchange{command: "get", output: "a\n"}, exchange{command: "why", output: "a\n"}, false},
		{exchange{output: "999 values\n"}, exchange{output: "998 values\n"}, false},
		{exchange{output: "a\n"}, exchange{output: "a\nb\n"}, false},
		{exchange{output: `{"id": "g05l7lvck30002",` + "\n" + ` "version": 3, "name": "Bo Berg"}`}, exchange{output: record}, true},
		{exchange{output: `{"id": "g05l7lvck30002", "name": "Bo Berg"}`}, exchange{output: record}, false},
	} {
		equal(t, fmt.Sprintf("whether %v stands for %v", c.shown, c.printed), c.shown.standsFor(c.printed), c.want)
	}
}
