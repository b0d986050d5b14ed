package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// patience is how long anything may take to arrive.
	patience = 15 * time.Minute
	// bulkPoll is how often a source is asked for rows whose delay need not be known more exactly.
	bulkPoll = 20 * time.Millisecond
)

// until asks at an interval whether something holds.
func until(ctx context.Context, every time.Duration, what string, holds func() (bool, error)) error {
	for began := time.Now(); time.Since(began) < patience && ctx.Err() == nil; time.Sleep(every) {
		if ok, err := holds(); ok || err != nil {
			return err
		}
	}
	return errors.Join(fmt.Errorf("gave up waiting for %s", what), ctx.Err())
}
