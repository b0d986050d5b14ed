package enrich

import (
	"sync"
	"time"

	"github.com/syncline/syncline/internal/post"
)

const (
	// A service is down once so many calls in a row have used up their tries. An error status proves less
	// than silence does, since some rows may bring it about that happen to be neighbours.
	downAfterSilences = atOnce
	downAfterFailures = 4 * atOnce
	// downFor is how long calls then fail at once.
	downFor = 10 * time.Second
)

// health tells a service that is down from one that fails for some records.
type health struct {
	mu sync.Mutex
	// answers counts the tries that showed the service to be working.
	answers int
	// The calls that have failed with no such answer since they began, and those of them that met silence.
	failures, silences int
	// down is why the service was taken for down, until it answers again. It is not asked before until.
	down  *post.Failure
	until time.Time
}

// admit returns why a call is not to be made, or else what to pass to failed.
func (h *health) admit(now time.Time) (began int, down *post.Failure) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if now.Before(h.until) {
		return 0, h.down
	}
	return h.answers, nil
}

// doubted reports whether the service has not answered since it was taken for down. A call then gets one try.
func (h *health) doubted() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.down != nil
}

func (h *health) answered() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answers++
	h.failures, h.silences, h.down, h.until = 0, 0, nil, time.Time{}
}

// failed notes a call that has used up its tries. Such calls are slow, so they come to fill all slots
// and end together even if they are few. Hence one does not count if another was answered meanwhile.
func (h *health) failed(began int, f *post.Failure, now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.answers != began {
		return
	}
	if h.failures++; f.Status == 0 {
		h.silences++
	}
	if h.failures >= downAfterFailures || h.silences >= downAfterSilences {
		h.down, h.until = f, now.Add(downFor)
	}
}

// giveUp takes the service for down on its own word.
func (h *health) giveUp(f *post.Failure, now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.down, h.until = f, now.Add(downFor)
}
