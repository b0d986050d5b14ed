package codec

import (
	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

func link(w *wire, l *golden.Link, r *golden.Record) {
	integer(w, &l.No)
	integer(w, &l.Mapping)
	text(w, &l.Key)
	integer(w, &l.State)
	integer(w, &l.SourceVersion)
	integer(w, &l.Touched)
	integer(w, &l.Stales)
	hasFlight, hasTrouble, hasWaiver, hasNotice := l.Flight != nil, l.Trouble != nil, l.Waiver != nil, l.Notice != ""
	merged, lost, masked, untold := l.Former != 0 || l.Like != 0, l.Winner != "", len(l.Masks) > 0, len(l.Notices) > 0
	onChannel := l.Channel != golden.ChannelState{}
	w.flags(&hasFlight, &hasTrouble, &l.Unread, &l.Singly, &l.Cleanup, &l.Missing, &l.RowStays, &l.EndedRecord,
		&l.DeleteAwaits, &l.Qualified, &hasWaiver, &hasNotice, &l.Made, &merged, &l.InMerge, &lost, &masked, &l.Late, &untold, &onChannel,
		&l.Superseded)
	if onChannel {
		channelState(w, &l.Channel)
	}
	if masked {
		list(w, &l.Masks, mask)
	}
	if merged {
		integer(w, &l.Former)
		integer(w, &l.Like)
	}
	if lost {
		text(w, &l.Winner)
	}
	optional(w, hasFlight, &l.Flight, flight)
	optional(w, hasTrouble, &l.Trouble, trouble)
	optional(w, hasWaiver, &l.Waiver, waiver)
	if hasNotice {
		text(w, &l.Notice)
	}
	if untold {
		list(w, &l.Notices, notice)
	}

	var id model.FieldID
	unlessSkimmed(w, &l.Fields, func(w *wire, mem *golden.Memory) {
		id++
		memory(w, mem, r.Value(id))
	})
	var column model.ColumnID
	unlessSkimmed(w, &l.Held, func(w *wire, held *connector.Value) {
		column++
		rawLike(w, held, goldenText(r, l, column))
	})
}

// goldenText returns the golden value of the field that a link's column holds.
func goldenText(r *golden.Record, l *golden.Link, column model.ColumnID) string {
	for i := range l.Fields {
		if l.Fields[i].Column == column {
			return r.Value(model.FieldID(i + 1)).Text()
		}
	}
	return ""
}

func memory(w *wire, m *golden.Memory, gold model.Value) {
	integer(w, &m.Column)
	integer(w, &m.Base)
	standsForGold, saidGold := m.StandsFor.Identical(gold), m.Said.Identical(gold)
	hasSent, hasEdit, hasBounce, hasTrouble := m.Sent != nil, m.Edit != nil, m.Bounce != nil, m.Trouble != nil
	rare := m.SaidAt != 0 || m.Context != 0 || m.RefusedBy != 0 || m.Altered != 0
	renamed, pushed, hasGaps := len(m.Renamed) > 0, m.AsOf != 0 || !m.Maybe.IsAbsent(), len(m.Gaps) > 0
	if w.flags(&standsForGold, &saidGold, &m.Refused, &hasSent, &hasEdit, &hasBounce, &hasTrouble, &m.Local, &rare, &m.Void, &renamed, &pushed, &hasGaps); rare {
		integer(w, &m.RefusedBy)
		integer(w, &m.SaidAt)
		integer(w, &m.Context)
		integer(w, &m.Altered)
	}
	if pushed {
		raw(w, &m.Maybe)
		integer(w, &m.AsOf)
	}
	if hasGaps {
		list(w, &m.Gaps, gap)
	}
	if renamed {
		byText(w, &m.Renamed, text)
	}
	valueOr(w, &m.StandsFor, standsForGold, gold)
	valueOr(w, &m.Said, saidGold, gold)
	optional(w, hasSent, &m.Sent, func(w *wire, s *golden.Sent) { sent(w, s, gold) })
	optional(w, hasEdit, &m.Edit, edit)
	optional(w, hasBounce, &m.Bounce, bounce)
	optional(w, hasTrouble, &m.Trouble, trouble)
}

// valueOr handles a value, unless a flag has said that it is the golden one.
func valueOr(w *wire, v *model.Value, isGold bool, gold model.Value) {
	if !isGold {
		value(w, v)
	} else if w.reading {
		*v = gold
	}
}

func sent(w *wire, s *golden.Sent, gold model.Value) {
	isGold := s.Value.Identical(gold)
	computed := s.Context != 0 || !s.Before.IsAbsent()
	heard, filled, hasGap := s.Heard != 0, !s.First.IsAbsent() || s.FirstAt != 0, s.Gap != golden.Gap{}
	if w.flags(&isGold, &s.Landed, &computed, &s.Proposed, &s.Moved, &heard, &s.Stated, &s.LeftOut, &filled, &hasGap); computed {
		integer(w, &s.Context)
		raw(w, &s.Before)
	}
	if filled {
		raw(w, &s.First)
		integer(w, &s.FirstAt)
	}
	if hasGap {
		gap(w, &s.Gap)
	}
	if heard {
		integer(w, &s.Heard)
	}
	valueOr(w, &s.Value, isGold, gold)
	rawLike(w, &s.Raw, s.Value.Text())
	integer(w, &s.Version)
	integer(w, &s.Stage)
	integer(w, &s.Tries)
	list(w, &s.Aside, func(w *wire, a *golden.Aside) {
		raw(w, &a.Raw)
		text(w, &a.User)
		numbered := a.Version != 0
		if w.flags(&a.Follows, &numbered); numbered {
			integer(w, &a.Version)
		}
	})
}

func edit(w *wire, e *golden.Edit) {
	raw(w, &e.Raw)
	raw(w, &e.Was)
	text(w, &e.User)
	integer(w, &e.Base)
	value(w, &e.Prior)
	chained := e.Chain != 0
	if w.flags(&e.Overwritten, &e.Passed, &e.Replaces, &chained, &e.Awaits, &e.Approved, &e.First, &e.Again); chained {
		integer(w, &e.Chain)
	}
}

func bounce(w *wire, b *golden.Bounce) {
	integer(w, &b.Digest)
	integer(w, &b.Count)
	w.time(&b.At)
}

func flight(w *wire, f *golden.Flight) {
	integer(w, &f.Ticket.Record)
	integer(w, &f.Ticket.Link)
	integer(w, &f.Purpose)
	integer(w, &f.Version)
	hasNotice, rekeys, reserves := f.Notice != "", f.NewKey != "", f.Reserve != golden.Reserve{}
	if w.flags(&f.Lost, &hasNotice, &f.Sought, &f.Crossed, &rekeys, &reserves); hasNotice {
		text(w, &f.Notice)
	}
	if rekeys {
		text(w, &f.NewKey)
	}
	if reserves {
		text(w, &f.Reserve.Key)
		integer(w, &f.Reserve.Seen)
	}
}

func notice(w *wire, n *connector.Notice) {
	text(w, &n.Field)
	text(w, &n.Value)
	text(w, &n.Reason)
	text(w, &n.User)
}

func trouble(w *wire, t *golden.Trouble) {
	text(w, &t.Cause)
	text(w, &t.Reason)
	integer(w, &t.Version)
	integer(w, &t.Step)
	hasRow := t.Beside != ""
	if w.flags(&t.Dismissed, &hasRow); hasRow {
		text(w, &t.Beside)
	}
}
