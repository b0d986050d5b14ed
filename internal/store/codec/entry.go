package codec

import (
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// EncodeEntry returns the blob of a log entry, without its position, record, run and previous entry.
func EncodeEntry(e *golden.Entry) []byte {
	return encode(256, func(w *wire) { entry(w, e) })
}

// DecodeEntry undoes EncodeEntry, into e.
func DecodeEntry(blob []byte, e *golden.Entry) error {
	return decode(blob, func(w *wire) { entry(w, e) })
}

func entry(w *wire, e *golden.Entry) {
	w.time(&e.At)
	integer(w, &e.Op)
	integer(w, &e.Version)
	integer(w, &e.Mapping)
	text(w, &e.Key)
	text(w, &e.User)
	text(w, &e.Steward)
	integer(w, &e.Link)
	integer(w, &e.LinkWas)
	integer(w, &e.LinkIs)
	text(w, &e.KeyWas)
	integer(w, &e.Other)
	last := &golden.Change{}
	list(w, &e.Changes, func(w *wire, c *golden.Change) {
		change(w, c, last)
		last = c
	})
	list(w, &e.Refusals, func(w *wire, r *golden.Refusal) {
		integer(w, &r.Field)
		raw(w, &r.Value)
		integer(w, &r.Rule)
		text(w, &r.Reason)
		w.flags(&r.Notice)
		text(w, &r.User)
	})
	list(w, &e.Unsaid, func(w *wire, r *golden.Retraction) {
		integer(w, &r.Link)
		integer(w, &r.Field)
		value(w, &r.Value)
		integer(w, &r.At)
	})
	list(w, &e.Pins, func(w *wire, p *golden.Pin) {
		integer(w, &p.Field)
		w.flags(&p.Pinned)
	})
	moves, matched := len(e.Moved) > 0, e.Match != golden.Match{}
	if w.flags(&e.Split, &e.Accepted, &moves, &matched, &e.Inserted, &e.Undo, &e.WasProvisional, &e.Provisional); matched {
		text(w, &e.Match.Fields)
		float(w, &e.Match.Probability)
	}
	if moves {
		list(w, &e.Moved, func(w *wire, k *golden.RowKey) {
			integer(w, &k.Mapping)
			text(w, &k.Key)
		})
	}
}

// The form of a change.
const (
	ofNextField form = 1 << iota
	byLastRule
	fromLastSource
	hasOld
	displaces
)

func change(w *wire, c, last *golden.Change) {
	var f form
	if !w.reading {
		f = ofNextField.when(c.Field == last.Field+1) | byLastRule.when(c.Rule == last.Rule) | fromLastSource.when(c.From == last.From) |
			hasOld.when(c.Old.Kind() != model.KindNone) | displaces.when(c.Displaced != golden.Origin{} || c.Ruled != 0)
	}
	integer(w, &f)
	integerOr(w, &c.Field, f.has(ofNextField), last.Field+1)
	integerOr(w, &c.Rule, f.has(byLastRule), last.Rule)
	integerOr(w, &c.From, f.has(fromLastSource), last.From)
	if f.has(hasOld) {
		value(w, &c.Old)
	}
	value(w, &c.New)
	if f.has(displaces) {
		origin(w, &c.Displaced)
		integer(w, &c.Ruled)
	}
}

func statement(w *wire, s *golden.Statement) {
	integer(w, &s.Field)
	value(w, &s.Value)
}
