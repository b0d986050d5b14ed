package pglog

import (
	"encoding/binary"

	"github.com/jackc/pglogrepl"
)

// A rowChange is an insert, update or delete. Its tuples point into the message, and one that it lacks is empty.
//
// These are nearly all of the stream, and pglogrepl would copy every cell of each, though only the key is wanted.
type rowChange struct {
	relation uint32
	// before is there for a delete. For an update it is only if the row's identity has changed,
	// or is stored apart from it, or is the whole row.
	before, after tuple
}

type tuple []cell

type cell struct {
	kind byte
	text []byte
}

func isRowChange(t pglogrepl.MessageType) bool {
	return t == pglogrepl.MessageTypeInsert || t == pglogrepl.MessageTypeUpdate || t == pglogrepl.MessageTypeDelete
}

// parse reads what follows the type of a message, into the room that the last one took.
func (c *rowChange) parse(data []byte) (err error) {
	const oidBytes, newTuple = 4, 'N'
	if len(data) <= oidBytes {
		return errGarbled
	}
	c.relation, c.before, c.after = binary.BigEndian.Uint32(data), c.before[:0], c.after[:0]
	for data = data[oidBytes:]; len(data) > 0 && err == nil; {
		switch data[0] {
		case pglogrepl.UpdateMessageTupleTypeKey, pglogrepl.UpdateMessageTupleTypeOld:
			data, err = c.before.parse(data[1:])
		case newTuple:
			data, err = c.after.parse(data[1:])
		default:
			err = errGarbled
		}
	}
	return err
}

// parse adds the cells of the tuple with which data starts, and returns the rest.
func (t *tuple) parse(data []byte) ([]byte, error) {
	const countBytes, sizeBytes = 2, 4
	if len(data) < countBytes {
		return nil, errGarbled
	}
	count := binary.BigEndian.Uint16(data)
	data = data[countBytes:]
	for range count {
		if len(data) == 0 {
			return nil, errGarbled
		}
		c := cell{kind: data[0]}
		if data = data[1:]; c.kind == pglogrepl.TupleDataTypeText {
			if len(data) < sizeBytes || uint64(binary.BigEndian.Uint32(data)) > uint64(len(data)-sizeBytes) {
				return nil, errGarbled
			}
			end := sizeBytes + int(binary.BigEndian.Uint32(data))
			c.text, data = data[sizeBytes:end], data[end:]
		}
		*t = append(*t, c)
	}
	return data, nil
}

// at returns a cell, or one of no kind if the tuple lacks it.
func (t tuple) at(place int) cell {
	if place >= len(t) {
		return cell{}
	}
	return t[place]
}
