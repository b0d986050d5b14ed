// Package pglog tells which rows of a PostgreSQL database have changed, from its write-ahead log.
//
// One slot, one publication and one connection serve all the tables of a source. The stream yields keys only, and
// the hub reads the rows again. So large values that an update leaves out and generated columns need no code here.
//
// The keys wait in memory, in one queue for each [Feed]. Whatever a queue cannot vouch for, from a TRUNCATE to a slot
// that is gone, has the one answer [connector.ErrCursorLost], on which the hub compares the whole table.
package pglog

import (
	"context"
	"database/sql"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/syncline/syncline/connector"
)

const (
	// prefix starts the name of every slot and publication, so that no setting can lead the hub to drop another program's.
	prefix = "syncline_"
	// maxName is the most bytes that PostgreSQL keeps of a name.
	maxName = 63
)

// Options are the settings of a Slot.
type Options struct {
	// Name is that of both the slot and the publication. It comes from [Name].
	Name string
	// Connect lends an ordinary connection, and Config says how to make one for the stream.
	Connect func(context.Context) (*sql.Conn, error)
	Config  *pgconn.Config
	// Value reads a cell in text format, and Key makes a row's key of its cells. Both must agree with the table's reads.
	Value func(oid uint32, cell []byte) connector.Value
	Key   func(cells []connector.Value) connector.Key
}

// A Slot is the replication slot of one source, with its publication. Neither need exist: the first
// [Feed.Position] makes them.
type Slot struct {
	opts   Options
	limits limits
	feeds  []*Feed

	// turn is held to open or close the stream, and to change the slot or publication.
	// It is a channel so that the wait for it can end with a context.
	turn chan struct{}
	// spoiled says that the slot is there, but can never be read again. It needs the turn.
	spoiled bool
	// stream is nil while none is open.
	stream   atomic.Pointer[stream]
	watchers atomic.Int32
}

type limits struct {
	// queueBytes is the memory for the keys of one feed. Past it, the table is compared instead.
	queueBytes int
	// idleLog is how many bytes of the log the server keeps for a feed that stores no cursor.
	idleLog lsn
	// visibleWithin is how long a transaction may take from its commit in the log to being seen.
	visibleWithin time.Duration
	// tendEvery is how often a watcher looks after the stream and the publication.
	tendEvery time.Duration
}

// New returns a Slot, and does no I/O.
func New(opts Options) *Slot {
	return &Slot{
		opts: opts, turn: make(chan struct{}, 1),
		limits: limits{queueBytes: 16 << 20, idleLog: 256 << 20, visibleWithin: 5 * time.Second, tendEvery: 5 * time.Second},
	}
}

// Name returns the name of a source's slot: the setting "slot", or else one made of the names of the source
// and its database, since all the databases of a server share one space of names.
func Name(setting, source, database string) (string, error) {
	illegal := regexp.MustCompile(`[^a-z0-9_]`)
	if setting == "" {
		name := prefix + source + "_" + database
		if len(name) <= maxName && !illegal.MatchString(name) {
			return name, nil
		}
		plain := illegal.ReplaceAllString(strings.ToLower(name), "_")
		sum := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(name)))
		return plain[:min(len(plain), maxName-len(sum))] + sum, nil
	}
	if !strings.HasPrefix(setting, prefix) || len(setting) > maxName || illegal.MatchString(setting) {
		return "", &connector.Problem{
			Setting: "slot",
			What:    fmt.Sprintf("%q cannot be the name of the hub's replication slot", setting),
			Remedy:  fmt.Sprintf("start it with %s, and use at most %d of a-z, 0-9 and _", prefix, maxName),
		}
	}
	return setting, nil
}

// A Table is one that a feed follows, with its partitions.
type Table struct {
	// Schema is empty for a table on the search path.
	Schema, Name string
	// Key names the columns that hold the key of the mapping's row, which for a child table is its parent's.
	Key []string
}

func (t Table) String() string {
	if t.Schema == "" {
		return t.Name
	}
	return t.Schema + "." + t.Name
}

// Follow returns the feed of a mapping's table and its child tables, and does no I/O.
// All the feeds of a slot are made before any is used.
func (s *Slot) Follow(tables ...Table) *Feed {
	f := &Feed{slot: s, tables: tables}
	s.feeds = append(s.feeds, f)
	return f
}

// Close ends the stream, which leaves the slot to whoever reads it next.
func (s *Slot) Close() {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	s.hangUp()
	s.spoiled = false // By the next use, another process may have replaced it.
}

// alone runs do while it holds the turn.
func (s *Slot) alone(ctx context.Context, do func() error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Slot) hangUp() {
	if st := s.stream.Swap(nil); st != nil {
		st.close()
		s.spoiled = s.spoiled || st.isSpoiled()
	}
}
