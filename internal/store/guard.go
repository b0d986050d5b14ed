package store

import "context"

// Guard returns a context that ends with a lease that can expire, and with that as its cause.
//
// A process that is thawed runs on before any timer has fired. So the context asks the lease whenever it is
// asked itself, as it is at the start of each call to a source, a warehouse or a broker.
func Guard(ctx context.Context, l Lease) (context.Context, context.CancelFunc) {
	ctx, end := context.WithCancelCause(ctx)
	if expiring, ok := l.(ExpiringLease); ok {
		ctx = &guarded{ctx, expiring, end}
	}
	return ctx, func() { end(nil) }
}

type guarded struct {
	context.Context
	lease ExpiringLease
	end   context.CancelCauseFunc
}

func (g *guarded) Done() <-chan struct{} {
	g.look()
	return g.Context.Done()
}

func (g *guarded) Err() error {
	g.look()
	return g.Context.Err()
}

func (g *guarded) look() {
	if err := g.lease.Err(); err != nil {
		g.end(err)
	}
}
