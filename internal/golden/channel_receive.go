package golden

import (
	"fmt"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// Receive is Settle for a channel, where pushes may have come between a request and its receipt, and no read follows.
// The receipt's values may leave columns out. If it has none at all, the window applies.
func (s *Set) Receive(m *model.Mapping, t Ticket, r connector.Receipt, w Window) {
	ev := s.resume(t)
	if ev == nil || !ev.link.flying() || ev.link.Flight.Purpose == ToTell {
		s.Settle(t, r)
		return
	}
	l, purpose := ev.link, ev.link.Flight.Purpose
	switch applied := r.Status == connector.Applied; {
	case applied && l.wasMistaken(r.Row.Key):
		ev.reclaimCreate().receiveCreate(r.Row, w)
	case l.isGone() && applied && purpose != ToDelete:
		// The row may come back, and then holds what was written.
		r.Row.Key = ""
		ev.receiveWrite(r.Row, w)
	case l.isGone():
		ev.withdraw()
	case applied && purpose == ToCreate:
		ev.receiveCreate(r.Row, w)
	case applied && purpose != ToDelete:
		ev.receiveWrite(r.Row, w)
	case r.Status == connector.Stale && l.State == Pending:
		s.Settle(t, connector.Receipt{Status: connector.Refused, Reason: "the client has answered stale, which fits no create"})
	case applied:
		r.Row.Version = max(r.Row.Version, l.SourceVersion)
		s.Settle(t, connector.Receipt{Status: connector.Applied})
		l.SourceVersion = r.Row.Version
	default:
		if r.Status == connector.Stale && r.Row.Values != nil {
			s.Push(m, Push{Key: l.Key, Rows: []connector.Row{l.unheard(m, r.Row)}, Version: r.Row.Version})
		}
		ev = s.begin(ev.rec, l)
		if r.Status == connector.Stale {
			ev.takeCrossedDeletes()
		}
		ev.closeMet()
		s.Settle(t, r)
		if l.Unread {
			s.Rejudge(m, l.rowKey())
		}
	}
}

// isGone reports whether the client has pushed the delete of a link's row.
func (l *Link) isGone() bool { return l.State != Pending && (l.State != Linked || l.Missing) }

// unheard returns what a stale receipt may still tell of a row. Without a version it may be older than any push that
// has crossed the request. It then counts only for what none would tell of: a write that the client has applied and forgotten.
func (l *Link) unheard(m *model.Mapping, row connector.Row) connector.Row {
	if row.Version != 0 || !l.Flight.Crossed {
		return row
	}
	values := make([]connector.Value, len(m.Columns))
	for _, e := range m.Entries {
		if sent := l.recall(e).Sent; sent != nil && sent.Stage == InFlight && !sent.Moved {
			for _, c := range e.Columns {
				values[c.Index] = row.Values[c.Index]
			}
		}
	}
	return connector.Row{Values: values}
}

// takeCrossedDeletes drops each write of a stale request that would bring back an item which the client has deleted,
// and reads the collection as an edit. Where the row shows what may be that write, altered, it must be sent again instead.
func (ev *event) takeCrossedDeletes() {
	ev.eachInFlight(func(e *model.Entry, mem *Memory) {
		sent, held := mem.Sent, ev.link.Content(e)
		if e.Items == nil || sent.Landed || len(sent.Aside) == 0 || !e.DeletesAcross(sent.Before, sent.Raw, held) {
			return
		}
		for _, a := range sent.Aside {
			if !e.Keeps(held, sent.Before, sent.Before, a.Raw) {
				ev.logRefusal(e.Field.ID, a.Raw, Replaced, "an edited item was deleted, or edited again, before that was judged")
			}
		}
		mem.Sent, ev.entry.User = nil, sent.Aside[len(sent.Aside)-1].User
		ev.readChange(e, sent.Before, held)
	})
}

// closeMet ends an event by closing the writes of a failed request whose values the row has come to hold all the same.
func (ev *event) closeMet() {
	ev.eachInFlight(func(e *model.Entry, mem *Memory) {
		if held := ev.link.Content(e); mem.Sent.Moved && e.Same(held, mem.Sent.Raw) {
			ev.closeEchoed(e, held)
		}
	})
	ev.judgeEdits()
	ev.commit()
}

// receiveCreate ends an event with the receipt of a create, whose key may be one that the hub has met meanwhile.
func (ev *event) receiveCreate(row connector.Row, w Window) {
	l, m := ev.link, ev.mapping
	if row.Key == "" && l.State == Pending {
		ev.acknowledge(row.Version)
		l.amendFlight(func(f *Flight) { f.Lost = true })
		l.Channel.Unkeyed = w
		return
	}
	k := RowKey{m.ID, row.Key}
	switch other, twin := ev.linkOf(k); {
	case row.Key == "" || twin == l:
	case twin != nil && twin.State == Linked && !twin.Missing && !other.Ended:
		ev.receiveTakenKey(other, twin)
		return
	case l.State == Linked && !IsStandIn(l.Key):
		// The row that was taken for the created one is another, which was never written.
		ev.exchange(ev.waitingRow(m, k))
		ev = ev.begin(ev.rec, l)
	case l.State == Linked:
	case ev.rowCase(k) != nil && len(ev.rowCase(k).Data) > 0:
		ev.arrive(ev.observationOf(m, k, nil, Push{}))
		ev = ev.begin(ev.rec, l)
	default:
		ev.linkCreatedOnChannel(row.Key)
	}
	ev.receiveWrite(row, w)
}

// receiveTakenKey deals with a create whose receipt names a row that is linked. If that has only become a record since
// the request, it was pushed in a form that nothing could recognise, and the two records are one.
func (ev *event) receiveTakenKey(other *Record, twin *Link) {
	l := ev.link
	switch {
	case l.State == Pending && other == ev.rec:
		ev.rec.dropLink(l)
	case l.State == Pending && !ev.rec.Ended && !twin.Made && !other.Created.Before(l.Channel.Asked):
		ev.rec.dropLink(l)
		ev.absorb(ev.rec, other)
	default:
		ev.refuseTakenKey(other, twin)
	}
}

// refuseTakenKey ends an event by parking a request whose receipt names another record's row.
func (ev *event) refuseTakenKey(other *Record, twin *Link) {
	ev.settleRefused(fmt.Sprintf("its receipt has the key %q, which is that of record %s", twin.Key, other.ID))
	ev.commit()
}

// receiveWrite ends an event with the receipt of a request that has left the row in place.
func (ev *event) receiveWrite(row connector.Row, w Window) {
	l, m, flight := ev.link, ev.mapping, ev.link.Flight
	if row.Key != "" && row.Key != l.Key {
		if other, twin := ev.linkOf(RowKey{m.ID, row.Key}); twin != nil && twin.State == Linked && !twin.Missing && !other.Ended {
			ev.refuseTakenKey(other, twin)
			return
		}
		ev.rekey(ev.rec, l, row.Key)
	}
	l.Stales, l.Cleanup, l.Channel.Told = 0, l.Cleanup && flight.Purpose != ToCleanUp, flight.Ticket.Record
	if flight.NewKey != "" && !isSpare(string(flight.NewKey)) {
		l.Channel.Proposed = false
	}
	written := ev.acknowledge(row.Version)
	obs := ev.observationOf(m, l.rowKey(), l, Push{Version: row.Version})
	waits := row.Values == nil && w.Length > 0
	if row.Values == nil || m.Oversize(row.Values) {
		row.Values = make([]connector.Value, len(m.Columns))
	}
	// What a receipt shows of other columns may be from before a push that has come meanwhile.
	// Of a row that is gone, they are left to the push that brings it back.
	for _, e := range m.Entries {
		current := row.Version == 0 && !flight.Crossed || row.Version != 0 && row.Version >= l.recall(e).AsOf
		if raw := e.Read(row.Values); current && !raw.IsAbsent() && l.recall(e).Sent == nil && !l.isGone() {
			e.Write(obs.Values, raw)
			l.knowAsOf(e, row.Version)
		}
	}
	for _, e := range written {
		l.knowAsOf(e, row.Version)
		sent := *l.recall(e).Sent
		// A push may be from before an update, unless it has changed the column. None is from before a create.
		echoed := sent.Moved || sent.Stated && flight.Purpose == ToCreate
		switch {
		case waits && echoed && e.Same(l.Content(e), sent.Raw) && !sent.isFilled(e):
			ev.closeEchoed(e, l.Content(e))
		case !waits:
			ev.closeReported(e, sent, row, obs.Values)
		case w.Assumed:
			// Only a push within the window breaks the silence. One from before may be of a row not yet written.
			l.memory(e).amendSent(func(sent *Sent) { sent.Stated = false })
		}
	}
	ev.holdClosed(written, row.Values)
	if waits {
		ev.awaitEcho(w)
	}
	l.Flight = nil
	if l.isGone() {
		ev.commit()
		return
	}
	obs.Digest = Seen(m, obs.Row, 0).Digest
	ev.observe(obs)
}

// acknowledge notes that the writes in flight have landed at a version of the row, and returns their entries.
func (ev *event) acknowledge(version uint64) (written []*model.Entry) {
	ev.eachOpen(func(e *model.Entry, sent *Sent) {
		if sent.Stage == InFlight {
			ev.chain = max(ev.chain, ev.rec.Field(e.Field.ID).Chain+1)
			sent.Stage, sent.Landed, written = Acknowledged, true, append(written, e)
			sent.Tries++
			if sent.Gap.From != 0 {
				sent.Gap.Until = version
			}
		}
	})
	return written
}

// closeReported closes a write with what its receipt says was stored, which it leaves in the receipt. Now is the row
// as it stands: it keeps a pushed value that is known to follow the write, so that this is read as an edit.
func (ev *event) closeReported(e *model.Entry, sent Sent, receipt connector.Row, now []connector.Value) {
	l := ev.link
	if e.Read(receipt.Values).IsAbsent() {
		e.Write(receipt.Values, sent.Raw)
	}
	stored, pushed := e.Read(receipt.Values), e.Read(now)
	numbered := receipt.Version != 0 && sent.Heard != 0
	follows := l.Flight.Purpose == ToCreate && sent.Moved && !numbered || numbered && sent.Heard > receipt.Version
	// The same value may have been typed before the write too, and that edit stays aside.
	if last := len(sent.Aside) - 1; follows && last >= 0 && sent.Aside[last].Raw.Equal(pushed) && (!numbered || sent.Aside[last].Version > receipt.Version) {
		ev.entry.User, sent.Aside = sent.Aside[last].User, sent.Aside[:last:last]
	}
	sent.Stage = reported
	l.memory(e).Sent = &sent
	ev.closeEchoed(e, stored)
	if follows {
		return
	}
	e.Write(now, stored)
	// Nothing tells whether the push or the write came last in the client, so the column is written once more.
	if sent.Stated && !numbered && !e.Same(pushed, stored) && !e.Same(pushed, sent.Raw) {
		mem := l.memory(e)
		mem.Void, mem.Maybe = true, pushed
		if !sent.Moved {
			ev.logRefusal(e.Field.ID, pushed, Replaced, pushedUnchanged)
		}
	}
}

// holdClosed comes after all writes are closed, since those of a bundle share their columns.
func (ev *event) holdClosed(written []*model.Entry, stored []connector.Value) {
	for _, e := range written {
		for _, c := range e.Columns {
			if !stored[c.Index].IsAbsent() {
				ev.link.hold(c, stored[c.Index])
			}
		}
	}
}
