package api_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/api/apitest"
)

type echoed struct {
	Records []struct {
		Key     string         `json:"key"`
		Version int64          `json:"version,omitempty"`
		Fields  map[string]any `json:"fields,omitempty"`
	} `json:"records"`
}

// echoRoutes answer with their bodies.
func echoRoutes(r *api.Router) {
	for path, bulk := range map[string]bool{"/bulk": true, "/small": false} {
		api.Register(r, api.Operation{ID: path, Method: http.MethodPost, Path: path, Rule: api.Readers(), Bulk: bulk},
			func(_ context.Context, _ *api.Call, in *struct{ Body echoed }) (*api.Answer[echoed], error) {
				return api.Reply(in.Body, nil)
			})
	}
}

func TestABadBodyIsRefusedWithItsCauseAndPlace(t *testing.T) {
	s := startWith(t, "limits: {records: 3, depth: 6}", echoRoutes)
	fields := func(text string) string { return `{"records": [{"key": "1"}, {"key": "2", "fields": ` + text + `}]}` }
	for _, c := range []struct {
		body           string
		status         int
		code, location string
	}{
		{``, 400, "malformed", ""},
		{` `, 400, "malformed", "line 1, column 1"},
		{"{\n \"records\": [,]}", 400, "malformed", "line 2, column 14"},
		{`{"records": [`, 400, "malformed", "line 1, column 13"},
		{`{"records": []} {}`, 400, "malformed", "line 1, column 17"},
		{"{\"å\xff\": 1}", 400, "invalid_utf8", "line 1, column 4"},
		{fields(`{"a": "\ud83d."}`), 400, "invalid_utf8", "body.records[1].fields.a"},
		{fields(`{"a": 1, "\u0061": 2}`), 400, "duplicate_key", "body.records[1].fields.a"},
		{`{"records": [{"key": "1", "feilds": {}}]}`, 422, "unknown_field", "body.records[0].feilds"},
		{`{"Records": []}`, 422, "unknown_field", "body.Records"},
		{`{"records": [{"key": null}]}`, 422, "missing_field", "body.records[0]"},
		{`{"records": [null]}`, 422, "wrong_kind", "body.records[0]"},
		{`{"records": [{"key": 1}]}`, 422, "wrong_kind", "body.records[0].key"},
		{`{"records": [{"key": "1", "version": 1.5}]}`, 422, "wrong_kind", "body.records[0].version"},
		{`{"records": [{"key": "1", "version": 9223372036854775808}]}`, 422, "wrong_kind", "body.records[0].version"},
		{`null`, 422, "wrong_kind", "body"},
		{`[]`, 422, "wrong_kind", "body"},
		{fields(`{"a": [[[1]]]}`), 413, "over_limit", "body.records[1].fields.a[0][0]"},
		{strings.Repeat("[", 20_000), 413, "over_limit", "line 1, column 10001"},
		{`{"records": [{"key": ""}, {"key": ""}, {"key": ""}, {"key": ""}]}`, 413, "over_limit", "body.records"},
	} {
		for _, path := range []string{"/bulk", "/small"} {
			if p := s.Reader.Post(path, c.body).Problem(); p.Status != c.status || p.Code != c.code || p.Location != c.location {
				t.Errorf("%s %.80s: got %+v, want %d %s at %s", path, c.body, p, c.status, c.code, c.location)
			}
		}
	}
	for _, header := range [][2]string{
		{"Content-Type", ""}, {"Content-Type", "application/x-www-form-urlencoded"}, {"Content-Type", "application/json; charset=latin1"}, {"Content-Encoding", "gzip"},
	} {
		req := s.Reader.Request("POST", "/bulk", strings.NewReader(`{"records": []}`))
		req.Header.Set(header[0], header[1])
		s.Reader.Send(req).Want(415, header[0])
	}
}

func TestAGoodBodyArrivesAsItWasSent(t *testing.T) {
	s := startWith(t, "limits: {records: 1, depth: 6}", echoRoutes)
	const numbers = `[[9007199254740993,0.10000000000000000001,1200.50,1e400]]`
	for _, path := range []string{"/bulk", "/small"} {
		req := s.Reader.Request("POST", path, strings.NewReader("\uFEFF"+
			`{"records": [{"key": "\ud83d\ude00\\ud83d\"", "version": 9223372036854775807, "fields": {"a": `+numbers+`, "b": null}}]}`))
		req.Header.Set("Content-Type", "Application/JSON; charset=UTF-8")
		s.Reader.Send(req).Want(200, `"key":"😀\\ud83d\"","version":9223372036854775807,"fields":{"a":`+numbers+`,"b":null}`)
	}
}

// padded returns a sound body of a size.
func padded(size int) string {
	const body = `{"records": []}`
	return body + strings.Repeat(" ", size-len(body))
}

func TestTheSizeOfABodyIsBounded(t *testing.T) {
	s := startWith(t, "limits: {request_size: 131072B, record_size: 1kB}", echoRoutes)
	s.Reader.Post("/small", padded(1000)).Want(200)
	s.Reader.Post("/small", padded(1001)).Want(413, `"limit":"record_size"`)
	s.Reader.Post("/bulk", padded(131072)).Want(200)

	// Neither of these two sends all that it could: the refusal must not wait for that.
	announced := dial(t, s, "POST /bulk", "Content-Length: 9000000000")
	announced.want(413, `"limit":"request_size"`)
	chunked := dial(t, s, "POST /bulk", "Transfer-Encoding: chunked")
	chunked.send(fmt.Sprintf("%x\r\n%s\r\n", 131073, padded(131073)))
	chunked.want(413, `"limit":"request_size"`)
}

func TestAClientThatSendsAllBeforeItReadsGetsTheRefusal(t *testing.T) {
	s := startWith(t, "limits: {request_size: 100kB}", echoRoutes)
	body := padded(16 << 20) // The buffers of the sockets hold less.
	client := dial(t, s, "POST /bulk", fmt.Sprint("Content-Length: ", len(body)))
	client.send(body)
	client.want(413, `"limit":"request_size"`)
}

func TestManyBodiesAtOnceAreBounded(t *testing.T) {
	held, letGo := make(chan struct{}), make(chan struct{})
	s := startWith(t, "limits: {request_size: 200kB, buffered: 200kB}", echoRoutes, func(r *api.Router) {
		r.Mount(api.Plain{Pattern: "POST /hold", Rule: api.Readers(), Handle: func(_ http.ResponseWriter, _ *http.Request, c *api.Call) error {
			_, err := c.ReadBody()
			close(held)
			<-letGo
			return err
		}})
	})
	first := make(chan apitest.Reply)
	go func() { first <- s.Reader.Post("/hold", padded(200_000)) }()
	<-held
	second, small := s.Steward.Post("/bulk", padded(200_000)), s.Steward.Post("/bulk", padded(60_000))
	dense := s.Steward.Post("/bulk", `{"records": [{"key": "1", "fields": {"a": [`+strings.Repeat("0,", 10_000)+`0]}}]}`)
	objects := s.Steward.Post("/bulk", `{"records": [{"key": "1", "fields": {"a": [`+strings.Repeat(`{"a":0},`, 500)+`0]}}]}`)
	close(letGo)
	(<-first).Want(200)
	small.Want(200)
	dense.Want(503, `"limit":"buffered"`)
	objects.Want(503, `"limit":"buffered"`)
	if second.Want(503, `"limit":"buffered"`).Header.Get("Retry-After") == "" {
		t.Error("the refusal lacks Retry-After")
	}
	s.Steward.Post("/bulk", padded(200_000)).Want(200)
}

func TestASlowClientTimesOut(t *testing.T) {
	failed := make(chan error, 1)
	s := startWith(t, "limits: {client_timeout: 300ms}", echoRoutes, func(r *api.Router) {
		r.Mount(api.Plain{Pattern: "GET /endless", Rule: api.Readers(), Handle: func(w http.ResponseWriter, _ *http.Request, _ *api.Call) (err error) {
			for block := make([]byte, 1<<20); err == nil; {
				_, err = w.Write(block)
			}
			select {
			case failed <- err:
			case <-t.Context().Done():
			}
			return err
		}})
	})
	noHeaders := dial(t, s, "", "")
	dialUntilAnswered(t, s, "GET /endless", "Accept: */*")
	dialUntilAnswered(t, s, "POST /bulk", "Content-Length: 100").want(408, `"limit":"client_timeout"`)
	if _, err := io.ReadAll(noHeaders); err != nil {
		t.Errorf("the connection without headers: %v, want it closed", err)
	}
	if err := <-failed; !strings.Contains(err.Error(), "timeout") {
		t.Errorf("the answer that nobody reads: %v, want a timeout", err)
	}
}

// A rawClient is a connection on which a test says as much as it likes.
type rawClient struct {
	net.Conn
	answers *bufio.Reader
	t       *testing.T
}

// dial sends the head of a reader's request, unless that is empty.
func dial(t *testing.T, s *apitest.Site, request, header string) rawClient {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL(), "http://"))
	check(t, err)
	t.Cleanup(func() { check(t, conn.Close()) })
	c := rawClient{conn, bufio.NewReader(conn), t}
	if request != "" {
		c.send(request + " HTTP/1.1\r\nHost: hub\r\nContent-Type: application/json\r\nAuthorization: Bearer " + s.Reader.Token + "\r\n" + header + "\r\n\r\n")
	}
	return c
}

// dialUntilAnswered returns once an answer has begun. If the machine stalls for longer than client_timeout, the head or
// the answer is late too, and the server rightly hangs up without a word. Such a try shows nothing.
func dialUntilAnswered(t *testing.T, s *apitest.Site, request, header string) rawClient {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; {
		c := dial(t, s, request, header)
		_, err := c.answers.Peek(1)
		if err == nil {
			return c
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s is never answered: %v", request, err)
		}
	}
}

func (c rawClient) send(text string) {
	_, err := io.WriteString(c, text)
	check(c.t, err)
}

func (c rawClient) want(status int, text string) {
	c.t.Helper()
	resp, err := http.ReadResponse(c.answers, nil)
	check(c.t, err)
	body, err := io.ReadAll(resp.Body)
	check(c.t, err)
	check(c.t, resp.Body.Close())
	if resp.StatusCode != status || !strings.Contains(string(body), text) {
		c.t.Errorf("got %d %s, want %d with %s", resp.StatusCode, body, status, text)
	}
}
