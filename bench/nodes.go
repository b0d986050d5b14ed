package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// A nodesResult has how long the work of a node was held up by each of the mishaps, and the pushes to one node and to three.
type nodesResult struct {
	takeovers        []time.Duration
	batches, singles [2]part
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
	k, err := newTrack(t.rows)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, k.close()) }()
	results := make([]nodesResult, runs)
	for i := range results {
		if results[i], err = t.runNodes(ctx, k); err != nil {
			return fmt.Errorf("run %d: %w", i+1, err)
		}
	}
	return tabulate(out, t.rows, nodesFigures(), results)
}

func (t trial) runNodes(ctx context.Context, k *track) (r nodesResult, err error) {
	if err := t.withStore(ctx, k, func(store string) (err error) {
		r.takeovers, err = t.timeTakeovers(ctx, k, store)
		return err
	}); err != nil {
		return r, err
	}
	for i, more := range []int{0, 2} {
		t.moreNodes = more
		if err := t.withStore(ctx, k, func(store string) (err error) {
			r.batches[i], r.singles[i], err = t.pushToNodes(ctx, store)
			return err
		}); err != nil {
			return r, err
		}
	}
	return r, nil
}

// withStore lends use an empty folder, and an empty store on the source's server.
func (t trial) withStore(ctx context.Context, k *track, use func(url string) error) error {
	if err := errors.Join(os.Mkdir(t.dir, 0o700), k.source.administer(ctx, "CREATE DATABASE hub")); err != nil {
		return err
	}
	return errors.Join(use(k.source.URL("hub")), k.source.administer(ctx, "DROP DATABASE hub WITH (FORCE)"), os.RemoveAll(t.dir))
}

func (t trial) pushToNodes(ctx context.Context, store string) (batches, singles part, err error) {
	if err := os.WriteFile(t.path("syncline.yaml"), fmt.Appendf(slices.Clone(channelConfig), "store: %s\n", store), 0o600); err != nil {
		return batches, singles, err
	}
	all := slices.Collect(customers(t.rows + max(t.rows/fewer, 1)))
	ids := make([]string, len(all))
	if batches, err = t.push(ctx, all[:t.rows], ids, 0, pushSize, fleetSize); err != nil {
		return batches, singles, err
	}
	singles, err = t.push(ctx, all, ids, t.rows, 1, pushers)
	return batches, singles, err
}
