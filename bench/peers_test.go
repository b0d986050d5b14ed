package main

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestSynclineMustMeetEachTargetAgainstBucardo(t *testing.T) {
	// Of a hundred edits, the last two make the p99.
	delays := func(usual, slow time.Duration) part {
		p := part{took: make([]time.Duration, 100)}
		for i := range p.took {
			if p.took[i] = usual; i >= 98 {
				p.took[i] = slow
			}
		}
		return p
	}
	bulk := usage{wall: 12 * time.Second}
	bucardo := heat{inserts: bulk, updates: bulk, edits: delays(48*time.Millisecond, 92*time.Millisecond), lost: 10}
	all := trial{}.contestants()[:2]
	for about, c := range map[string]struct {
		change func(*heat)
		want   error
	}{
		"just enough": {func(*heat) {}, nil},
		"more CPU":    {func(h *heat) { h.inserts.cpu = time.Hour }, nil},
		"p50":         {func(h *heat) { h.edits = delays(25*time.Millisecond, 46*time.Millisecond) }, errMissed},
		"p99":         {func(h *heat) { h.edits = delays(24*time.Millisecond, 47*time.Millisecond) }, errMissed},
		"inserts":     {func(h *heat) { h.inserts.wall++ }, errMissed},
		"updates":     {func(h *heat) { h.updates.wall++ }, errMissed},
		"a lost edit": {func(h *heat) { h.lost = 1 }, errMissed},
	} {
		ours := heat{inserts: bulk, updates: bulk, edits: delays(24*time.Millisecond, 46*time.Millisecond)}
		c.change(&ours)
		var out strings.Builder
		if err := compare(&out, 100, all, [][]heat{{bucardo}, {ours}}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v for\n%s", about, err, c.want, &out)
		}
	}
}
