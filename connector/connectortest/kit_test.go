package connectortest

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/syncline/syncline/connector"
)

func TestSoundConnectorPasses(t *testing.T) {
	Run(t, func(*testing.T) Harness { return memoryHarness("") })
}

func TestEachFlawIsCaught(t *testing.T) {
	for f, check := range map[flaw]string{
		dropsLastPage:     "scans many pages",
		foldsKeys:         "keys are exact",
		ignoresContext:    "reads end with their context",
		stripsQuotes:      "echoes",
		swapsReceipts:     "creates",
		clearsAbsent:      "absent is not null",
		hidesTruncation:   "tells what it truncated",
		stopsAtRefusal:    "one refusal stops nothing else",
		ignoresExpect:     "loses a race with a user",
		foldsExpect:       "loses a race with a user",
		upserts:           "never revives a deleted row",
		skipsDeletes:      "deletes",
		movesOverARow:     "moves a row to another key",
		copiesToMove:      "moves a row to another key",
		respellsInFeed:    "echoes",
		skipsBetweenPages: "feeds many pages",
		startsAtOpening:   "resumes from a cursor",
		guessesCursor:     "admits a lost cursor",
	} {
		failed, _ := outcomes(t, func() Harness { return memoryHarness(f) })
		if !slices.Contains(failed, check) {
			t.Errorf("a connector that %s fails %q, want it to fail %q", f, failed, check)
		}
	}
}

// readOnly hides every ability of a source's tables but Scan and Get.
type readOnly struct{ connector.Source }

func (s readOnly) Table(spec connector.TableSpec) (connector.Table, error) {
	table, err := s.Source.Table(spec)
	return struct{ connector.Table }{table}, err
}

func TestOnlyImplementedAbilitiesAreTested(t *testing.T) {
	failed, passed := outcomes(t, func() Harness {
		h := memoryHarness(ignoresExpect)
		open := h.Connector
		h.Connector = func(spec connector.SourceSpec) (connector.Source, error) {
			source, err := open(spec)
			return readOnly{source}, err
		}
		return h
	})
	want := []string{"reads what a user writes", "scans many pages", "keys are exact", "reads awkward text", "reads end with their context"}
	if len(failed) > 0 || !slices.Equal(passed, want) {
		t.Errorf("failed %q and passed %q, want only to pass %q", failed, passed, want)
	}
}

// outcomes runs every check, and returns the names of those that were not skipped.
func outcomes(t *testing.T, newHarness func() Harness) (failed, passed []string) {
	for _, c := range checks() {
		r := &recorder{T: t}
		var wg sync.WaitGroup
		wg.Go(func() {
			c.run(newTrial(r, newHarness()))
			passed = append(passed, c.name)
		})
		if wg.Wait(); r.failed {
			failed = append(failed, c.name)
		}
	}
	return failed, passed
}

// A recorder ends a check as testing.T would, without failing the test.
type recorder struct {
	*testing.T
	failed bool
}

func (r *recorder) Fatalf(string, ...any) {
	r.failed = true
	runtime.Goexit()
}

func (*recorder) Skipf(string, ...any) { runtime.Goexit() }
