package hub

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/syncline/syncline/internal/store"
)

func TestNoBackupIsLoadedOnceItsLeaseIsLost(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	h, file := openChannels(t, dir), filepath.Join(dir, "hub.backup")
	if _, err := h.CreateBackup(t.Context(), file, nil); err != nil {
		t.Fatal(err)
	}
	_, err := LoadBackup(t.Context(), h.config, file, LoadOptions{}, func(Load) error { return os.RemoveAll(h.config.Store + "-locks") })
	if !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("got %v, want the lease to be lost", err)
	}
}
