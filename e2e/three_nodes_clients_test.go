package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// clients use the API of a fleet. Each call goes to the next node, and is made again there if it fails.
type clients struct {
	*fleet
	token string
	turn  atomic.Int64
	// stopPushing and stop return once no more is pushed, and once all clients have ended.
	stopPushing, stop func()

	mu sync.Mutex
	// leads has the golden id that each push of an address was answered with.
	leads map[string][]string
	// mailed has the creates that the mailer was asked for, by address, and heard the versions in the feed, by record.
	mailed map[string]map[string]bool
	heard  map[string][]int
}

func (f *fleet) startClients() *clients {
	c := &clients{
		fleet: f, token: list[struct{ Token string }](f.hub, "token", "create", "all", "--role", "admin")[0].Token,
		leads: map[string][]string{}, mailed: map[string]map[string]bool{}, heard: map[string][]int{},
	}
	ctx, cancel := context.WithCancel(f.t.Context())
	var stopped atomic.Bool
	var pushing, following sync.WaitGroup
	pushing.Go(func() {
		for n := 0; !stopped.Load() && ctx.Err() == nil; n++ {
			c.pushTwice(ctx, fmt.Sprintf("lead%d@example.test", n))
			time.Sleep(meanPause)
		}
	})
	following.Go(func() { c.mail(ctx) })
	following.Go(func() { c.follow(ctx) })
	c.stopPushing = func() {
		stopped.Store(true)
		pushing.Wait()
	}
	c.stop = func() {
		cancel()
		pushing.Wait()
		following.Wait()
	}
	return c
}

// call reports whether it was answered before ctx ended.
func (c *clients) call(ctx context.Context, method, path, body string, answer any) bool {
	// A frozen node takes a call, and may carry it out long after the client has gone on.
	client := http.Client{Timeout: 2 * time.Second}
	for ; ctx.Err() == nil; time.Sleep(meanPause) {
		address := c.addresses[int(c.turn.Add(1))%len(c.addresses)]
		req, err := http.NewRequestWithContext(ctx, method, "http://"+address+"/v1"+path, strings.NewReader(body))
		if err != nil {
			c.t.Error(err)
			return false
		}
		req.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}}
		resp, err := client.Do(req)
		if err != nil {
			continue
		}
		var text json.RawMessage
		err = json.NewDecoder(resp.Body).Decode(&text)
		_ = resp.Body.Close() // It is only read.
		switch {
		case err != nil, resp.StatusCode == http.StatusServiceUnavailable:
		case resp.StatusCode != http.StatusOK || json.Unmarshal(text, answer) != nil:
			c.t.Errorf("%s %s: %s %s", method, path, resp.Status, text)
			return false
		default:
			return true
		}
	}
	return false
}

// pushTwice has one new person arrive from two channels at once.
func (c *clients) pushTwice(ctx context.Context, email string) {
	var both sync.WaitGroup
	for _, source := range []string{"web", "app"} {
		both.Go(func() {
			var answer struct{ Results []struct{ ID string } }
			if c.call(ctx, "POST", "/sources/"+source+"/lead/records", fmt.Sprintf(`{"records": [{"key": %q, "fields": {"email": %[1]q}}]}`, email), &answer) {
				c.locked(func() { c.leads[email] = append(c.leads[email], answer.Results[0].ID) })
			}
		})
	}
	both.Wait()
}

// mail is the client of a channel, which waits for its requests on one node and acknowledges them on another.
func (c *clients) mail(ctx context.Context) {
	for {
		var fetched struct {
			Batch    string
			Requests []struct {
				Request, Op string
				Fields      struct{ Email string }
			}
		}
		if !c.call(ctx, "GET", "/sources/mailer/lead/requests?wait=1s", "", &fetched) {
			return
		}
		var receipts []string
		for _, r := range fetched.Requests {
			receipts = append(receipts, fmt.Sprintf(`{"request": %q, "status": "applied", "key": %q}`, r.Request, r.Fields.Email))
			c.locked(func() {
				if c.mailed[r.Fields.Email] == nil {
					c.mailed[r.Fields.Email] = map[string]bool{}
				}
				c.mailed[r.Fields.Email][r.Request] = true
			})
		}
		if len(receipts) > 0 {
			c.call(ctx, "POST", "/sources/mailer/lead/requests/"+fetched.Batch+"/ack", `{"receipts": [`+strings.Join(receipts, ",")+`]}`, new(struct{}))
		}
	}
}

// follow reads the change feed from its start.
func (c *clients) follow(ctx context.Context) {
	for after := "oldest"; ; time.Sleep(meanPause) {
		var page struct {
			Events []struct {
				ID      string
				Version int
			}
			Next string
		}
		if !c.call(ctx, "GET", "/changes?wait=1s&after="+after, "", &page) {
			return
		}
		c.locked(func() {
			for _, e := range page.Events {
				c.heard[e.ID] = append(c.heard[e.ID], e.Version)
			}
		})
		after = page.Next
	}
}

func (c *clients) locked(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

// awaitPush returns once a new person has been taken in.
func (c *clients) awaitPush() {
	c.t.Helper()
	count := func() (n int) {
		c.locked(func() { n = len(c.leads) })
		return n
	}
	before := count()
	await(func() bool { return count() > before })
	equal(c.t, "whether pushes are answered", count() > before, true)
}

// check holds what the clients and the warehouse have against the records of a hub that has settled.
func (c *clients) check(dw *database, records []goldenContact) {
	c.t.Helper()
	versions, leads, live := map[string][]int{}, map[string][]string{}, []string{}
	for _, rec := range records {
		for v := range rec.Version {
			versions[rec.ID] = append(versions[rec.ID], v+1)
		}
		if email := rec.Fields["email"]; strings.HasPrefix(email, "lead") {
			leads[email] = append(leads[email], rec.ID, rec.ID)
		}
		if !rec.Ended {
			live = append(live, fmt.Sprint(rec.ID, "|", rec.Version, "|", rec.Fields["email"]))
		}
	}
	await(func() (done bool) {
		c.locked(func() { done = maps.EqualFunc(c.heard, versions, slices.Equal) && len(c.mailed) >= len(leads) })
		return done
	})
	c.stop()
	equal(c.t, "the versions in the feed", c.heard, versions)
	equal(c.t, "the records of the people who were pushed", c.leads, leads)
	for email := range leads {
		equal(c.t, "the requests to create "+email, len(c.mailed[email]), 1)
	}
	dw.wantSoon("SELECT record_id, record_version, email FROM contact UNION ALL SELECT record_id, record_version, email FROM lead", live...)
}
