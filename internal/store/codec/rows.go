package codec

import "github.com/syncline/syncline/connector"

// EncodeRows returns the blob of some rows of a source.
func EncodeRows(rows []connector.Row) []byte {
	return encode(256, func(w *wire) { list(w, &rows, sourceRow) })
}

// DecodeRows undoes EncodeRows.
func DecodeRows(blob []byte) (rows []connector.Row, _ error) {
	err := decode(blob, func(w *wire) { list(w, &rows, sourceRow) })
	return rows, err
}

func sourceRow(w *wire, row *connector.Row) {
	text(w, &row.Key)
	integer(w, &row.Version)
	list(w, &row.Values, raw)
}
