package sqlite_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/store"
)

func TestAPurgeTellsOfAReaderThatKeepsAnOldState(t *testing.T) {
	t.Parallel()
	const secret = "bob@example.test"
	path := newPath(t)
	s, other := store.New(open(t, path)), store.New(open(t, path))
	save := func(state golden.KeyState) {
		check(t, s.Update(t.Context(), func(ctx context.Context, tx *store.Tx) error {
			return tx.Save(ctx, golden.Decision{Keys: []golden.KeyChange{{RowKey: golden.RowKey{Mapping: 1, Key: secret}, KeyState: state}}})
		}))
	}
	isInFiles := func() bool {
		file, errFile := os.ReadFile(path)
		wal, errWAL := os.ReadFile(path + "-wal")
		check(t, errors.Join(errFile, errWAL))
		return bytes.Contains(append(file, wal...), []byte(secret))
	}

	save(golden.KeyState{Known: true})
	check(t, other.Snapshot(t.Context(), func(ctx context.Context, r store.Reader) error {
		_, err := r.ReadHead(ctx)
		save(golden.KeyState{})
		if _, err := s.Purge(ctx); !errors.Is(err, store.ErrStillRead) || !isInFiles() {
			t.Errorf("beside a reader: error %v, key in the files: %v", err, isInFiles())
		}
		return err
	}))
	if purged, err := s.Purge(t.Context()); !purged || err != nil || isInFiles() {
		t.Errorf("afterwards: purged %v, error %v, key in the files: %v", purged, err, isInFiles())
	}
}
