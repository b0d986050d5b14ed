package pglog

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/syncline/syncline/connector"
)

// maxUnseen bounds the transactions that a stream remembers while no feed is read. They become visible within
// moments, so all but the newest have.
const maxUnseen = 1 << 16

var errGarbled = errors.New("the server sent a message that cannot be read")

// A stream is one connection on which the server sends the log. It always reads on, whatever the hub does,
// so that no mapping holds up another and the server never waits.
type stream struct {
	slot    *Slot
	conn    net.Conn
	history string
	// ended is closed once nothing more is received.
	ended   chan struct{}
	running sync.WaitGroup
	// reporting keeps reports whole and in order.
	reporting sync.Mutex
	// released is where the slot has been told to stand. It needs reporting.
	released lsn

	mu      sync.Mutex
	queues  map[*Feed]*queue
	decoder decoder
	// head is how far the log has been received.
	head lsn
	// unseen are the received transactions that other sessions are not yet known to see, oldest first.
	unseen []transaction
	// moved is closed when head next moves. It is nil while nobody waits for that.
	moved chan struct{}
	err   error
}

type transaction struct {
	id     uint32
	commit lsn
}

// startStream is given the layout of each of the slot's feeds.
func startStream(s *Slot, conn *pgconn.HijackedConn, history string, start lsn, layouts []layout) *stream {
	st := &stream{
		slot: s, conn: conn.Conn, history: history, ended: make(chan struct{}),
		queues: map[*Feed]*queue{}, decoder: newDecoder(s.opts), released: start, head: start,
	}
	for i, f := range s.feeds {
		st.queues[f] = newQueue(layouts[i], start, s.limits.queueBytes)
	}
	st.running.Go(st.keepReporting)
	st.running.Go(func() {
		err := st.receive(conn.Frontend)
		_ = st.conn.Close() // Nothing is left to say on it.
		st.mu.Lock()
		defer st.mu.Unlock()
		st.err = err
		close(st.ended)
	})
	return st
}

func (st *stream) receive(from *pgproto3.Frontend) error {
	for {
		if err := st.conn.SetReadDeadline(time.Now().Add(patience)); err != nil {
			return err
		}
		message, err := from.Receive()
		switch m := message.(type) {
		case *pgproto3.CopyData:
			err = st.take(m.Data)
		case *pgproto3.ErrorResponse:
			err = pgconn.ErrorResponseToPgError(m)
		case *pgproto3.CopyDone, *pgproto3.CommandComplete:
			err = errors.New("the server is shutting down")
		}
		if err != nil {
			return err
		}
	}
}

func (st *stream) take(data []byte) error {
	switch {
	case len(data) == 0:
		return errGarbled
	case data[0] == pglogrepl.PrimaryKeepaliveMessageByteID:
		alive, err := pglogrepl.ParsePrimaryKeepaliveMessage(data[1:])
		if err != nil {
			return errGarbled
		}
		st.mu.Lock()
		st.advance(alive.ServerWALEnd)
		st.mu.Unlock()
		if alive.ReplyRequested {
			st.report(false)
		}
	case data[0] == pglogrepl.XLogDataByteID:
		record, err := pglogrepl.ParseXLogData(data[1:])
		if err != nil || len(record.WALData) == 0 {
			return errGarbled
		}
		st.mu.Lock()
		defer st.mu.Unlock()
		if isRowChange(pglogrepl.MessageType(record.WALData[0])) {
			return st.decoder.decodeRow(record.WALData, st.queues)
		}
		message, err := pglogrepl.Parse(record.WALData)
		if err != nil {
			return errGarbled
		}
		st.apply(message)
	}
	return nil
}

// apply needs mu.
func (st *stream) apply(message pglogrepl.Message) {
	commit, ok := message.(*pglogrepl.CommitMessage)
	if !ok {
		st.decoder.decode(message, st.queues)
		return
	}
	if len(st.unseen) == maxUnseen {
		st.unseen = append(st.unseen[:0], st.unseen[maxUnseen/2:]...)
	}
	st.unseen = append(st.unseen, st.decoder.current)
	st.advance(commit.TransactionEndLSN)
	for f := range st.decoder.touched {
		f.wake()
	}
}

// advance needs mu.
func (st *stream) advance(to lsn) {
	if to <= st.head {
		return
	}
	if st.head = to; st.moved != nil {
		close(st.moved)
		st.moved = nil
	}
}

// reshape gives a feed a new queue if its tables are not as they were.
func (st *stream) reshape(f *Feed, l layout) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if old := st.queues[f]; old.layout.shape != l.shape {
		// Part of the current transaction may have gone by.
		q := newQueue(l, max(st.head, st.decoder.current.commit+1), st.slot.limits.queueBytes)
		q.stored, q.storedAt = old.stored, old.storedAt
		st.queues[f] = q
		st.decoder.reroute()
	}
}

// failure returns why the stream has ended, or nil while it runs.
func (st *stream) failure() error {
	st.mu.Lock()
	defer st.mu.Unlock()
	switch {
	case st.err == nil:
		return nil
	case spoils(st.err):
		return connector.ErrCursorLost
	default:
		return fmt.Errorf("the replication stream has ended: %w", st.err)
	}
}

func (st *stream) isSpoiled() bool { return errors.Is(st.failure(), connector.ErrCursorLost) }
