package main

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// A nodesResult has how long the work of a node was held up by each of the mishaps, and the pushes to one node and to three.
type nodesResult struct {
	takeovers        []time.Duration
	batches, singles [2]loadResult
}

func nodesFigures() []figure[nodesResult] {
	var all []figure[nodesResult]
	for i, m := range mishaps() {
		all = append(all, figure[nodesResult]{name: m.name, unit: "ms", atMost: 10_000, of: func(r nodesResult) float64 { return float64(r.takeovers[i].Milliseconds()) }})
	}
	for i, nodes := range []string{"one node", "three nodes"} {
		all = append(all,
			figure[nodesResult]{name: "pushes of 1,000, " + nodes, unit: "records/s", of: func(r nodesResult) float64 { return r.batches[i].rate() }},
			figure[nodesResult]{name: "single pushes, " + nodes, unit: "records/s", of: func(r nodesResult) float64 { return r.singles[i].rate() }})
	}
	return all
}

func measureNodes(ctx context.Context, out io.Writer, t trial, runs int) (err error) {
	pair, err := startServerPair(t.rows)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pair.close()) }()
	results, err := repeat(runs, func(int) (nodesResult, error) { return t.runNodes(ctx, pair) })
	if err != nil {
		return err
	}
	return tabulate(out, t.rows, nodesFigures(), results)
}

func (t trial) runNodes(ctx context.Context, pair *serverPair) (r nodesResult, err error) {
	if err := t.withStore(ctx, pair, func(store string) (err error) {
		r.takeovers, err = t.timeTakeovers(ctx, pair, store)
		return err
	}); err != nil {
		return r, err
	}
	for i, more := range []int{0, fleetSize - 1} {
		t.moreNodes = more
		if err := t.withStore(ctx, pair, func(store string) (err error) {
			r.batches[i], r.singles[i], err = t.pushToNodes(ctx, store)
			return err
		}); err != nil {
			return r, err
		}
	}
	return r, nil
}

// withStore lends use an empty store, and then removes that and the trial's folder.
func (t trial) withStore(ctx context.Context, pair *serverPair, use func(url string) error) error {
	store, err := pair.createStore(ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(store), pair.dropStore(ctx), os.RemoveAll(t.dir))
}

// pushToNodes gives one node as many clients as it gives a fleet, so that only the number of nodes differs.
func (t trial) pushToNodes(ctx context.Context, store string) (batches, singles loadResult, err error) {
	if err := t.configure(channelConfig + "store: " + store); err != nil {
		return batches, singles, err
	}
	all, ids := t.customersToPush()
	return t.pushBothWays(ctx, all, ids, fleetSize)
}
