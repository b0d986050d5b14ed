package engine

import (
	"context"
	"sync/atomic"
)

// A viewer shares the reading of views. Every commit wakes every worker, and each would read the same.
type viewer struct {
	// turn is held by the one caller that asks the store, and begun counts those who have.
	turn  chan struct{}
	begun atomic.Int64
	last  atomic.Pointer[sighting]
}

// A sighting is a view, with when it was found to be current.
type sighting struct {
	View
	number int64
	// outdated is closed at the first commit that this process hears of after that.
	outdated <-chan struct{}
}

func (s *sighting) isOutdated() bool {
	if s == nil {
		return true
	}
	select {
	case <-s.outdated:
		return true
	default:
		return false
	}
}

// View returns a view that shows all that was committed before the call. Callers share it, and must not modify it.
func (e *Engine) View(ctx context.Context) (View, error) {
	before := e.views.begun.Load()
	select {
	case e.views.turn <- struct{}{}:
		defer func() { <-e.views.turn }()
	case <-ctx.Done():
		return View{}, ctx.Err()
	}
	last := e.views.last.Load()
	if last != nil && last.number > before {
		return last.View, nil
	}
	now := &sighting{number: e.views.begun.Add(1), outdated: e.store.Changed()}
	var err error
	if now.View, err = e.viewAfter(ctx, last); err == nil {
		e.views.last.Store(now)
	}
	return now.View, err
}

// recentView is like View, but may miss a commit that the store has yet to announce.
// It is for a caller whom that announcement will wake.
func (e *Engine) recentView(ctx context.Context) (View, error) {
	if last := e.views.last.Load(); !last.isOutdated() {
		return last.View, nil
	}
	return e.View(ctx)
}

func (e *Engine) viewAfter(ctx context.Context, last *sighting) (View, error) {
	if !last.isOutdated() {
		if head, err := e.store.ReadHead(ctx); err != nil || head == last.Head {
			return last.View, err
		}
	}
	o, err := e.store.Overview(ctx)
	if err != nil {
		return View{}, err
	}
	b, err := e.binding(ctx, e.store.Reader, o.Head.Catalog)
	if err != nil {
		return View{}, err
	}
	postponeWork(o)
	return View{Overview: o, Model: b.model, Catalog: b.catalog, Adopted: o.Head.Config == e.config}, nil
}
