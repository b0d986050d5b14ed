package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
	"github.com/syncline/syncline/internal/store/sqlite"
)

// A hubStore is looked into only to aim kills and to count what they hit. No promise is judged by it.
type hubStore struct {
	t              *testing.T
	kind, location string
}

func newHubStore(t *testing.T, kind string) hubStore {
	switch kind {
	case "sqlite":
		return hubStore{t, kind, filepath.Join(t.TempDir(), "hub.db")}
	case "postgres":
		return hubStore{t, kind, newPostgres(t).dsn}
	}
	t.Fatalf("-kill-store takes sqlite and postgres, not %q", kind)
	return hubStore{}
}

func (h hubStore) open(location string) *store.Store {
	var backend store.Backend
	var err error
	if h.kind == "sqlite" {
		backend, err = sqlite.Open(h.t.Context(), location)
	} else {
		backend, err = postgres.Open(h.t.Context(), location)
	}
	check(h.t, err)
	return store.New(backend)
}

// inspect returns how the store stands while no hub runs.
func (h hubStore) inspect() (store.Overview, map[golden.Mark]int) {
	location := h.location
	if h.kind == "sqlite" {
		// Opening the file itself would recover it, which is the next hub's job.
		dir := h.t.TempDir()
		check(h.t, os.CopyFS(dir, os.DirFS(filepath.Dir(location))))
		location = filepath.Join(dir, filepath.Base(location))
	}
	s := h.open(location)
	defer func() { check(h.t, s.Close()) }()
	overview, err := s.Overview(h.t.Context())
	check(h.t, err)
	marks, err := s.CountMarks(h.t.Context())
	check(h.t, err)
	return overview, marks
}

// countUnfinished counts a kill under each kind of work that it has left undone.
func (h hubStore) countUnfinished(c tally) {
	overview, marks := h.inspect()
	var loading, reading, updating, creating bool
	for id, m := range overview.Mappings {
		has := func(state golden.MarkState) bool { return marks[golden.Mark{Mapping: id, State: state}] > 0 }
		asked := m.Asked > m.Answered
		loading = loading || asked && m.Loaded == 0
		reading = reading || asked && m.Loaded != 0
		updating = updating || has(golden.Writing)
		creating = creating || has(golden.Creating) || has(golden.InDoubt)
	}
	c.countIf(loading, inFirstLoad)
	c.countIf(reading, inRead)
	c.countIf(updating, inUpdate)
	c.countIf(creating, inCreate)
	c.countIf(updating || creating, "kills that left any request in flight or in doubt")
}

// countReceipts returns how many writes the hub has been told were applied.
func (h hubStore) countReceipts() (n int) {
	overview, _ := h.inspect()
	for _, m := range overview.Mappings {
		n += m.Written.Created + m.Written.Updated + m.Written.Deleted
	}
	return n
}
