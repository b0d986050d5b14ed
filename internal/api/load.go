package api

import (
	"fmt"
	"net/http"
	"sync"

	"github.com/syncline/syncline/internal/config"
)

// load counts what the requests under way have taken. Nothing waits for room: a queue would only be more to hold.
// The limits come with each request, so a reload changes them at once.
type load struct {
	mu              sync.Mutex
	requests, bytes int
	byToken         map[string]int
}

// A ticket is the share of one request in the load.
type ticket struct {
	load    *load
	entered bool
	token   string
	bytes   int
}

func (t *ticket) enter(limits config.Limits) error {
	t.load.mu.Lock()
	defer t.load.mu.Unlock()
	if t.load.requests >= limits.Requests {
		return overloaded(http.StatusServiceUnavailable, "requests", fmt.Sprintf("%d requests are under way", t.load.requests))
	}
	t.load.requests++
	t.entered = true
	return nil
}

// assign lets a token have half of all places, so that one runaway client does not shut out the others.
func (t *ticket) assign(token string, limits config.Limits) error {
	t.load.mu.Lock()
	defer t.load.mu.Unlock()
	if n := t.load.byToken[token]; 2*n >= limits.Requests {
		detail := "this token has %d requests under way, which is half of all that may be"
		if token == strangers {
			detail = "%d sign-ins are under way, which is half of all requests that may be"
		}
		return overloaded(http.StatusTooManyRequests, "requests", fmt.Sprintf(detail, n))
	}
	if t.load.byToken == nil {
		t.load.byToken = map[string]int{}
	}
	t.load.byToken[token]++
	t.token = token
	return nil
}

func (t *ticket) hold(bytes int, limits config.Limits) error {
	t.load.mu.Lock()
	defer t.load.mu.Unlock()
	if t.load.bytes+bytes > limits.Buffered {
		// Given back at once, or all who meet the limit in the same moment would be refused.
		t.load.bytes, t.bytes = t.load.bytes-t.bytes, 0
		return overloaded(http.StatusServiceUnavailable, "buffered", "the bodies of the requests under way leave no room for this one")
	}
	t.load.bytes += bytes
	t.bytes += bytes
	return nil
}

func (t *ticket) release() {
	t.load.mu.Lock()
	defer t.load.mu.Unlock()
	t.load.bytes -= t.bytes
	if t.entered {
		t.load.requests--
	}
	if t.token != "" {
		if t.load.byToken[t.token]--; t.load.byToken[t.token] == 0 {
			delete(t.load.byToken, t.token)
		}
	}
}

func overloaded(status int, limit, detail string) *Problem {
	p := NewProblem(status, "overloaded", detail, "nothing was done; send it again in a moment, or raise limits."+limit)
	p.Limit = limit
	return p
}
