package pglog

import (
	"errors"
	"testing"

	"github.com/syncline/syncline/connector"
)

func TestAnEchoThatIsTakenBackIsNotMissed(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	insert := func(key connector.Key) (commit, takeBack func()) {
		tx, err := r.db.DB.BeginTx(t.Context(), nil)
		r.must(err)
		var id uint64
		r.must(tx.QueryRowContext(t.Context(), "INSERT INTO a VALUES ($1) RETURNING txid_current()", string(key)).Scan(&id))
		return func() { r.must(tx.Commit()) }, a.LeaveOut(uint32(id), []connector.Key{key})
	}

	commit, takeBack := insert("1")
	takeBack()
	commit()
	a.sees("1")

	commit, takeBack = insert("2")
	commit()
	a.sees("")
	takeBack()
	a.sees("") // A cursor is only past what can be seen, so a check has found that row.

	commit, takeBack = insert("3")
	commit()
	now, err := a.slot.now(t.Context())
	r.must(errors.Join(err, a.slot.stream.Load().reach(t.Context(), now.Flushed)))
	takeBack()
	a.isLost()
	a.start().sees("")
}
