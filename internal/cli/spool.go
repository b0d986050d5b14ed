package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// spoolInMemory is how many bytes a spool holds before it needs a file.
const spoolInMemory = 4 << 20

// A spool keeps output that must come after something which is only known later. The zero spool is empty.
type spool struct {
	held bytes.Buffer
	file *os.File
	// err is the first failure, after which nothing more is kept.
	err error
}

func (s *spool) Write(p []byte) (int, error) {
	if s.err == nil {
		if s.held.Write(p); s.held.Len() > spoolInMemory {
			s.err = s.spill()
		}
	}
	return len(p), s.err
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "syncline-"); err != nil {
			return err
		}
		// Without a name, its field values are gone however the process ends. Where that fails, close removes it.
		_ = os.Remove(s.file.Name())
	}
	_, err = s.held.WriteTo(s.file)
	return err
}

// copyTo writes all that the spool has been given.
func (s *spool) copyTo(w *bufio.Writer) error {
	if s.err != nil {
		return fmt.Errorf("the output cannot be kept until its turn: %w\n  set TMPDIR to a folder with room", s.err)
	}
	if s.file != nil {
		if _, err := io.Copy(w, io.NewSectionReader(s.file, 0, 1<<62)); err != nil {
			return err
		}
	}
	_, err := s.held.WriteTo(w)
	return err
}

func (s *spool) close() {
	if s.file != nil {
		_ = errors.Join(s.file.Close(), os.Remove(s.file.Name())) // Nothing in it is needed any more.
	}
}
