package main

import (
	"database/sql"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOnlyIntactDataIsAccepted(t *testing.T) {
	for statement, intact := range map[string]bool{
		"UPDATE customer SET id = -id":                                        true,
		"DELETE FROM customer WHERE id = 7":                                   false,
		"INSERT INTO customer DEFAULT VALUES":                                 false,
		"UPDATE customer SET credit_limit = credit_limit || '0' WHERE id = 7": false,
	} {
		path := filepath.Join(t.TempDir(), "crm.db")
		db, err := sql.Open("sqlite", path)
		if err := errors.Join(err, createSource(t.Context(), path, 20)); err != nil {
			t.Fatal(err)
		}
		_, err = db.ExecContext(t.Context(), statement)
		if err := errors.Join(err, db.Close()); err != nil {
			t.Fatal(err)
		}
		if err := verifySource(t.Context(), path, 20); (err == nil) != intact {
			t.Errorf("after %s: %v", statement, err)
		}
	}
}

func TestTheMedianMustMeetEachTarget(t *testing.T) {
	good := syncResult{rows: 150_000, first: usage{wall: 50 * time.Second}, unchanged: usage{wall: 1500 * time.Millisecond, peakRSS: 300e6}, storeBytes: 150e6}
	good.plan = usage{wall: 75 * time.Second, peakRSS: 300e6}
	good.verify = good.plan
	for about, worsen := range map[string]func(*syncResult){
		"first sync":      func(r *syncResult) { r.first.wall++ },
		"unchanged":       func(r *syncResult) { r.unchanged.wall++ },
		"memory":          func(r *syncResult) { r.unchanged.peakRSS++ },
		"store":           func(r *syncResult) { r.storeBytes++ },
		"plan":            func(r *syncResult) { r.plan.wall++ },
		"plan's memory":   func(r *syncResult) { r.plan.peakRSS++ },
		"verify":          func(r *syncResult) { r.verify.wall++ },
		"verify's memory": func(r *syncResult) { r.verify.peakRSS++ },
	} {
		bad := good
		worsen(&bad)
		if err := tabulate(io.Discard, good.rows, syncFigures(), []syncResult{good, bad, good}); err != nil {
			t.Errorf("%s, one bad run of three: %v", about, err)
		}
		if err := tabulate(io.Discard, good.rows, syncFigures(), []syncResult{bad, good, bad}); !errors.Is(err, errMissed) {
			t.Errorf("%s, two bad runs of three: %v", about, err)
		}
	}
}

func TestTheAPIMustMeetEachTarget(t *testing.T) {
	// One read in a hundred may be slow.
	reads := func(slow int) loadResult {
		return loadResult{records: 200, took: append(slices.Repeat([]time.Duration{5 * time.Millisecond}, 200-slow), slices.Repeat([]time.Duration{time.Second}, slow)...)}
	}
	pushes := func(records int) loadResult {
		return loadResult{records: records, wall: time.Second, took: []time.Duration{1}}
	}
	for _, c := range []struct {
		result apiResult
		want   error
	}{
		{apiResult{pushes(5000), pushes(2000), reads(2)}, nil},
		{apiResult{pushes(4999), pushes(2000), reads(2)}, errMissed},
		{apiResult{pushes(5000), pushes(1999), reads(2)}, errMissed},
		{apiResult{pushes(5000), pushes(2000), reads(3)}, errMissed},
	} {
		var out strings.Builder
		if err := tabulate(&out, 5000, apiFigures(), []apiResult{c.result}); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v for\n%s", err, c.want, &out)
		}
	}
}

func TestAFlowMustMeetEachTarget(t *testing.T) {
	result := func(rows, changes int, delay time.Duration) flowResult {
		return flowResult{rows, usage{wall: time.Second}, loadResult{records: changes, wall: time.Second, took: []time.Duration{delay}}}
	}
	for _, c := range []struct {
		result flowResult
		want   error
	}{
		{result(20_000, 200, 100*time.Millisecond), nil},
		{result(19_999, 200, 100*time.Millisecond), errMissed},
		{result(20_000, 197, 100*time.Millisecond), errMissed},
		{result(20_000, 200, 101*time.Millisecond), errMissed},
	} {
		var out strings.Builder
		if err := tabulate(&out, c.result.rows, flowFigures(), []flowResult{c.result}); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v for\n%s", err, c.want, &out)
		}
	}
}
