package hub

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/syncline/syncline/internal/deliver"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/ingest"
	"github.com/syncline/syncline/internal/store"
)

const (
	// leaseRetry is how often a process looks whether another has let go of a source.
	leaseRetry = 500 * time.Millisecond
	// storeRetry is how long serve waits after the store has failed.
	storeRetry = time.Second
	// stopGrace is how long a write that is under way at a stop may take to be answered and settled.
	stopGrace = 5 * time.Second
)

// A stepper is a worker. Step returns when it is next due, or zero if that takes a change to the store.
type stepper interface {
	Step(ctx context.Context) (next time.Time, err error)
}

// A runner gives each worker a goroutine. It is all that a simulation has to replace.
type runner struct {
	*Hub
	opts ingest.Options
}

// run works on every source whose lease it can get, until ctx ends or it cannot go on.
// One that polls outlasts a failing store.
func (r runner) run(ctx context.Context) error {
	lease, err := r.acquire(ctx, configLease, true)
	if err != nil {
		return ignoreStop(ctx, err)
	}
	defer lease.Release()

	g, running := errgroup.WithContext(ctx)
	g.Go(func() error {
		r.store.Watch(running)
		return nil
	})
	for _, s := range r.config.Model.Sources {
		g.Go(func() error { return r.runSource(running, s.Name) })
	}
	return ignoreStop(ctx, g.Wait())
}

func (r runner) runSource(ctx context.Context, source string) error {
	for {
		err := r.holdSource(ctx, source)
		if !errors.Is(err, store.ErrLeaseLost) && !r.outlasts(ctx, err) {
			return err
		}
		r.log.WarnContext(ctx, "work on a source starts over", "source", source, "reason", err)
		wait(ctx, nil, time.Now().Add(storeRetry))
	}
}

// holdSource runs the two workers of a source for as long as it has the source's lease.
func (r runner) holdSource(ctx context.Context, source string) error {
	lease, err := r.acquire(ctx, source, false)
	if err != nil {
		return err
	}
	defer lease.Release()
	port, err := r.engine.Attach(ctx, source, lease)
	if err != nil {
		return err
	}

	g, ctx := errgroup.WithContext(ctx)
	// A read can be dropped at any point, but a write that is cut off is in doubt.
	writing, cancel := withGrace(ctx, stopGrace)
	defer cancel()
	g.Go(func() error { return r.loop(ctx, ctx, ingest.NewWorker(port, r.config.Tables, r.opts)) })
	g.Go(func() error { return r.loop(ctx, writing, deliver.NewWorker(port, r.config.Tables, r.log)) })
	return g.Wait()
}

// loop steps a worker until ctx ends. The steps themselves end with stepCtx.
func (r runner) loop(ctx, stepCtx context.Context, w stepper) error {
	failure := ""
	for ctx.Err() == nil {
		// Taken before the step, so that no commit during it goes unnoticed.
		changed := r.store.Changed()
		next, err := w.Step(stepCtx)
		switch {
		case err == nil:
			failure = ""
			wait(ctx, changed, next)
		case errors.Is(err, store.ErrLeaseLost) || !r.outlasts(ctx, err):
			return err
		default:
			if err.Error() != failure {
				failure = err.Error()
				r.log.ErrorContext(ctx, "the store has failed; trying again", "reason", err)
			}
			wait(ctx, nil, time.Now().Add(storeRetry))
		}
	}
	return ctx.Err()
}

func (r runner) outlasts(ctx context.Context, err error) bool {
	return r.opts.Polls && ctx.Err() == nil && !errors.Is(err, engine.ErrOtherConfig)
}

// acquire waits until it has a lease.
func (r runner) acquire(ctx context.Context, name string, shared bool) (store.Lease, error) {
	for ctx.Err() == nil {
		if lease, err := r.store.Acquire(ctx, name, shared); !errors.Is(err, store.ErrLeaseTaken) {
			return lease, err
		}
		wait(ctx, nil, time.Now().Add(leaseRetry))
	}
	return nil, ctx.Err()
}

// wait returns when ctx ends, a channel is closed, or a time has come. Nil and zero never do.
func wait(ctx context.Context, closed <-chan struct{}, until time.Time) {
	var timeout <-chan time.Time
	if !until.IsZero() {
		timer := time.NewTimer(time.Until(until))
		defer timer.Stop()
		timeout = timer.C
	}
	select {
	case <-ctx.Done():
	case <-closed:
	case <-timeout:
	}
}

// withGrace returns a context that ends some time after ctx does.
func withGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		wait(late, nil, time.Now().Add(grace))
		cancel()
	})
	return late, func() {
		stop()
		cancel()
	}
}

// ignoreStop drops an error that only comes of ctx having ended.
func ignoreStop(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
