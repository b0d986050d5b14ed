package codec

import "github.com/syncline/syncline/internal/golden"

func erasure(w *wire, x *golden.Erasure) {
	integer(w, &x.Salt)
	list(w, &x.Prints, markerPrint)
	list(w, &x.Rows, func(w *wire, r **golden.ErasedRow) { optional(w, true, r, erasedRow) })
	list(w, &x.Copies, integer)
}

func erasedRow(w *wire, r *golden.ErasedRow) {
	integer(w, &r.No)
	integer(w, &r.Mapping)
	integer(w, &r.Fate)
	text(w, &r.Key)
	markerPrint(w, &r.KeyPrint)
	list(w, &r.Traces, func(w *wire, t *golden.Trace) {
		integer(w, &t.Column)
		integer(w, &t.Sum)
		w.flags(&t.Rare)
	})
	hasFlight := r.Flight != nil
	w.flags(&hasFlight, &r.KeyTells, &r.Vouched, &r.Applied)
	optional(w, hasFlight, &r.Flight, flight)
	integer(w, &r.Touched)
	integer(w, &r.Tries)
	text(w, &r.Refusal)
}

func markerPrint(w *wire, p *golden.Print) {
	integer(w, &p.Bucket)
	integer(w, &p.Sum)
}

func mask(w *wire, m *golden.Mask) {
	integer(w, &m.Field)
	integer(w, &m.Salt)
	integer(w, &m.Sum)
	w.flags(&m.IsValue)
}
