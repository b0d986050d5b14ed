package engine

import (
	"testing"
	"time"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

// newEmptyEngine has no domain, and a store in memory that has adopted nothing.
func newEmptyEngine(t *testing.T) *Engine {
	t.Helper()
	backend, err := sqlite.OpenMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := store.New(backend)
	t.Cleanup(func() { _ = s.Close() })
	return New(s, &model.Model{}, time.Now, nil)
}
