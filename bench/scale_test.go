package main

import (
	"errors"
	"io"
	"testing"
	"time"
)

func TestTenTimesTheRowsMustMeetEachTarget(t *testing.T) {
	good := scaleResult{
		small: syncResult{rows: 100, first: usage{wall: time.Second}, unchanged: usage{wall: time.Second}},
		large: syncResult{rows: 1000, first: usage{wall: 12 * time.Second, peakRSS: 500e6}, unchanged: usage{wall: 12 * time.Second}, storeBytes: 1e6},
	}
	if err := tabulate(io.Discard, 1000, scaleFigures(), []scaleResult{good}); err != nil {
		t.Errorf("at the limits: %v", err)
	}
	for about, worsen := range map[string]func(*syncResult){
		"first sync": func(r *syncResult) { r.first.wall++ },
		"unchanged":  func(r *syncResult) { r.unchanged.wall++ },
		"memory":     func(r *syncResult) { r.first.peakRSS++ },
		"store":      func(r *syncResult) { r.storeBytes++ },
	} {
		bad := good
		worsen(&bad.large)
		if err := tabulate(io.Discard, 1000, scaleFigures(), []scaleResult{bad}); !errors.Is(err, errMissed) {
			t.Errorf("%s: %v", about, err)
		}
	}
}
