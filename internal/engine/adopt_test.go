package engine

import (
	"context"
	"errors"
	"testing"

	"github.com/syncline/syncline/internal/store"
)

type lostLease struct{}

func (lostLease) Check(context.Context, store.Runner, store.Fence) error { return store.ErrLeaseLost }

func TestNoConfigIsAdoptedUnderALostLease(t *testing.T) {
	e := newEmptyEngine(t)
	if err := e.AdoptUnder(t.Context(), lostLease{}); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("got %v, want the lease to be lost", err)
	}
	if adopted, err := e.Adopted(t.Context()); adopted || err != nil {
		t.Errorf("adopted: %t (%v)", adopted, err)
	}
}
