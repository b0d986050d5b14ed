package query

import (
	"context"
	"time"

	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/store"
)

// A Period is a span of time and what happened in it. All changes of a run count for the time at which it began.
type Period struct {
	From time.Time
	store.Activity
}

// Activity returns n periods of one length, oldest first, of which the last has now in it.
// As with Runs, a viewer who is limited to some domains gets only what belongs to their mappings.
func (r *Reader) Activity(ctx context.Context, now time.Time, length time.Duration, n int) ([]Period, error) {
	mappings := r.mappingsInReach()
	periods := make([]Period, n)
	for i := range periods {
		from := now.UTC().Truncate(length).Add(time.Duration(i+1-n) * length)
		activity, err := r.store.Activity(ctx, engine.FirstID(from), engine.FirstID(from.Add(length)), mappings, Reach/n)
		if err != nil {
			return nil, err
		}
		periods[i] = Period{from, activity}
	}
	return periods, nil
}
