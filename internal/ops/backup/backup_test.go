package backup_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/ops/backup"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

var noon = time.Date(2024, 2, 29, 12, 0, 0, 0, time.UTC)

func TestUnpackedStoreGivesTheSameBackup(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.backup")
	size, err := backup.Create(t.Context(), path, sample(t), noon, false)
	check(t, err)
	if file, err := os.Stat(path); err != nil || file.Size() != size || file.Mode().Perm() != 0o600 {
		t.Fatalf("the file of %d bytes: %v, %v", size, file, err)
	}
	if _, err := backup.Create(t.Context(), path, sample(t), noon.Add(time.Hour), false); err == nil {
		t.Error("the file was overwritten")
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}

	header, err := backup.Unpack(t.Context(), path, filepath.Join(dir, "hub.db"))
	if want := (backup.Header{Format: backup.Format, StoreFormat: store.Format, CreatedAt: noon}); err != nil || header != want {
		t.Fatalf("unpacked %v, %v", header, err)
	}
	db, err := sqlite.Open(t.Context(), filepath.Join(dir, "hub.db"))
	check(t, err)
	defer func() { check(t, db.Close()) }()
	first, err := os.ReadFile(path)
	if check(t, err); !bytes.Equal(written(t, store.New(db)), first) {
		t.Error("the backups differ")
	}
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	whole := written(t, sample(t))
	for i := range whole {
		changed := bytes.Clone(whole)
		changed[i] ^= 0xff
		for name, content := range map[string][]byte{"cut": whole[:i], "changed": changed} {
			// Nothing depends on some bytes, such as the time in the header of gzip.
			if name == "changed" && bytes.Equal(unzip(changed), unzip(whole)) {
				continue
			}
			if err := unpack(t, content); !errors.Is(err, backup.ErrDamaged) && !errors.Is(err, backup.ErrForeign) {
				t.Errorf("%s at byte %d of %d: %v", name, i, len(whole), err)
			}
		}
	}
}

func TestSoundFileWithWrongContentIsRefused(t *testing.T) {
	text := string(unzip(written(t, sample(t))))
	lines := strings.SplitAfter(text, "\n")
	for name, test := range map[string]struct {
		text string
		want error
	}{
		"newer layout":     {strings.Replace(text, `"syncline_backup":`, `"syncline_backup":9`, 1), backup.ErrNewer},
		"newer store":      {strings.Replace(text, `"store_format":`, `"store_format":9`, 1), backup.ErrNewer},
		"other JSON":       {`{"name":"Bob"}` + "\n", backup.ErrForeign},
		"one long line":    {strings.Repeat("x", 1<<20), backup.ErrForeign},
		"no last line":     {strings.Join(lines[:len(lines)-2], ""), backup.ErrDamaged},
		"a page missing":   {lines[0] + strings.Join(lines[2:], ""), backup.ErrDamaged},
		"a short column":   {strings.Replace(text, `"rows":1,`, `"rows":2,`, 1), backup.ErrDamaged},
		"two backups":      {text + text, backup.ErrDamaged},
		"nothing is amiss": {text, nil},
	} {
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, err := io.WriteString(w, test.text)
		check(t, errors.Join(err, w.Close()))
		if err := unpack(t, zipped.Bytes()); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

// sample has an integer that no float holds, a blob and a text.
func sample(t *testing.T) *store.Store {
	db, err := sqlite.OpenMemory(t.Context())
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	s := store.New(db)
	check(t, s.Update(t.Context(), func(ctx context.Context, tx *store.Tx) error {
		return errors.Join(tx.SetEpoch(ctx, 1<<62+1), tx.AddToRun(ctx, store.Run{ID: 7, Kind: store.ReadRun, At: noon, Changed: 1}),
			tx.ChangeState(ctx, 1, func(s *store.MappingState) { s.Cursor = []byte{0, 0xff} }))
	}))
	return s
}

func written(t *testing.T, s *store.Store) []byte {
	var b bytes.Buffer
	check(t, backup.Write(t.Context(), &b, s, noon))
	return b.Bytes()
}

// unzip returns nil for anything that gzip finds fault with.
func unzip(zipped []byte) []byte {
	if r, err := gzip.NewReader(bytes.NewReader(zipped)); err == nil {
		if text, err := io.ReadAll(r); err == nil {
			return text
		}
	}
	return nil
}

func unpack(t *testing.T, content []byte) error {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "a.backup"), content, 0o600))
	_, err := backup.Unpack(t.Context(), filepath.Join(dir, "a.backup"), filepath.Join(dir, "hub.db"))
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
