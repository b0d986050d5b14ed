package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// A node is a running serve.
type node struct {
	*os.Process
	url string
	// ended is closed when the process has exited, and the fields below are set.
	ended chan struct{}
	usage usage
	err   error
}

// serve returns once the process listens. It has the variables of env besides those of the benchmark.
func (t trial) serve(ctx context.Context, env ...string) (*node, error) {
	cmd, began := t.command(ctx, "serve", "--listen", "127.0.0.1:0"), time.Now()
	cmd.Env = append(os.Environ(), env...)
	pipe, err := cmd.StderrPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return nil, err
	}
	n := &node{Process: cmd.Process, ended: make(chan struct{})}
	var log strings.Builder
	lines := bufio.NewReader(io.TeeReader(pipe, &log))
	for n.url == "" {
		line, err := lines.ReadString('\n')
		if err != nil {
			return nil, fmt.Errorf("syncline serve: %w\n%s", cmp.Or(cmd.Wait(), err), &log)
		}
		if _, rest, ok := strings.Cut(line, " url="); ok {
			n.url = strings.Fields(rest)[0]
		}
	}
	go func() {
		defer close(n.ended)
		_, err := io.Copy(io.Discard, lines)
		if err := errors.Join(err, cmd.Wait()); err != nil {
			n.err = fmt.Errorf("syncline serve: %w\n%s", err, &log)
			return
		}
		n.usage = usageOf(cmd.ProcessState, began)
	}()
	return n, nil
}

// stop fails unless the process was still running, and ends cleanly.
func (n *node) stop() (usage, error) {
	err := n.Signal(os.Interrupt)
	<-n.ended
	return n.usage, errors.Join(err, n.err)
}

// whileServing runs a serve for as long as some work takes. The work's context ends if serve does so first.
func (t trial) whileServing(ctx context.Context, work func(context.Context, *node) error) (usage, error) {
	n, err := t.serve(ctx)
	if err != nil {
		return usage{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() {
		<-n.ended
		cancel()
	})
	failed := work(ctx, n)
	u, err := n.stop()
	return u, errors.Join(failed, err)
}

// serveAll starts all nodes of the trial, or none.
func (t trial) serveAll(ctx context.Context) (nodes []*node, _ error) {
	for range 1 + t.moreNodes {
		n, err := t.serve(ctx)
		if err != nil {
			_, stopErr := stopAll(nodes)
			return nil, errors.Join(err, stopErr)
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

// stopAll returns the sum of their CPU times.
func stopAll(nodes []*node) (cpu time.Duration, failed error) {
	for _, n := range nodes {
		u, err := n.stop()
		cpu, failed = cpu+u.cpu, errors.Join(failed, err)
	}
	return cpu, failed
}
