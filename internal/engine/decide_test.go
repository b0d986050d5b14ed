package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

func TestADecisionFailsOnAFactThatNeverLoads(t *testing.T) {
	backend, err := sqlite.OpenMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := store.New(backend)
	t.Cleanup(func() { _ = s.Close() })
	e := New(s, &model.Model{}, time.Now, nil)
	if err := e.Adopt(t.Context()); err != nil {
		t.Fatal(err)
	}
	rounds := 0
	askForNoRecord := func(s *golden.Set) {
		if rounds++; rounds < 100 {
			s.Peek(0)
		}
	}
	saved := e.update(t.Context(), func(ctx context.Context, t *txn) error {
		_, err := t.decide(ctx, &Run{}, func(s *golden.Set) error { askForNoRecord(s); return nil })
		return err
	})
	for _, err := range []error{saved, e.look(t.Context(), &model.Model{}, askForNoRecord)} {
		if err == nil || !strings.Contains(err.Error(), "needs a fact that cannot be loaded") {
			t.Errorf("after %d rounds: %v", rounds, err)
		}
	}
}
