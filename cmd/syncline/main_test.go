package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"syncline": main}) }

func TestScripts(t *testing.T) { testscript.Run(t, scripts("script")) }

// These start with the config and the databases of testdata/orders instead: a shop that has one order with
// two lines, books that are empty, and a flat list of people with their companies.
func TestScriptsOfRelatedData(t *testing.T) {
	params := scripts("related")
	params.Setup = func(env *testscript.Env) error {
		return copyFixture(env, filepath.Join("testdata", "orders"), "shop", "books", "flat")
	}
	testscript.Run(t, params)
}

// scripts run the program as a user would. Each starts with the config and the two databases of
// testdata, in which Bob is in both, Ann only in the CRM, and Cleo only in the ERP.
func scripts(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 filepath.Join("testdata", dir),
		RequireExplicitExec: true,
		Setup:               setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await":   positive(await),
			"capture": positive(capture),
			"exits":   positive(exits),
			"finish":  positive(finish),
			"insist":  positive(insist),
			"lock":    positive(lock),
			"replace": positive(replace),
			"signal":  positive(sendSignal),
			"sql":     positive(runSQL),
			"stall":   positive(stall),
			"start":   positive(start),
			"unlock":  positive(unlock),
		},
	}
}

// A stage is what a script has running in the background.
type stage struct {
	process *process
	unlock  func()
}

type stageKey struct{}

func stageOf(ts *testscript.TestScript) *stage { return ts.Value(stageKey{}).(*stage) }

func setUp(env *testscript.Env) error { return copyFixture(env, "testdata", "crm", "erp") }

func copyFixture(env *testscript.Env, dir string, databases ...string) error {
	env.Values[stageKey{}] = &stage{}
	// The race detector otherwise sleeps for a second at each exit.
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	for _, name := range databases {
		schema, err := os.ReadFile(filepath.Join(dir, name+".sql"))
		if err != nil {
			return err
		}
		if _, err := query(filepath.Join(env.WorkDir, name+".db"), string(schema)); err != nil {
			return err
		}
	}
	config, err := os.ReadFile(filepath.Join(dir, "syncline.yaml"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(env.WorkDir, "syncline.yaml"), config, 0o666)
}

func positive(cmd func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		cmd(ts, args)
	}
}

// exits STATUS PROGRAM ARG... is like exec, but wants exactly that exit status.
func exits(ts *testscript.TestScript, args []string) {
	wantStatus(ts, args[0], ts.Exec(args[1], args[2:]...))
	if stderr := ts.ReadFile("stderr"); strings.Contains(stderr, "goroutine ") {
		ts.Fatalf("the program printed a stack trace")
	}
}

func wantStatus(ts *testscript.TestScript, want string, err error) {
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != want {
		ts.Fatalf("exit status %d, want %s", got, want)
	}
}

// capture NAME PATTERN [FILE] sets a variable to the pattern's first group in a file, or else in the last standard output.
func capture(ts *testscript.TestScript, args []string) {
	file := append(args, "stdout")[2]
	match := compile(ts, args[1]).FindStringSubmatch(ts.ReadFile(file))
	if match == nil {
		ts.Fatalf("no match for %#q in %s", args[1], file)
	}
	ts.Setenv(args[0], match[1])
}

// replace FILE OLD NEW changes the first OLD in a file. In NEW, \n is a line break.
func replace(ts *testscript.TestScript, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+strings.ReplaceAll(args[2], `\n`, "\n")+after), 0o666))
}

// stall NAME sets a variable to the URL of a REST service that has no records, and never answers a write.
func stall(ts *testscript.TestScript, args []string) {
	ended := make(chan struct{})
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method != http.MethodGet {
			<-ended
		}
		fmt.Fprint(w, "[]")
	}))
	ts.Defer(func() {
		close(ended)
		service.Close()
	})
	ts.Setenv(args[0], service.URL)
}

func compile(ts *testscript.TestScript, pattern string) *regexp.Regexp {
	re, err := regexp.Compile("(?m)" + pattern)
	ts.Check(err)
	return re
}
