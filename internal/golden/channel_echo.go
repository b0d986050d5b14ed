package golden

import (
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A Window is how long a client may take to push what it has made of a write. With none, it has stored what was sent.
type Window struct {
	Length time.Duration
	// Assumed says that nobody has promised such a push, so that silence too means "stored as sent".
	Assumed bool
}

// An Echo is a mapping's wait for the pushes that tell how a record's writes were stored.
type Echo struct {
	Mapping model.MappingID
	Until   time.Time
}

// Echoes lists the windows of a record that only time keeps from being checked. The record may be nil.
func (r *Record) Echoes() (echoes []Echo) {
	if r == nil {
		return nil
	}
	for _, l := range r.Links {
		if l.awaitsEcho() {
			echoes = appendNew(echoes, Echo{l.Mapping, l.Channel.EchoUntil})
		}
	}
	return echoes
}

func (l *Link) awaitsEcho() bool {
	return l.State == Linked && !l.Channel.EchoUntil.IsZero() && !l.flying()
}

// hear takes in what a push says of a column whose write is open. Raw is absent if it says nothing.
func (ev *event) hear(e *model.Entry, raw connector.Value, version uint64) {
	mem, held := ev.link.memory(e), ev.link.Content(e)
	sent := *mem.Sent
	if !raw.IsAbsent() && sent.isEarliest(version) {
		sent.First, sent.FirstAt = raw, version
	}
	switch {
	case raw.IsAbsent() && sent.Stage == Unanswered:
		ev.check(e, held, held)
		return
	case raw.IsAbsent():
		return
	case e.Same(raw, sent.Raw) && sent.Stage != InFlight && !sent.isFilled(e):
		ev.closeEchoed(e, raw)
		return
	case e.Same(raw, sent.Raw):
		sent.Landed = true
	case !raw.Equal(held) && !ev.outlasted(e, raw):
		sent.Aside = append(slices.Clone(sent.Aside), Aside{Raw: raw, User: ev.entry.User, Follows: sent.Landed, Version: version})
		if sent.Stage == Unanswered {
			sent.Stage = Again
		}
	}
	if !raw.Equal(held) {
		sent.Moved, mem.Maybe = true, connector.Value{}
	}
	sent.Stated, sent.Heard = true, version
	mem.Sent = &sent
}

// isEarliest reports whether a push is the earliest so far to tell of a column that a create has left out. The write may be nil.
func (s *Sent) isEarliest(version uint64) bool {
	return s != nil && s.LeftOut && (s.First.IsAbsent() || version != 0 && version < s.FirstAt)
}

// isFilled reports whether the echo of a create has shown a value in a column that it left out.
func (s *Sent) isFilled(e *model.Entry) bool {
	return s.LeftOut && e.Items == nil && !s.First.IsAbsent() && !e.IsNull(s.First)
}

// closeFilled takes that value for the client's default, since there is nothing to send again. What has come since is an edit.
func (ev *event) closeFilled(e *model.Entry, sent Sent) {
	sent.Aside, ev.link.memory(e).Sent = nil, &sent
	ev.closeWrite(e, sent.First)
	ev.logRefusal(e.Field.ID, sent.First, TakenForDefault, "the create left the column out, and its echo has a value there")
	if held := ev.link.Content(e); !held.Equal(sent.First) {
		ev.readChange(e, sent.First, held)
	}
}

func (ev *event) closeEchoed(e *model.Entry, stored connector.Value) {
	if ev.link.recall(e).Sent.Proposed {
		ev.closeFiled(e, stored)
	} else {
		ev.closeWrite(e, stored)
	}
}

// awaitEcho takes the link's writes that have just been acknowledged as stored, or gives the client time to say otherwise.
func (ev *event) awaitEcho(w Window) {
	l := ev.link
	for _, e := range ev.mapping.Entries {
		sent := l.recall(e).Sent
		if sent != nil && sent.Stage == Acknowledged && w.Length == 0 {
			ev.closeEchoed(e, sent.Raw)
		}
	}
	l.Channel.EchoUntil, l.Channel.EchoAssumed = ev.now.Time.Add(w.Length), w.Assumed
}

// EndEchoes checks the writes to a mapping whose echo window has passed. The last push shows what the row holds.
func (s *Set) EndEchoes(m *model.Mapping, id model.RecordID) {
	rec := s.edit(id)
	if rec == nil {
		return
	}
	for _, l := range rec.Links {
		if l.Mapping != m.ID || !l.awaitsEcho() || l.Channel.EchoUntil.After(s.now.Time) {
			continue
		}
		ev := s.begin(rec, l)
		ev.reads, l.Channel.EchoUntil = true, time.Time{}
		for _, e := range m.Entries {
			if sent := l.recall(e).Sent; sent != nil && sent.Stage == Acknowledged {
				ev.checkEcho(e, *sent)
			}
		}
		ev.judgeEdits()
		ev.pointKey(rec, l, 0)
		ev.commit()
	}
}

func (ev *event) checkEcho(e *model.Entry, sent Sent) {
	l := ev.link
	held := l.Content(e)
	switch last := len(sent.Aside) - 1; {
	case sent.isFilled(e) && !l.Channel.EchoAssumed:
		ev.closeFilled(e, sent)
	case last < 0 && l.Channel.EchoAssumed && !sent.Stated:
		l.holdContent(e, sent.Raw)
		ev.closeEchoed(e, sent.Raw)
	case sent.Moved && last >= 0 && sent.Aside[last].Raw.Equal(held):
		// The check sets the value aside itself, as one that differs from the check before.
		ev.entry.User, sent.Aside, sent.Moved = sent.Aside[last].User, sent.Aside[:last:last], false
		l.memory(e).Sent = &sent
		ev.check(e, connector.Value{}, held)
	default:
		ev.check(e, held, held)
	}
}

// logUnchecked logs the old values that a row which leaves has been pushed with inside an echo window. A user may have
// put them back, and only the end of the window would have set them aside.
func (ev *event) logUnchecked() {
	for _, e := range ev.mapping.Entries {
		sent := ev.link.recall(e).Sent
		if sent == nil || sent.Stage != Acknowledged || !sent.Stated || len(sent.Aside) > 0 {
			continue
		}
		if held := ev.link.Content(e); !e.Same(held, sent.Raw) {
			ev.logRefusal(e.Field.ID, held, Replaced, leftUnjudged)
		}
	}
}

func (l *Link) hasOpenWrite(m *model.Mapping) bool {
	return slices.ContainsFunc(m.Entries, func(e *model.Entry) bool { return l.recall(e).Sent != nil })
}
