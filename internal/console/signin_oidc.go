package console

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/auth"
	"github.com/syncline/syncline/internal/openid"
)

const (
	providerPath = signInPath + "/oidc"
	callbackPath = providerPath + "/callback"
	// attemptLifetime is how long a person may take at the provider.
	attemptLifetime = 15 * time.Minute
)

func leaveForProvider(v *visit) error {
	cfg := v.Hub.Config().Listener.OIDC
	if cfg == nil {
		return noProvider()
	}
	next := ownPage(v.Request.URL.Query().Get("next"))
	provider, err := openid.Discover(v.ctx, cfg)
	if err != nil {
		return v.turnBack(next, err, "Try again in a moment, or use a token.")
	}
	defer provider.Close()
	a := openid.NewAttempt()
	kept := url.Values{"state": {a.State}, "nonce": {a.Nonce}, "verifier": {a.Verifier}, "next": {next}}
	attemptCookie.set(v, kept.Encode(), attemptLifetime)
	return v.redirect(provider.URL(a, origin(v.Call).String()+callbackPath))
}

// returnFromProvider answers with a redirect either way, which takes the provider's code out of the address bar.
func returnFromProvider(v *visit) error {
	cfg := v.Hub.Config().Listener.OIDC
	if cfg == nil {
		return noProvider()
	}
	kept, _ := url.ParseQuery(attemptCookie.take(v)) // What is missing fails the check.
	a := openid.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	next, answer := kept.Get("next"), v.Request.URL.Query()
	if err := a.Check(answer); err != nil {
		v.NoteRefusal("oidc_attempt")
		return v.turnBack(next, err, "Start again from here.")
	}
	provider, err := openid.Discover(v.ctx, cfg)
	if err != nil {
		return v.turnBack(next, err, "Try again in a moment, or use a token.")
	}
	defer provider.Close()
	person, err := provider.Finish(v.ctx, a, origin(v.Call).String()+callbackPath, answer)
	if err != nil {
		v.NoteRefusal("oidc_proof")
		return v.turnBack(next, err, "Try again, or ask an admin to compare `oidc` in the config with the provider's settings.")
	}
	session, err := auth.SignInPerson(v.ctx, v.Hub, person)
	if errors.Is(err, auth.ErrNoRole) {
		v.NoteRefusal("no_role")
	}
	switch {
	case errors.Is(err, auth.ErrNoRole) && len(person.Groups) == 0:
		return v.turnBack(next, fmt.Errorf("you have no role in this hub: the provider names no group of %s in the claim `%s`", person.Name, cfg.Claim),
			"Ask an admin to put you in a group, or to check `oidc.claim` in the config.")
	case errors.Is(err, auth.ErrNoRole):
		return v.turnBack(next, fmt.Errorf("you have no role in this hub: no group of %s has one", person.Name),
			"Ask an admin to put you in a group that `oidc.roles` in the config lists.")
	case err != nil:
		return err
	}
	return v.enter(session, next)
}

// turnBack shows the sign-in page again, with why the provider's way has failed.
func (v *visit) turnBack(next string, reason error, remedy string) error {
	return v.report(withNext(signInPath, next), flash{bad, sentence(reason.Error()) + " " + remedy})
}

func noProvider() error {
	return api.NewProblem(http.StatusNotFound, "not_found", "this hub has no OpenID provider", "sign in with a token, or add `oidc` to the config")
}
