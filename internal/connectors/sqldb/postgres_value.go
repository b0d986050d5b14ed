package sqldb

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/syncline/syncline/connector"
)

func postgresType(oid uint32) connector.Type {
	switch oid {
	case pgtype.BoolOID:
		return connector.TypeBoolean
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID:
		return connector.TypeInteger
	case pgtype.NumericOID:
		return connector.TypeDecimal
	case pgtype.Float4OID, pgtype.Float8OID:
		return connector.TypeFloat
	case pgtype.DateOID:
		return connector.TypeDate
	case pgtype.TimeOID:
		return connector.TypeTime
	case pgtype.TimestampOID:
		return connector.TypeDateTime
	case pgtype.TimestamptzOID:
		return connector.TypeInstant
	case pgtype.ByteaOID:
		return connector.TypeBytes
	default:
		return connector.TypeText
	}
}

// decodePostgres reads a cell in text format. What the contract has no form for, such as NaN, infinity
// or a date before Christ, stays text as the server spells it.
func decodePostgres(oid uint32, cell []byte) connector.Value {
	if cell == nil {
		return connector.Null()
	}
	return decodePostgresText(oid, string(cell))
}

func decodePostgresText(oid uint32, text string) connector.Value {
	switch postgresType(oid) {
	case connector.TypeBoolean:
		return connector.Bool(text == "t")
	case connector.TypeInteger, connector.TypeDecimal:
		if isNumeral(text) {
			return connector.Number(text)
		}
	case connector.TypeFloat:
		// The server's digits are the shortest already, but may come with an exponent.
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return float(f, 64)
		}
	case connector.TypeInstant:
		for _, offset := range []string{"Z07", "Z07:00", "Z07:00:00"} {
			if t, err := time.Parse(time.DateTime+offset, text); err == nil {
				return connector.Text(t.UTC().Format(time.RFC3339Nano))
			}
		}
	case connector.TypeBytes:
		if data, ok := decodeHex(text); ok {
			return connector.Bytes(data)
		}
	}
	if oid == pgtype.BPCharOID {
		text = strings.TrimRight(text, " ")
	}
	return connector.Text(text)
}

// bind leaves it to the server to reject text that is no value of the column's type.
func (d *postgresDialect) bind(c *column, v connector.Value) (any, error) {
	if v.Kind() == connector.KindNull {
		return nil, nil
	}
	switch c.Type {
	case connector.TypeBytes:
		return hexPrefix + hex.EncodeToString([]byte(v.Text())), nil
	case connector.TypeInstant:
		if t, ok := timeFor(c, v.Text(), d.zone); ok {
			return t.Format(time.RFC3339Nano), nil
		}
	case connector.TypeDateTime:
		if t, ok := timeFor(c, v.Text(), d.zone); ok {
			return t.Format(wallLayout), nil
		}
	}
	return v.Text(), nil
}

// postgresText returns an argument in text format, where nil is null and the empty slice is not.
func postgresText(arg any) []byte {
	switch arg := arg.(type) {
	case nil:
		return nil
	case string:
		return append([]byte{}, arg...)
	case *array:
		return arg.literal()
	default:
		return fmt.Append([]byte{}, arg)
	}
}

// postgresOID returns the type of an argument, or zero to have the server infer it.
func postgresOID(arg any) uint32 {
	if a, ok := arg.(*array); ok {
		return a.oid
	}
	return 0
}

func (*postgresDialect) exactly(p *params, c *column, args []any) string {
	operand := p.compared(c, args[0]) // A typed column has one reading of a key.
	if c.Type != connector.TypeText && c.Type != connector.TypeDecimal {
		return c.sql + " = " + operand
	}
	// The first test can use an index, and gives the argument the column's type.
	return fmt.Sprintf(`%[1]s = %[2]s AND %[1]s::text COLLATE "C" = %[2]s::text`, c.sql, operand)
}

func (d *postgresDialect) since(p *params, c *column, w window) (string, error) {
	return typedSince(d, p, c, w)
}
