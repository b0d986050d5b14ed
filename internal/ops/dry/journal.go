package dry

import (
	"cmp"
	"fmt"
	"os"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/store/codec"
)

// A journal numbers the rows that were written to, and has the Change of each. Only keys stay in memory:
// the values are appended to a file.
type journal struct {
	dir string
	// file is made at the first write.
	file *os.File
	size int64
	err  error

	spans []span
	// had gives a row's number by its key in the real table, and has by the key that it has now.
	had, has map[connector.Key]int
	// touched has the keys of all writes, in order.
	touched []connector.Key
}

// A span is where the file has a row's latest Change.
type span struct {
	at          int64
	size        int32
	placeholder bool
	created     bool
}

// unwritten is the number of a row that the journal does not have.
const unwritten = -1

func newJournal(dir string) *journal {
	return &journal{dir: dir, had: map[connector.Key]int{}, has: map[connector.Key]int{}}
}

// decides reports whether the real table no longer has a say in what a key holds.
func (j *journal) decides(key connector.Key) bool {
	_, had := j.had[key]
	_, has := j.has[key]
	return had || has
}

func (j *journal) read(n int) (Change, error) {
	s := j.spans[n]
	blob := make([]byte, s.size)
	if _, err := j.file.ReadAt(blob, s.at); err != nil {
		return Change{}, j.fail(err)
	}
	rows, err := codec.DecodeRows(blob)
	if err != nil {
		return Change{}, j.fail(err)
	}
	return Change{Before: rows[0], After: rows[1], Placeholder: s.placeholder}, nil
}

// write replaces the Change of a row, which has had the key from until now, or none.
func (j *journal) write(n int, from connector.Key, c Change) error {
	if j.file == nil {
		file, err := os.CreateTemp(j.dir, "writes")
		if err != nil {
			return j.fail(err)
		}
		j.file = file
	}
	blob := codec.EncodeRows([]connector.Row{c.Before, c.After})
	if _, err := j.file.WriteAt(blob, j.size); err != nil {
		return j.fail(err)
	}
	if n == unwritten {
		n, j.spans = len(j.spans), append(j.spans, span{})
	}
	j.spans[n] = span{at: j.size, size: int32(len(blob)), placeholder: c.Placeholder, created: c.Before.Key == ""}
	j.size += int64(len(blob))

	if c.Before.Key != "" {
		j.had[c.Before.Key] = n
	}
	if from != "" && from != c.After.Key {
		delete(j.has, from)
		j.touched = append(j.touched, from)
	}
	if c.After.Key != "" {
		j.has[c.After.Key] = n
		j.touched = append(j.touched, c.After.Key)
	}
	return nil
}

func (j *journal) fail(err error) error {
	j.err = cmp.Or(j.err, fmt.Errorf("the planned writes cannot be kept: %w", err))
	return j.err
}

func (j *journal) close() error {
	if j.file == nil {
		return nil
	}
	return j.file.Close()
}
