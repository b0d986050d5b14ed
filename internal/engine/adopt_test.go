package engine

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

type lostLease struct{}

func (lostLease) Check(context.Context, store.Runner, store.Fence) error { return store.ErrLeaseLost }

func TestNoConfigIsAdoptedUnderALostLease(t *testing.T) {
	backend, err := sqlite.OpenMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := store.New(backend)
	t.Cleanup(func() { _ = s.Close() })
	e := New(s, &model.Model{}, time.Now, nil)
	if err := e.AdoptUnder(t.Context(), lostLease{}); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("got %v, want the lease to be lost", err)
	}
	if adopted, err := e.Adopted(t.Context()); adopted || err != nil {
		t.Errorf("adopted: %t (%v)", adopted, err)
	}
}
