package codec

import (
	"maps"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// EncodeRecord returns the blob of a record with its links, but without its id.
// A remembered value that equals the golden one costs a flag.
func EncodeRecord(rec *golden.Record) []byte {
	return encode(512, func(w *wire) { record(w, rec) })
}

// DecodeRecord undoes EncodeRecord.
func DecodeRecord(id model.RecordID, blob []byte) (*golden.Record, error) {
	rec := &golden.Record{ID: id}
	return rec, decode(blob, func(w *wire) { record(w, rec) })
}

// SkimRecord is like DecodeRecord, and faster, but leaves out what the links hold and remember of each field.
// Such a record can be shown, but never decided on.
func SkimRecord(id model.RecordID, blob []byte) (*golden.Record, error) {
	rec := &golden.Record{ID: id}
	return rec, decode(blob, func(w *wire) {
		w.skims = true
		record(w, rec)
	})
}

func record(w *wire, r *golden.Record) {
	integer(w, &r.Domain)
	integer(w, &r.Version)
	w.time(&r.Created)
	w.time(&r.Updated)
	hasApart, hasErasure := len(r.Apart) > 0, r.Erasure != nil
	if w.flags(&r.Ended, &r.Provisional, &hasApart, &r.Erased, &hasErasure); hasApart {
		list(w, &r.Apart, integer)
	}
	optional(w, hasErasure, &r.Erasure, erasure)
	integer(w, &r.MergedInto)
	integer(w, &r.LastLink)
	integer(w, &r.LastEntry)
	list(w, &r.Fields, field)
	list(w, &r.Links, func(w *wire, l **golden.Link) {
		optional(w, true, l, func(w *wire, l *golden.Link) { link(w, l, r) })
	})
	index(w, &r.Index)
	list(w, &r.Consents, func(w *wire, c *golden.Consent) {
		integer(w, &c.Mapping)
		integer(w, &c.Op)
		integer(w, &c.Field)
		integer(w, &c.Version)
		w.flags(&c.Granted)
	})
}

func field(w *wire, f *golden.Field) {
	value(w, &f.Value)
	origin(w, &f.Origin)
	ruled, hasItems, follows, pinMerged := f.Ruled != 0, len(f.Items) > 0, f.Followed != nil, f.PinnedIn != 0
	if w.flags(&f.Pinned, &ruled, &hasItems, &follows, &pinMerged); ruled {
		integer(w, &f.Ruled)
	}
	if pinMerged {
		integer(w, &f.PinnedIn)
	}
	optional(w, follows, &f.Followed, func(w *wire, seen *golden.Followed) {
		integer(w, &seen.Record)
		value(w, &seen.Value)
	})
	if hasItems {
		byText(w, &f.Items, origin)
	}
}

// byText handles a map, in the order of its keys.
func byText[V any](w *wire, m *map[string]V, each func(*wire, *V)) {
	keys := slices.Sorted(maps.Keys(*m))
	list(w, &keys, func(w *wire, key *string) {
		text(w, key)
		v := (*m)[*key]
		if each(w, &v); w.reading {
			if *m == nil {
				*m = map[string]V{}
			}
			(*m)[*key] = v
		}
	})
}

func origin(w *wire, o *golden.Origin) {
	integer(w, &o.Version)
	integer(w, &o.Mapping)
	integer(w, &o.Link)
	chained, hasUser := o.Chain != 0, o.User != ""
	if w.flags(&o.Edited, &chained, &o.Steward, &hasUser, &o.Undone); chained {
		integer(w, &o.Chain)
	}
	if hasUser {
		text(w, &o.User)
	}
}

func index(w *wire, x *golden.Index) {
	list(w, &x.Marks, func(w *wire, m *golden.Mark) {
		integer(w, &m.Mapping)
		integer(w, &m.State)
	})
	list(w, &x.Matches, integer)
	list(w, &x.Targets, integer)
	list(w, &x.Losses, func(w *wire, l *golden.Loss) {
		integer(w, &l.Mapping)
		integer(w, &l.Hazard)
	})
}
