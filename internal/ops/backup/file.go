package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

// Create writes a snapshot of a store to a file that only its owner may read, and returns its size.
// The file gets its name once it is whole and durable. Without replace, a file of that name is an error.
func Create(ctx context.Context, path string, s *store.Store, now time.Time, replace bool) (size int64, err error) {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.part")
	if err != nil {
		return 0, cannotWrite(path, err)
	}
	defer func() { _ = os.Remove(f.Name()) }() // After a rename there is nothing to remove.
	if err = Write(ctx, f, s, now); err == nil {
		size, err = f.Seek(0, io.SeekCurrent)
	}
	if err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = publish(f.Name(), path, replace)
	}
	return size, cannotWrite(path, err)
}

func publish(temporary, path string, replace bool) error {
	// A link, unlike a rename, fails if the name has been taken meanwhile. Not every file system has links.
	if replace || os.Link(temporary, path) != nil {
		if _, err := os.Lstat(path); err == nil && !replace {
			return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
		}
		if err := os.Rename(temporary, path); err != nil {
			return err
		}
	}
	return syncFolder(filepath.Dir(path))
}

func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = dir.Sync() // Some systems cannot sync a folder, and there is no other way to make a name durable.
	return dir.Close()
}

// cannotWrite leaves the errors of the store alone, which say what to do themselves.
func cannotWrite(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("the backup %s cannot be written: %w\n  name a new file, in a folder that exists, may be written and has room", path, cause.Err)
	}
	return err
}

// Peek returns the header of a backup, and checks no more of it.
func Peek(path string) (h Header, err error) {
	err = read(path, func(b *reader) error {
		h = b.Header
		return nil
	})
	return h, err
}

// Unpack makes a SQLite store of the current format from a backup, at a path that is free.
func Unpack(ctx context.Context, path, storePath string) (h Header, err error) {
	if err := read(path, (*reader).verify); err != nil {
		return h, err
	}
	if err := read(path, func(b *reader) error {
		h = b.Header
		db, err := sqlite.OpenAt(ctx, storePath, b.StoreFormat)
		if err != nil {
			return err
		}
		return errors.Join(store.New(db).Refill(ctx, b.pages), db.Close())
	}); err != nil {
		return h, err
	}
	db, err := sqlite.Open(ctx, storePath)
	if err != nil {
		return h, err
	}
	return h, db.Close()
}

func read(path string, do func(*reader) error) error {
	// Looked at before it is opened, since opening a pipe may never return.
	if file, err := os.Stat(path); err == nil && (!file.Mode().IsRegular() || file.Size() == 0) {
		return fmt.Errorf("%s: %w", path, ErrForeign)
	}
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("the backup %s cannot be read: %w", path, errors.Unwrap(err))
	}
	b, err := newReader(f)
	if err == nil {
		err = do(b)
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
