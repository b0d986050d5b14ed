package codec

import (
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// The form of a memory. One that agrees with its golden field takes no more than that.
const (
	ofNextColumn form = 1 << iota
	caughtUp
	standsForGold
	saidGold
	saidNothing
	hasSent
	hasSaidAt
	hasEdit
	hasBounce
	hasTrouble
	isRefused
	isLocal
	isVoid
	hasContext
	hasPush
	hasGaps
	hasRenamed
)

func memories(w *wire, l *golden.Link, r *golden.Record) {
	var passed golden.Memory
	var unfilled golden.Field
	var last model.ColumnID
	for i := range sizeUnlessSkimmed(w, &l.Fields) {
		m, gold := &passed, &unfilled
		if !w.skims {
			m = &l.Fields[i]
		}
		if i < len(r.Fields) {
			gold = &r.Fields[i]
		}
		memory(w, m, gold, last+1)
		last = m.Column
	}
}

func formOfMemory(m *golden.Memory, gold *golden.Field, next model.ColumnID) form {
	return ofNextColumn.when(m.Column == next) | caughtUp.when(m.Base == gold.Version) |
		standsForGold.when(m.StandsFor.Identical(gold.Value)) | saidGold.when(m.Said.Identical(gold.Value)) | saidNothing.when(m.Said.Kind() == model.KindNone) |
		hasSent.when(m.Sent != nil) | hasSaidAt.when(m.SaidAt != 0) | hasEdit.when(m.Edit != nil) | hasBounce.when(m.Bounce != nil) |
		hasTrouble.when(m.Trouble != nil) | isRefused.when(m.Refused) | isLocal.when(m.Local) | isVoid.when(m.Void) |
		hasContext.when(m.Context != 0 || m.RefusedBy != 0 || m.Altered != 0) | hasPush.when(m.AsOf != 0 || !m.Maybe.IsAbsent()) |
		hasGaps.when(len(m.Gaps) > 0) | hasRenamed.when(len(m.Renamed) > 0)
}

func memory(w *wire, m *golden.Memory, gold *golden.Field, next model.ColumnID) {
	var f form
	if !w.reading {
		f = formOfMemory(m, gold, next)
	}
	integer(w, &f)
	integerOr(w, &m.Column, f.has(ofNextColumn), next)
	integerOr(w, &m.Base, f.has(caughtUp), gold.Version)
	valueOr(w, &m.StandsFor, f.has(standsForGold), &gold.Value)
	if !f.has(saidNothing) {
		valueOr(w, &m.Said, f.has(saidGold), &gold.Value)
	}
	if f.has(hasSent) {
		if w.reading {
			m.Sent = new(golden.Sent)
		}
		sent(w, m.Sent, gold)
	}
	if f.has(hasSaidAt) {
		integer(w, &m.SaidAt)
	}
	if f >= hasEdit {
		rareMemory(w, m, f)
	}
}

func rareMemory(w *wire, m *golden.Memory, f form) {
	if w.reading {
		m.Refused, m.Local, m.Void = f.has(isRefused), f.has(isLocal), f.has(isVoid)
	}
	optional(w, f.has(hasEdit), &m.Edit, edit)
	optional(w, f.has(hasBounce), &m.Bounce, bounce)
	optional(w, f.has(hasTrouble), &m.Trouble, trouble)
	if f.has(hasContext) {
		integer(w, &m.Context)
		integer(w, &m.RefusedBy)
		integer(w, &m.Altered)
	}
	if f.has(hasPush) {
		raw(w, &m.Maybe)
		integer(w, &m.AsOf)
	}
	if f.has(hasGaps) {
		list(w, &m.Gaps, gap)
	}
	if f.has(hasRenamed) {
		byText(w, &m.Renamed, text)
	}
}

// valueOr handles a value, unless a form has said that it is the golden one.
func valueOr(w *wire, v *model.Value, isGold bool, gold *model.Value) {
	if !isGold {
		value(w, v)
	} else if w.reading {
		*v = *gold
	}
}
