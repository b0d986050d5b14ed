package api

import (
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/syncline/syncline/internal/auth"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/metrics"
)

// readyTimeout is how long the store may take to answer a probe.
const readyTimeout = 2 * time.Second

// monitorRoutes are those for load balancers and Prometheus. A scraper must pass both a rule and admit.
func (r *Router) monitorRoutes(scrapers Rule, admit func(*Call) error) {
	r.Mount(Plain{Pattern: "GET /healthz", Rule: Public(), Handle: func(w http.ResponseWriter, _ *http.Request, _ *Call) error { return sayOK(w) }})
	r.Mount(Plain{Pattern: "GET /readyz", Rule: Public(), Handle: r.ready})

	m := metrics.New()
	r.Watch(func(x Exchange) { m.Answered(x.Route, x.Status, x.Took) })
	r.Mount(Plain{Pattern: "GET /metrics", Rule: scrapers, Handle: func(w http.ResponseWriter, req *http.Request, c *Call) error {
		if err := admit(c); err != nil {
			return err
		}
		return m.Scrape(w, req, c.Hub.Vitals)
	}})
}

// admitByConfig is for a process that has no store to keep tokens in.
func (c *Call) admitByConfig() error {
	const remedy = "set `metrics_token` in the config of this process, and send it as `Authorization: Bearer TOKEN`"
	switch secret, ok := c.secret(); {
	case !ok:
		return c.challenge("no_token", "the request has no token", remedy)
	case subtle.ConstantTimeCompare([]byte(secret), []byte(c.Hub.Config().Listener.MetricsToken)) != 1:
		c.NoteRefusal(TokenCode(auth.ErrUnknown))
		return c.challenge(TokenCode(auth.ErrUnknown), auth.ErrUnknown.Error(), remedy)
	default:
		return nil
	}
}

// ready has no token to go by, so it passes on no error's text.
func (r *Router) ready(w http.ResponseWriter, req *http.Request, c *Call) error {
	ctx, cancel := context.WithTimeout(req.Context(), readyTimeout)
	defer cancel()
	switch err := c.Hub.Ready(ctx); {
	case err == nil:
		return sayOK(w)
	case errors.Is(err, engine.ErrOtherConfig), req.Context().Err() != nil:
		return err
	default:
		if r.storeFailures.isDue() {
			r.log.ErrorContext(ctx, "the store has failed a probe", "reason", err)
		}
		return NewProblem(http.StatusServiceUnavailable, "store_down", "the hub's store does not answer", "the log of serve has the reason")
	}
}

func sayOK(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, err := io.WriteString(w, "ok\n")
	return err
}
