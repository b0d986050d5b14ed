package alert

import (
	"time"

	"github.com/syncline/syncline/internal/post"
	"github.com/syncline/syncline/internal/store"
)

const (
	// An alert is tried again after firstWait, and after twice as long each time, up to longestWait.
	// The webhook itself can ask for up to longestPause.
	firstWait    = 250 * time.Millisecond
	longestWait  = time.Minute
	longestPause = time.Hour
	// Whoever waits for the webhook gives up after maxTries, or if one try and its wait take patience.
	maxTries = 3
	patience = 5 * time.Second
	// maxOvertaken is how many later alerts the webhook must have taken, for an alert to be held at fault.
	maxOvertaken = 3
)

// nextTrouble returns what a try, which has just failed, makes of the trouble before it.
func nextTrouble(t store.AlertTrouble, f *post.Failure, began, now time.Time) store.AlertTrouble {
	wait := min(firstWait<<min(t.Tries, 16), longestWait)
	t.Tries++
	t.Reason = "the webhook " + f.What
	t.RetryAt, t.Throttled = now.Add(max(wait, min(f.RetryAfter, longestPause))), f.RetryAfter > wait
	t.GaveUp = t.Tries >= maxTries || t.RetryAt.Sub(began) >= patience
	return t
}
