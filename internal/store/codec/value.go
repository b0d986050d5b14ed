package codec

import (
	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

func value(w *wire, v *model.Value) {
	kind, s := v.Kind(), v.Text()
	var read model.Value
	switch integer(w, &kind); kind {
	case model.KindNone:
	case model.KindEmpty:
		read = model.Empty()
	case model.KindText:
		text(w, &s)
		read = model.Text(s)
	case model.KindNumber:
		text(w, &s)
		read = model.Number(s)
	case model.KindBool:
		b := s == "true"
		w.flags(&b)
		read = model.Bool(b)
	case model.KindRef:
		ref := v.Ref()
		integer(w, &ref.Record)
		integer(w, &ref.Mapping)
		text(w, &ref.Key)
		read = model.RefTo(ref)
	case model.KindItems:
		items := v.Items()
		list(w, &items, func(w *wire, item *model.Item) {
			text(w, &item.Key)
			list(w, &item.Values, value)
		})
		read = model.Items(items)
	default:
		w.fail()
	}
	if w.reading {
		*v = read
	}
}

func raw(w *wire, v *connector.Value) { rawLike(w, v, "") }

// sameText marks a raw value whose text is that of a golden value, and so is left out.
const sameText = 0x10

// rawLike handles a raw value that is likely to be spelled like some text that is stored already.
func rawLike(w *wire, v *connector.Value, like string) {
	tag, s := v.Kind(), v.Text()
	if s != "" && s == like {
		tag |= sameText
	}
	integer(w, &tag)
	kind := tag &^ sameText
	if kind != tag {
		s = like
	} else if kind >= connector.KindBool && kind <= connector.KindBytes {
		text(w, &s)
	}

	var read connector.Value
	switch kind {
	case connector.KindAbsent:
	case connector.KindNull:
		read = connector.Null()
	case connector.KindBool:
		read = connector.Bool(s == "true")
	case connector.KindText:
		read = connector.Text(s)
	case connector.KindNumber:
		read = connector.Number(s)
	case connector.KindBytes:
		read = connector.Bytes([]byte(s))
	case connector.KindRows:
		rows := v.Rows()
		list(w, &rows, func(w *wire, row *connector.Row) {
			text(w, &row.Key)
			list(w, &row.Values, raw)
		})
		read = connector.Rows(rows)
	default:
		w.fail()
	}
	if w.reading {
		*v = read
	}
}
