package pglog

import (
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
)

// An echo that is forgotten only costs a read, so those that do not come, as after a rollback, are not kept for long.
// The time is far less than it takes for a transaction's id to be used again.
const (
	maxEchoes  = 256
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
func (f *Feed) LeaveOut(transaction uint32, keys []connector.Key) {
	st := f.slot.stream.Load()
	if st == nil || len(keys) == 0 {
		return
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	q := st.queues[f]
	if len(q.echoes) == maxEchoes {
		q.echoes = slices.Delete(q.echoes, 0, 1)
	}
	q.echoes = append(q.echoes, echo{transaction: transaction, keys: keys, expires: time.Now().Add(echoWithin)})
}

// begin readies a queue for the changes of a transaction.
func (q *queue) begin(transaction uint32) {
	q.leftOut = nil
	if len(q.echoes) == 0 {
		return
	}
	now := time.Now()
	q.echoes = slices.DeleteFunc(q.echoes, func(e echo) bool { return now.After(e.expires) })
	i := slices.IndexFunc(q.echoes, func(e echo) bool { return e.transaction == transaction })
	if i < 0 {
		return
	}
	q.leftOut = make(map[connector.Key]bool, len(q.echoes[i].keys))
	for _, key := range q.echoes[i].keys {
		q.leftOut[key] = true
	}
	q.echoes = slices.Delete(q.echoes, i, i+1)
}

// leavesOut reports whether a change is an echo, which it is only once.
func (q *queue) leavesOut(c change) bool {
	if c.byChild || !q.leftOut[c.key] {
		return false
	}
	delete(q.leftOut, c.key)
	return true
}
