package main

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSynclineMustMeetEachTargetAgainstBucardo(t *testing.T) {
	// Of a hundred edits, the last two make the p99.
	hundred := func(usual, slow time.Duration) delays { return append(slices.Repeat(delays{usual}, 98), slow, slow) }
	bulk := usage{wall: 12 * time.Second}
	bucardo := turn{inserts: bulk, updates: bulk, edits: hundred(48*time.Millisecond, 92*time.Millisecond), lost: 10}
	all := trial{}.peers()[:2]
	for about, c := range map[string]struct {
		change func(*turn)
		want   error
	}{
		"just enough": {func(*turn) {}, nil},
		"more CPU":    {func(r *turn) { r.inserts.cpu = time.Hour }, nil},
		"p50":         {func(r *turn) { r.edits = hundred(25*time.Millisecond, 46*time.Millisecond) }, errMissed},
		"p99":         {func(r *turn) { r.edits = hundred(24*time.Millisecond, 47*time.Millisecond) }, errMissed},
		"inserts":     {func(r *turn) { r.inserts.wall++ }, errMissed},
		"updates":     {func(r *turn) { r.updates.wall++ }, errMissed},
		"a lost edit": {func(r *turn) { r.lost = 1 }, errMissed},
	} {
		ours := turn{inserts: bulk, updates: bulk, edits: hundred(24*time.Millisecond, 46*time.Millisecond)}
		c.change(&ours)
		var out strings.Builder
		if err := compare(&out, 100, all, [][]turn{{bucardo}, {ours}}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v for\n%s", about, err, c.want, &out)
		}
	}
}
