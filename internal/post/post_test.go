package post_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/post"
)

func serve(t *testing.T, handle http.HandlerFunc) *httptest.Server {
	s := httptest.NewServer(handle)
	t.Cleanup(s.Close)
	return s
}

func failureOf(t *testing.T, e *post.Endpoint) *post.Failure {
	t.Helper()
	defer e.Close()
	_, err := e.Send(t.Context(), "hello", 100)
	f, ok := errors.AsType[*post.Failure](err)
	if !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	return f
}

func TestAFailureQuotesNoSecret(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, "no %s for %s:%s (%s), key %s, token %s, hook %s; error 1017",
			r.URL, user, password, r.Header.Get("Authorization"), r.URL.Query().Get("key"), r.Header.Get("X-Token")[7:], r.URL.Path[7:])
	})
	address := strings.Replace(s.URL, "//", "//ann:pw@", 1) + "/hooks/T0123456789?key=a%2Fb&v=1"
	endpoint := func() *post.Endpoint {
		return post.New(address, map[string]string{"X-Token": "Bearer abc"}, time.Minute)
	}
	const want = "answered 403 Forbidden: no ***?***&*** for *** (Basic ***), key ***, token ***, hook ***; error 1017"
	if got := failureOf(t, endpoint()).Error(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	s.Close()
	if f := failureOf(t, endpoint()); f.Error() != "cannot be reached: connect: connection refused" || !f.Passing() {
		t.Errorf("got %+v", *f)
	}
}

func TestAMessageIsCutAndAPageIsLeftOut(t *testing.T) {
	for body, want := range map[string]string{
		strings.Repeat("é", 100_000): strings.Repeat("é", 200) + "…",
		"a\x1b[2J\r\n\tb":            "a [2J b",
		"<html>Bad request</html>":   "",
	} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, http.StatusBadRequest) })
		if f := failureOf(t, post.New(s.URL, nil, time.Minute)); f.Message != want || f.Passing() {
			t.Errorf("got %+v, want the message %q", *f, want)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	if f := failureOf(t, post.New(s.URL, nil, time.Minute)); !strings.Contains(f.What, "redirects are not followed") || f.Passing() {
		t.Errorf("got %+v", *f)
	}
}

func TestTheTimeOutCoversAReplyThatStalls(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, "{")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	if f := failureOf(t, post.New(s.URL, nil, 50*time.Millisecond)); f.What != "did not answer within 50ms" || !f.Passing() {
		t.Errorf("got %+v", *f)
	}
}

func TestRetryAfterMayBeADate(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	if got := failureOf(t, post.New(s.URL, nil, time.Minute)).RetryAfter; got > time.Hour || got < 59*time.Minute {
		t.Errorf("got %s, want about an hour", got)
	}
}
