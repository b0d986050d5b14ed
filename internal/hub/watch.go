package hub

import (
	"context"
	"sync"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/ingest"
	"github.com/syncline/syncline/internal/store"
)

// read runs the reader of a source until ctx ends, and has the tables that hear of changes wake it.
func (r runner) read(ctx context.Context, port *engine.Port, lease store.Lease, failures *failureLog) error {
	// The watchers outlast the reader, so that it opens nothing which they have closed.
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer stop()

	reader := watchedReader{ingest.NewWorker(port, r.config.Tables, r.opts), make(chan struct{}, 1)}
	for _, m := range r.config.Model.Source(port.Source).Mappings {
		if w, ok := r.config.Tables[m.String()].(connector.Watcher); ok {
			watchers.Go(func() { w.Watch(watching, func() { reader.wake(m.String()) }) })
		}
	}
	return r.loop(ctx, ctx, lease, reader, failures)
}

// A watchedReader is a worker that has work to do without any change to the store.
type watchedReader struct {
	*ingest.Worker
	alarm chan struct{}
}

func (w watchedReader) wake(mapping string) {
	if !w.Wake(mapping) {
		return
	}
	select {
	case w.alarm <- struct{}{}:
	default:
	}
}

// alarmOf returns the channel that ends a worker's wait early, or nil if it has none.
func alarmOf(w stepper) <-chan struct{} {
	watched, _ := w.(watchedReader)
	return watched.alarm
}
