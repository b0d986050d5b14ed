package pglog

import (
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
)

// An echo that is forgotten only costs a read, so those that do not come, as from a table that is not published, do not count for long.
// The time is far less than it takes for a transaction's id to be used again.
const (
	maxEchoes  = 64
	echoWithin = time.Minute
)

// An echo is a transaction of the hub's own that has yet to come through the stream.
type echo struct {
	transaction uint32
	keys        []connector.Key
	expires     time.Time
}

// LeaveOut spares the feed the first change to each of some keys in a transaction, which must not have committed yet.
//
// The caller has written those rows and read them back. So the first change came before that read. Any further one,
// like all that the transaction does to other rows, may be a trigger's work at the commit, and stays in the feed.
//
// If the commit is not confirmed, the caller must take that back: the rows may yet change after the hub has checked them.
func (f *Feed) LeaveOut(transaction uint32, keys []connector.Key) (takeBack func()) {
	st := f.slot.stream.Load()
	if st == nil || len(keys) == 0 {
		return func() {}
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	q := st.queues[f]
	if len(q.echoes) == maxEchoes {
		q.echoes = slices.Delete(q.echoes, 0, 1)
	}
	q.echoes = append(q.echoes, echo{transaction: transaction, keys: keys, expires: time.Now().Add(echoWithin)})
	return func() {
		st.mu.Lock()
		defer st.mu.Unlock()
		if _, awaited := q.takeEcho(transaction); !awaited {
			q.lose(st.decoder.current.commit)
			f.wake()
		}
	}
}

func (q *queue) takeEcho(transaction uint32) (_ echo, awaited bool) {
	i := slices.IndexFunc(q.echoes, func(e echo) bool { return e.transaction == transaction })
	if i < 0 {
		return echo{}, false
	}
	e := q.echoes[i]
	q.echoes = slices.Delete(q.echoes, i, i+1)
	return e, true
}

// begin readies a queue for the changes of a transaction.
func (q *queue) begin(transaction uint32) {
	q.leftOut = nil
	e, awaited := q.takeEcho(transaction)
	if !awaited || time.Now().After(e.expires) {
		return
	}
	q.leftOut = make(map[connector.Key]bool, len(e.keys))
	for _, key := range e.keys {
		q.leftOut[key] = true
	}
}

// leavesOut reports whether a change is an echo, which it is only once.
func (q *queue) leavesOut(c change) bool {
	if c.byChild || !q.leftOut[c.key] {
		return false
	}
	delete(q.leftOut, c.key)
	return true
}
