// Package backup writes a store to a file, and reads it back into a store of either kind.
//
// The file is JSON Lines, compressed with gzip, whose checksum covers all of it. The first line is the
// [Header]. Each further one is a page of a table, by column, and the last counts those pages. Tables are kept as
// they are, at the store's format of the day. To load them is to fill a new store of that format, and to migrate it.
package backup

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/syncline/syncline/internal/store"
)

// Format is the version of the file's layout. Every release must go on reading all earlier ones.
const Format = 1

// A Header is the first line of a backup.
type Header struct {
	Format      int       `json:"syncline_backup"`
	StoreFormat int       `json:"store_format"`
	CreatedAt   time.Time `json:"created_at"`
}

// A line is a page of rows, or with End set the last line, which has the number of pages.
type line struct {
	Table string           `json:"table,omitempty"`
	Rows  int              `json:"rows,omitempty"`
	Ints  []column[int64]  `json:"ints,omitempty"`
	Blobs []column[[]byte] `json:"blobs,omitempty"`
	Texts []column[string] `json:"texts,omitempty"`
	End   *int             `json:"end,omitempty"`
}

type column[T any] struct {
	Name   string `json:"name"`
	Values []T    `json:"values"`
}

// The reasons for which a file cannot be loaded.
var (
	ErrForeign = errors.New("it is not a backup of a hub\n  name a file that `syncline backup create` has written")
	ErrDamaged = errors.New("the backup is cut short or damaged\n  copy it again from where it is kept, or use another")
	ErrNewer   = errors.New("a newer Syncline has written the backup\n  load it with that release or a later one")
)

// Write writes a snapshot of a store.
func Write(ctx context.Context, w io.Writer, s *store.Store, now time.Time) error {
	// On SQLite the log grows for as long as the snapshot lasts, so speed is worth more than size.
	zip, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	out, pages := json.NewEncoder(zip), 0
	if err := out.Encode(Header{Format, store.Format, now.UTC().Truncate(time.Second)}); err != nil {
		return err
	}
	if err := s.Dump(ctx, func(t store.Table, b *store.Batch) error {
		pages++
		return out.Encode(line{Table: t.Name, Rows: b.Len, Ints: named(t.Ints, b.Ints), Blobs: named(t.Blobs, b.Blobs), Texts: named(t.Texts, b.Texts)})
	}); err != nil {
		return err
	}
	if err := out.Encode(line{End: &pages}); err != nil {
		return err
	}
	return zip.Close()
}

func named[T any](names []string, values [][]T) []column[T] {
	columns := make([]column[T], len(names))
	for i, name := range names {
		columns[i] = column[T]{name, values[i]}
	}
	return columns
}

// A reader is a backup whose header has been read.
type reader struct {
	Header
	rest *bufio.Reader
}

// newReader reads no more of a foreign file than its buffer holds.
func newReader(r io.Reader) (*reader, error) {
	zip, err := gzip.NewReader(r)
	if errors.Is(err, gzip.ErrHeader) {
		return nil, ErrForeign
	} else if err != nil {
		return nil, damaged(err)
	}
	b := &reader{rest: bufio.NewReader(zip)}
	first, err := b.rest.ReadSlice('\n')
	switch {
	case err != nil && !errors.Is(err, bufio.ErrBufferFull) && !errors.Is(err, io.EOF):
		return nil, damaged(err)
	case json.Unmarshal(first, &b.Header) != nil || b.Format < 1 || b.StoreFormat < 1:
		return nil, ErrForeign
	default:
		return b, nil
	}
}

// verify reads all the rest. Damage that only the checksum shows would otherwise be met first as some odd row.
func (b *reader) verify() error {
	if _, err := io.Copy(io.Discard, b.rest); err != nil {
		return damaged(err)
	}
	if b.Format > Format || b.StoreFormat > store.Format {
		return ErrNewer
	}
	return nil
}

// pages passes each page to put.
func (b *reader) pages(put store.Sink) error {
	for in, pages := json.NewDecoder(b.rest), 0; ; pages++ {
		var l line
		if err := in.Decode(&l); err != nil {
			return damaged(err)
		}
		if l.End != nil {
			if *l.End != pages || in.More() {
				return ErrDamaged
			}
			return nil
		}
		t, rows := store.Table{Name: l.Table}, &store.Batch{Len: l.Rows}
		if !unpack(l.Ints, l.Rows, &t.Ints, &rows.Ints) || !unpack(l.Blobs, l.Rows, &t.Blobs, &rows.Blobs) || !unpack(l.Texts, l.Rows, &t.Texts, &rows.Texts) {
			return ErrDamaged
		}
		if err := put(t, rows); err != nil {
			return err
		}
	}
}

// unpack undoes named, and reports whether each column has a value for each row.
func unpack[T any](columns []column[T], rows int, names *[]string, values *[][]T) bool {
	for _, c := range columns {
		if len(c.Values) != rows {
			return false
		}
		*names, *values = append(*names, c.Name), append(*values, c.Values)
	}
	return true
}

func damaged(cause error) error { return fmt.Errorf("%w: %w", cause, ErrDamaged) }
