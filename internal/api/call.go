package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/syncline/syncline/internal/auth"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/hub"
)

// A Call is a request that its route's rule has admitted.
type Call struct {
	// Hub masks what the caller may not see, and knows only its domains. It stays open until the answer is written, be that a stream.
	Hub *hub.Hub
	// Caller is zero on a public route. Its Name is the `by` of a use case.
	Caller  auth.Identity
	Limits  config.Limits
	Request *http.Request

	route    *Plain
	response *response
	ticket   *ticket
	refusals *refusals
}

func (c *Call) run() error {
	c.response.patience = c.Limits.ClientTimeout
	if c.Request.ContentLength != 0 {
		// The server skips over a body that nobody reads, and must not wait for that for ever either.
		c.response.readBy(time.Now().Add(c.Limits.ClientTimeout))
	}
	// A probe must be answered however busy the hub is.
	if !c.route.Rule.public {
		ctx := c.Request.Context()
		if err := c.ticket.enter(c.Limits); err != nil {
			return err
		}
		if err := c.admit(ctx); err != nil {
			return err
		}
		if err := c.ticket.assign(c.Caller.Name, c.Limits); err != nil {
			return err
		}
		c.Request = c.Request.WithContext(hub.WithActor(ctx, hub.Actor{Name: c.Caller.Name, Via: c.via()}))
	}
	return c.route.Handle(c.response, c.Request, c)
}

// admit finds out who calls, and whether they may.
func (c *Call) admit(ctx context.Context) error {
	caller, err := c.identify(ctx)
	if err != nil {
		return err
	}
	c.Caller, c.Hub = caller, c.Hub.As(caller.Viewer())
	return c.route.Rule.check(c, c.Request)
}

func (c *Call) identify(ctx context.Context) (auth.Identity, error) {
	if front := c.route.Front; front != nil {
		return front.Identify(c)
	}
	secret, ok := c.secret()
	if !ok {
		return auth.Identity{}, c.challenge("no_token", "the request has no token", "send `Authorization: Bearer TOKEN`; `syncline token create` makes one")
	}
	caller, err := auth.Verify(ctx, c.Hub, secret)
	if code := TokenCode(err); code != "" {
		c.NoteRefusal(code)
		return auth.Identity{}, c.challenge(code, err.Error(), "`syncline token list` shows the tokens, and `syncline token create` makes one")
	}
	return caller, err
}

func (c *Call) via() string {
	if front := c.route.Front; front != nil {
		return front.Via
	}
	return "api"
}

func (c *Call) secret() (string, bool) {
	if _, password, ok := c.Request.BasicAuth(); ok {
		return password, c.route.Basic
	}
	scheme, secret, _ := strings.Cut(c.Request.Header.Get("Authorization"), " ")
	secret = strings.TrimSpace(secret)
	return secret, strings.EqualFold(scheme, "Bearer") && secret != ""
}

func (c *Call) challenge(code, detail, remedy string) *Problem {
	scheme := "Bearer"
	if c.route.Basic {
		scheme, remedy = "Basic", "send a token from `syncline token create` as the password of HTTP Basic"
	}
	return NewProblem(http.StatusUnauthorized, code, detail, remedy).withHeader("WWW-Authenticate", scheme+` realm="syncline"`)
}
