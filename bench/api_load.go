package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A load is some calls, shared by clients that each wait for one answer before they make the next call.
type load struct {
	// role is what follows --role in the making of their token.
	role                    []string
	clients, calls, records int
	// every spaces the calls out, if it is set.
	every time.Duration
	// finish, if set, waits for what serve must still do after the last call.
	finish func() error
}

// underLoad starts the serves, spreads the clients of a load over them, and stops them.
func (t trial) underLoad(ctx context.Context, l load, call func(ctx context.Context, c caller, n int) error) (part, error) {
	name := fmt.Sprint(l.role[0], l.clients)
	token, err := t.command(ctx, append([]string{"token", "create", name, "--role"}, l.role...)...).Output()
	if err != nil {
		return part{}, fmt.Errorf("syncline token create: %w", err)
	}
	urls, stop, err := t.serveAll(ctx)
	if err != nil {
		return part{}, err
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: l.clients}}
	p, began := part{records: l.records, took: make([]time.Duration, l.calls)}, time.Now()
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for i := range l.clients {
		c := caller{urls[i%len(urls)], strings.TrimSpace(string(token)), client}
		group.Go(func() error {
			for n := int(next.Add(1) - 1); n < l.calls; n = int(next.Add(1) - 1) {
				time.Sleep(time.Until(began.Add(time.Duration(n) * l.every)))
				sent := time.Now()
				if err := call(ctx, c, n); err != nil {
					return err
				}
				p.took[n] = time.Since(sent)
			}
			return nil
		})
	}
	failed := group.Wait()
	p.wall = time.Since(began)
	if failed == nil && l.finish != nil {
		failed = l.finish()
	}
	slices.Sort(p.took)
	client.CloseIdleConnections()
	p.server, err = stop()
	return p, errors.Join(failed, err)
}

// serve returns once the process listens.
func (t trial) serve(ctx context.Context) (url string, stop func() (usage, error), _ error) {
	return startServing(t.serveCommand(ctx))
}

func (t trial) serveCommand(ctx context.Context) *exec.Cmd {
	return t.command(ctx, "serve", "--listen", "127.0.0.1:0")
}

func startServing(cmd *exec.Cmd) (url string, stop func() (usage, error), _ error) {
	began := time.Now()
	pipe, err := cmd.StderrPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return "", nil, err
	}
	var log strings.Builder
	lines := bufio.NewReader(io.TeeReader(pipe, &log))
	for url == "" {
		line, err := lines.ReadString('\n')
		if err != nil {
			return "", nil, fmt.Errorf("syncline serve: %w\n%s", cmp.Or(cmd.Wait(), err), &log)
		}
		if _, rest, ok := strings.Cut(line, " url="); ok {
			url = strings.Fields(rest)[0]
		}
	}
	var draining errgroup.Group
	draining.Go(func() error {
		_, err := io.Copy(io.Discard, lines)
		return err
	})
	return url, func() (usage, error) {
		if err := errors.Join(cmd.Process.Signal(os.Interrupt), draining.Wait(), cmd.Wait()); err != nil {
			return usage{}, fmt.Errorf("syncline serve: %w\n%s", err, &log)
		}
		return usageOf(cmd.ProcessState, began), nil
	}, nil
}

// serveAll is serve for all nodes. Their usage is the sum of their CPU times.
func (t trial) serveAll(ctx context.Context) (urls []string, stopAll func() (usage, error), _ error) {
	var stops []func() (usage, error)
	stopAll = func() (sum usage, failed error) {
		for _, stop := range stops {
			u, err := stop()
			sum, failed = usage{u.wall, sum.cpu + u.cpu, max(sum.peakRSS, u.peakRSS)}, errors.Join(failed, err)
		}
		return sum, failed
	}
	for range 1 + t.moreNodes {
		url, stop, err := t.serve(ctx)
		if err != nil {
			_, stopErr := stopAll()
			return nil, nil, errors.Join(err, stopErr)
		}
		urls, stops = append(urls, url), append(stops, stop)
	}
	return urls, stopAll, nil
}

type caller struct {
	url, token string
	client     *http.Client
}

func (c caller) call(ctx context.Context, method, path string, body io.Reader, answer any) error {
	req, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return err
	}
	req.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}}
	resp, err := c.client.Do(req)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(resp.Body)
	if err := errors.Join(err, resp.Body.Close()); err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, path, data)
	}
	return json.Unmarshal(data, answer)
}
