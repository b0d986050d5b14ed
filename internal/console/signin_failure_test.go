package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/syncline/syncline/internal/api/apitest"
)

func TestRefusalsAreLoggedWithoutFillingTheLog(t *testing.T) {
	t.Parallel()
	const guess = "not-a-secret"
	for want, try := range map[string]func(*apitest.Site, *visitor){
		"via=api reason=unknown_token":     func(s *apitest.Site, _ *visitor) { s.Client(guess).Get("/v1/status").Want(401) },
		"via=console reason=unknown_token": func(_ *apitest.Site, v *visitor) { v.post("/console/signin", url.Values{"token": {guess}}).want(403) },
		"via=console reason=unknown_link":  func(_ *apitest.Site, v *visitor) { v.get("/console/signin/link?code=" + guess) },
		"via=console reason=oidc_attempt":  func(_ *apitest.Site, v *visitor) { v.get("/console/signin/oidc/callback?code=" + guess) },
	} {
		_, s := startWithProvider(t)
		v := newVisitor(t, s)
		for range 3 {
			try(s, v)
		}
		v.signIn(s.Admin.Token)
		log := s.Log()
		if !strings.Contains(log, want+" from=127.0.0.1:") || strings.Count(log, "credentials are refused") != 1 || strings.Contains(log, guess) {
			t.Errorf("want one line with %s, and no secret:\n%s", want, log)
		}
	}
}

func TestSignInsHaveTheShareOfOneToken(t *testing.T) {
	t.Parallel()
	asked, answer := make(chan struct{}), make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		close(asked)
		<-answer
	}))
	defer slow.Close()
	release := sync.OnceFunc(func() { close(answer) })
	s := startForSignIn(t, fmt.Sprintf("limits: {requests: 2}\noidc: {issuer: %q, client_id: hub, roles: {ops: admin}}", slow.URL))

	var waiting sync.WaitGroup
	defer waiting.Wait()
	defer release()
	waiting.Go(func() { newVisitor(t, s).get("/console/signin/oidc") })
	<-asked
	v := newVisitor(t, s)
	v.post("/console/signin", url.Values{"token": {s.Admin.Token}}).want(429, "sign-ins are under way")
	s.Admin.Get("/v1/status").Want(200)

	release()
	waiting.Wait()
	v.signIn(s.Admin.Token)
}
