package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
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

// A loadResult is what the calls of a load took to make or read a number of records.
type loadResult struct {
	records int
	took    delays
	// wall ends with the last answer. cpu is that of the serves, from their start to their exit.
	wall, cpu time.Duration
}

func (r loadResult) rate() float64 { return float64(r.records) / r.wall.Seconds() }

// cpuEach is in microseconds a record.
func (r loadResult) cpuEach() float64 { return float64(r.cpu.Microseconds()) / float64(r.records) }

// underLoad starts the serves, spreads the clients of a load over them, and stops them.
func (t trial) underLoad(ctx context.Context, l load, call func(ctx context.Context, c caller, n int) error) (loadResult, error) {
	token, err := t.createToken(ctx, fmt.Sprint(l.role[0], l.clients), l.role...)
	if err != nil {
		return loadResult{}, err
	}
	nodes, err := t.serveAll(ctx)
	if err != nil {
		return loadResult{}, err
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: l.clients}}
	r, began := loadResult{records: l.records, took: make(delays, l.calls)}, time.Now()
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for i := range l.clients {
		c := caller{nodes[i%len(nodes)].url, token, client}
		group.Go(func() error {
			for n := int(next.Add(1) - 1); n < l.calls; n = int(next.Add(1) - 1) {
				time.Sleep(time.Until(began.Add(time.Duration(n) * l.every)))
				sent := time.Now()
				if err := call(ctx, c, n); err != nil {
					return err
				}
				r.took[n] = time.Since(sent)
			}
			return nil
		})
	}
	failed := group.Wait()
	r.wall = time.Since(began)
	if failed == nil && l.finish != nil {
		failed = l.finish()
	}
	slices.Sort(r.took)
	client.CloseIdleConnections()
	r.cpu, err = stopAll(nodes)
	return r, errors.Join(failed, err)
}
