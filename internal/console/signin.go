package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/auth"
)

const (
	signInPath = home + "signin"
	linkPath   = signInPath + "/link"
)

// Link returns the address that signs in to the hub at base, with a code from [auth.CreateLink].
func Link(base, code string) string {
	return base + linkPath + "?" + url.Values{"code": {code}}.Encode()
}

func (c *console) signInRoutes() {
	c.page(signInPath, api.Public(), showSignIn)
	c.form(signInPath, api.Public(), attempt(signInByToken))
	c.page(linkPath, api.Public(), attempt(signInByLink))
	c.page(providerPath, api.Public(), attempt(leaveForProvider))
	c.page(callbackPath, api.Public(), attempt(returnFromProvider))
	c.form(home+"signout", api.Public(), signOut)
}

// attempt puts a step of signing in under the limits of the gate.
func attempt(step func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		if err := v.BeginSignIn(); err != nil {
			return err
		}
		return step(v)
	}
}

type signInPage struct {
	Next string
	// Provider is the host of the OpenID provider, if there is one, and ProviderURL leads there.
	Provider, ProviderURL string
	Mistake               string
}

func newSignInPage(v *visit, next string) signInPage {
	page := signInPage{Next: ownPage(next)}
	if o := v.Hub.Config().Listener.OIDC; o != nil {
		issuer, _ := url.Parse(o.Issuer) // The config has checked it.
		// The attempt's cookie must be set at the origin that the provider sends the browser back to.
		page.Provider, page.ProviderURL = issuer.Host, origin(v.Call).String()+withNext(providerPath, next)
	}
	return page
}

func showSignIn(v *visit) error {
	page := newSignInPage(v, v.Request.URL.Query().Get("next"))
	if _, err := identify(v.Call); err == nil {
		return v.redirect(page.Next)
	}
	return v.render("signin", "Sign in", page)
}

func signInByToken(v *visit) error {
	page := newSignInPage(v, v.form.Get("next"))
	if at := origin(v.Call); at.Scheme == "https" && strings.HasPrefix(v.Request.Header.Get("Origin"), "http:") {
		// The browser would drop the cookie, and come back here without a word.
		return api.Forbidden("this hub keeps nobody signed in over plain HTTP", "sign in at "+at.String()+home)
	}
	session, err := auth.SignIn(v.ctx, v.Hub, strings.TrimSpace(v.form.Get("token")))
	switch {
	case api.TokenCode(err) != "", errors.Is(err, auth.ErrSourceToken):
		v.NoteRefusal(cmp.Or(api.TokenCode(err), "source_token"))
		page.Mistake = err.Error()
		return v.renderStatus(http.StatusForbidden, "signin", "Sign in", page)
	case err != nil:
		return err
	}
	return v.enter(session, page.Next)
}

// signInByLink answers with a redirect either way, which takes the code out of the address bar.
func signInByLink(v *visit) error {
	session, err := auth.SignInByLink(v.ctx, v.Hub, v.Request.URL.Query().Get("code"))
	switch {
	case errors.Is(err, auth.ErrNoLink):
		if _, err := identify(v.Call); err == nil {
			return v.redirect(home)
		}
		v.NoteRefusal("unknown_link")
		return v.report(signInPath, flash{warning, sentence(err.Error()) + " Start `syncline demo` again for a new one, or use a token."})
	case err != nil:
		return err
	case v.console.demo != nil:
		return v.enter(session, demoPath)
	}
	return v.enter(session, home)
}

// enter gives the browser a session in place of any that it has.
func (v *visit) enter(session auth.Session, next string) error {
	if err := auth.SignOut(v.ctx, v.Hub, auth.Session(sessionCookie.get(v.Call))); err != nil {
		return err
	}
	sessionCookie.set(v, string(session), auth.SessionLifetime)
	return v.redirect(ownPage(next))
}

func signOut(v *visit) error {
	if err := auth.SignOut(v.ctx, v.Hub, auth.Session(sessionCookie.get(v.Call))); err != nil {
		return err
	}
	sessionCookie.take(v)
	return v.done(signInPath, "You are signed out.")
}
