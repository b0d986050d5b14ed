package api

import (
	"log/slog"
	"sync/atomic"
)

// strangers is the one caller that all sign-ins count as. No token has a space in its name.
const strangers = "signing in"

// BeginSignIn gives a request on a public route a place under limits.requests, as one with a token has while that is checked.
// All sign-ins together get the share of one token, so they cannot shut out those who are known.
// Call it once the body is read: a slow sender is to hold no place.
func (c *Call) BeginSignIn() error {
	if err := c.ticket.enter(c.Limits); err != nil {
		return err
	}
	return c.ticket.assign(strangers, c.Limits)
}

// NoteRefusal logs that a caller has not proved who they are. The reason is a code, and nothing that they have sent.
func (c *Call) NoteRefusal(reason string) {
	c.refusals.count.Add(1)
	if c.refusals.isDue() {
		c.refusals.log.WarnContext(c.Request.Context(), "a caller's credentials are refused",
			"via", c.via(), "reason", reason, "from", c.Request.RemoteAddr, "count", c.refusals.count.Swap(0))
	}
}

// refusals keeps a stranger from filling the log.
type refusals struct {
	reminder
	log *slog.Logger
	// count has those since the last line.
	count atomic.Int64
}
