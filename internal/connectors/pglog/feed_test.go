package pglog

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestEachKindOfChangeNamesItsKeys(t *testing.T) {
	r := newRig(t)
	r.exec("INSERT INTO a VALUES (1), (2), (3)")
	a := r.hub("a")[0].start()
	r.exec("INSERT INTO a VALUES (4)", "UPDATE a SET note = 'x' WHERE id = 1", "DELETE FROM a WHERE id = 2", "UPDATE a SET id = 5 WHERE id = 3",
		"BEGIN; INSERT INTO a VALUES (6); ROLLBACK", "INSERT INTO b VALUES (7)")
	a.sees("4 1 2 3 5")
	a.sees("")
}

func TestAKeyThatIsStoredApartIsKnownWhenAnotherColumnChanges(t *testing.T) {
	r := newRig(t)
	key := strings.Repeat("k", 2500)
	r.exec("CREATE TABLE big (id text, note text)", "ALTER TABLE big REPLICA IDENTITY FULL, ALTER id SET STORAGE EXTERNAL", "INSERT INTO big VALUES ('"+key+"')")
	big := r.hub("big")[0].start()
	r.exec("UPDATE big SET note = 'x'")
	big.sees(key)
}

func TestMappingsShareOneSlotAndKeepTheirOwnPlaces(t *testing.T) {
	r := newRig(t)
	first := r.hub("a", "b", "a")
	a, paused, again := first[0].start(), first[1].start(), first[2].start()
	r.want("SELECT count(*) FROM SLOT", "1")
	r.exec("INSERT INTO b VALUES (1)", "INSERT INTO a VALUES (2)")
	for _, rd := range []*reader{a, again} {
		rd.sees("2")
		rd.store()
	}
	a.slot.Close()

	second := r.hub("a", "b", "a")
	second[0].after(a).sees("")
	second[0].store()
	second[1].after(paused).sees("1")
}

func TestTheSlotMovesOnlyAsFarAsTheHubHasStored(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	stored := *a
	r.exec("INSERT INTO a VALUES (1)")
	a.sees("1")
	a.slot.stream.Load().report(true)
	a.slot.Close()
	r.want("SELECT confirmed_flush_lsn = "+stored.at()+" FROM SLOT", "true")
	r.hub("a")[0].after(&stored).sees("1")
}

func TestAnIdleSlotLetsGoOfTheLog(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	r.exec("INSERT INTO b SELECT generate_series(1, 1000)")
	written := r.ask("SELECT pg_current_wal_flush_lsn()")
	// The server restarts its decoding at a checkpoint's note of the running transactions.
	for range 2 {
		r.exec("CHECKPOINT")
		a.sees("")
		a.store()
		r.until("SELECT confirmed_flush_lsn = " + a.at() + " FROM SLOT")
	}
	r.want("SELECT restart_lsn >= '"+written+"' FROM SLOT", "true")
}

func TestAPausedMappingHoldsOnlySoMuchOfTheLog(t *testing.T) {
	r := newRig(t)
	first := r.hub("a", "b")
	first[0].slot.limits.idleLog = 10_000
	a, paused := first[0].start(), first[1].start()
	stored := *paused
	paused.rest()
	r.exec("INSERT INTO b VALUES (1)", "INSERT INTO a SELECT generate_series(1, 1000)")
	_, err := a.read()
	r.must(err)
	a.store()
	r.until("SELECT confirmed_flush_lsn >= " + a.at() + "::pg_lsn - 10000 FROM SLOT")

	paused.sees("1") // Its queue has kept what the server has not.
	a.slot.Close()
	r.hub("a", "b")[1].after(&stored).isLost()
}

func TestAMappingThatKeepsFailingHoldsOnlySoMuchOfTheLog(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0]
	a.slot.limits.idleLog = 10_000
	a.start().rest()
	r.exec("INSERT INTO a VALUES (1)", "INSERT INTO b SELECT generate_series(1, 1000)")
	a.sees("1") // The hub then fails to get the row, and stores nothing.
	a.slot.stream.Load().report(false)
	r.until("SELECT confirmed_flush_lsn >= " + a.at() + "::pg_lsn - 10000 FROM SLOT")
}

// A recording is a connection that keeps what is sent on it.
type recording struct {
	net.Conn
	sent []byte
}

func (*recording) SetWriteDeadline(time.Time) error { return nil }

func (c *recording) Write(data []byte) (int, error) {
	c.sent = data
	return len(data), nil
}

// This has no server, since a recent one would hide the fault.
func TestTheSlotIsNeverToldToMoveBack(t *testing.T) {
	s, conn := New(Options{}), &recording{}
	s.limits.idleLog = 100
	f := s.Follow()
	st := &stream{slot: s, conn: conn, head: 1000, queues: map[*Feed]*queue{f: {}}}
	st.report(false)
	st.confirm(f, cursor{at: 500})
	const flushedAt = 1 + 4 + 1 + 8 // after the message's type and length, its kind and the received position
	if flushed := binary.BigEndian.Uint64(conn.sent[flushedAt:]); flushed != 900 {
		t.Errorf("the slot is told to stand at %d, want 900", flushed)
	}
}

func TestATextThatTheServerCannotSendCostsOnlyAComparison(t *testing.T) {
	r := newRig(t)
	r.exec("UPDATE pg_database SET encoding = pg_char_to_encoding('SQL_ASCII') WHERE datname = current_database()")
	r.db.DB.SetMaxIdleConns(0) // Only a new session has that encoding.
	r.dsn += "?client_encoding=UTF8"
	a := r.hub("a")[0].start()
	r.exec(`INSERT INTO a VALUES (1, E'caf\xe9')`)
	a.isLost()
	a.start()
	r.exec("INSERT INTO a VALUES (2)")
	a.sees("2")
}

func TestATransactionOfManyPagesLosesNothingToARestart(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	const n = pageKeys + 10
	r.exec(fmt.Sprintf("INSERT INTO a SELECT generate_series(1, %d)", n))
	page, err := a.Changes(t.Context(), a.cursor)
	if r.must(err); len(page.Keys) != pageKeys || page.CaughtUp {
		t.Fatalf("the first page has %d keys, and has caught up: %v", len(page.Keys), page.CaughtUp)
	}
	a.cursor = page.Next
	a.store()
	midway := *a
	if rest, err := a.read(); err != nil || len(rest) != 10 {
		t.Fatalf("%d keys follow, with the error %v; want 10", len(rest), err)
	}
	a.slot.Close()
	if all, err := r.hub("a")[0].after(&midway).read(); err != nil || len(all) != n {
		t.Fatalf("after a restart %d keys follow, with the error %v; want all %d", len(all), err, n)
	}
}

func TestATransactionThatOutgrowsTheQueueCostsOnlyItsMappingAComparison(t *testing.T) {
	r := newRig(t)
	hub := r.hub("a", "b")
	hub[0].slot.limits.queueBytes = 100 * changeBytes
	a, b := hub[0].start(), hub[1].start()
	r.exec("BEGIN; INSERT INTO a SELECT generate_series(1, 5000); INSERT INTO b VALUES (1); COMMIT")
	b.sees("1")
	if held := len(a.slot.stream.Load().queues[a.Feed].changes); held > 0 {
		t.Errorf("the queue still holds %d changes", held)
	}
	a.isLost()
	a.start()
	r.exec("INSERT INTO a VALUES (0)")
	a.sees("0")
}

func TestWhatTheStreamCannotTellLosesTheCursor(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	name := a.slot.opts.Name
	for i, event := range []string{
		"TRUNCATE a",
		"ALTER TABLE a ALTER note TYPE text USING upper(note)",
		"DROP TABLE a; CREATE TABLE a (id int PRIMARY KEY, note text)",
		"ALTER PUBLICATION " + name + " DROP TABLE a",
		"ALTER PUBLICATION " + name + " DROP TABLE a; INSERT INTO a VALUES (-1); ALTER PUBLICATION " + name + " ADD TABLE a",
		"ALTER PUBLICATION " + name + " SET (publish = 'insert'); DELETE FROM a; ALTER PUBLICATION " + name + " SET (publish = 'insert, update, delete, truncate')",
		"DROP PUBLICATION " + name + "; INSERT INTO a VALUES (-2)",
		"DROP PUBLICATION " + name + "; INSERT INTO a VALUES (-3); CREATE PUBLICATION " + name + " FOR TABLE a",
	} {
		t.Log(event)
		r.exec(strings.Split(event, "; ")...)
		a.isLost()
		a.start()
		r.exec(fmt.Sprintf("INSERT INTO a VALUES (%d)", i))
		a.sees(fmt.Sprint(i))
	}
}

func TestACursorThatTheSlotDoesNotCoverIsLost(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	backup := *a
	r.exec("INSERT INTO a VALUES (1)")
	a.sees("1")
	a.store()
	a.slot.Close()
	backup.isLost()
	a.sees("")

	good, err := parseCursor(a.cursor)
	r.must(err)
	ahead, foreign := good, good
	ahead.at, foreign.history = good.at+1<<40, "1.1"
	for _, c := range []cursor{ahead, foreign} {
		(&reader{rig: r, Feed: a.Feed, cursor: c.text()}).isLost()
	}

	a.slot.Close()
	r.until("SELECT NOT active FROM SLOT")
	r.ask("SELECT pg_drop_replication_slot(slot_name)::text FROM SLOT")
	a.isLost()
	r.want("SELECT count(*) FROM SLOT", "0")
	r.exec("INSERT INTO a VALUES (2)")
	r.hub("a")[0].start().slot.Close()
	a.isLost() // The new slot would hide the gap.
}

func TestAnotherNodeTakesTheSlotFromOneThatIsFrozen(t *testing.T) {
	r := newRig(t)
	frozen := r.hub("a")[0].start()
	r.exec("INSERT INTO a VALUES (1)")
	r.hub("a")[0].after(frozen).sees("1")
}

func TestTheSlotIsNotTakenFromAnotherProgram(t *testing.T) {
	r := newRig(t)
	r.dsn += "?application_name=pg_recvlogical"
	other := r.hub("a")[0].start()
	other.sees("")
	r.want("SELECT active FROM SLOT", "true")
	evicted, err := r.db.DB.ExecContext(t.Context(), evictStatement, other.slot.opts.Name)
	r.must(err)
	if n, err := evicted.RowsAffected(); err != nil || n != 0 {
		t.Errorf("%d sessions were ended (%v)", n, err)
	}
}

func TestAWatcherIsWokenByItsOwnTablesAndLetsGoOfTheSlot(t *testing.T) {
	r := newRig(t)
	hub := r.hub("a", "b")
	woken := make(chan int, 10)
	ctx, stop := context.WithCancel(t.Context())
	var watchers sync.WaitGroup
	for i, rd := range hub {
		rd.start()
		watchers.Go(func() { rd.Watch(ctx, func() { woken <- i }) })
	}
	// A change that comes before its watcher wakes nobody.
	r.await("both watchers", func() bool { return hub[0].slot.watchers.Load() == 2 })
	for _, i := range []int{1, 0} {
		r.exec("INSERT INTO " + hub[i].tables[0].Name + " VALUES (1)")
		if got := <-woken; got != i {
			t.Errorf("feed %d was woken, want %d", got, i)
		}
	}
	stop()
	watchers.Wait()
	r.until("SELECT NOT active FROM SLOT")
}

func TestAWatcherIsWokenWhenTheSlotIsGone(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	r.must(r.hub("a")[0].slot.Detach(t.Context()))
	var woken atomic.Bool
	a.watch(func() { woken.Store(true) })
	r.await("the wake", woken.Load)
	r.want("SELECT count(*) FROM SLOT", "0")
}

func TestAPositionWaitsForAWriterThatThePublicationMisses(t *testing.T) {
	r := newRig(t)
	r.hub("a")[0].start().slot.Close() // Making the slot may have to wait for longer, as for an ANALYZE.
	r.dsn += "?lock_timeout=50"
	hub := r.hub("a", "b")
	hub[0].start()
	tx, err := r.db.DB.BeginTx(t.Context(), nil)
	r.must(err)
	_, err = tx.ExecContext(t.Context(), "INSERT INTO b VALUES (1)")
	r.must(err)
	if _, err := hub[1].Position(t.Context()); err == nil || !strings.Contains(err.Error(), "waits for the open transaction") {
		t.Errorf("Position gives the error %v, want word of the open transaction", err)
	}
	r.must(tx.Commit())
	hub[1].start()
	r.exec("INSERT INTO b VALUES (2)")
	hub[1].sees("2")
}

func TestAReadEndsWhileALargeTransactionIsOpen(t *testing.T) {
	r := newRig(t)
	a := r.hub("a")[0].start()
	tx, err := r.db.DB.BeginTx(t.Context(), nil)
	r.must(err)
	// More than the server's buffers hold, so that it writes whole pages before any commit.
	_, err = tx.ExecContext(t.Context(), "INSERT INTO a SELECT i, repeat('x', 1500) FROM generate_series(1, 2000) AS i")
	r.must(err)
	r.until("SELECT pg_current_wal_flush_lsn() > " + a.at() + "::pg_lsn + 1000000")
	a.sees("")
	r.must(tx.Rollback())
}

func TestTransactionIDsWrapAround(t *testing.T) {
	m := moment{Next: 1<<32 + 5, Running: []uint64{1<<32 - 2, 1<<32 + 3}}
	for id, want := range map[uint32]bool{1<<32 - 3: true, 1<<32 - 2: false, 3: false, 4: true, 5: false, 6: false} {
		if got := m.sees(transaction{id: id}); got != want {
			t.Errorf("transaction %d is seen: %v, want %v", id, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	seen := map[string]bool{}
	long := strings.Repeat("x", 60)
	for _, pair := range [][2]string{{"erp", "main"}, {"ERP", "main"}, {"e-p", "main"}, {"e.p", "main"}, {long, "one"}, {long, "two"}, {"kö", "a b"}} {
		name, err := Name("", pair[0], pair[1])
		if _, invalid := Name(name, "", ""); err != nil || invalid != nil || seen[name] {
			t.Errorf("%q gives %q, which is taken or wrong: %v %v", pair, name, err, invalid)
		}
		seen[name] = true
	}
	if !seen["syncline_erp_main"] {
		t.Error("plain names are not kept as they are")
	}
}
