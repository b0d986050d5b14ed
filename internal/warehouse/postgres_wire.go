package warehouse

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// run sends all statements in one round trip. None is prepared, so no plan goes stale when a table is altered or grows.
func (d *postgresDialect) run(ctx context.Context, conn *sql.Conn, statements []statement) (results []result, err error) {
	var batch pgconn.Batch
	for _, st := range statements {
		values, types, formats := make([][]byte, len(st.args)), make([]uint32, len(st.args)), make([]int16, len(st.args))
		for i, arg := range st.args {
			if cells, isList := arg.([]string); isList {
				values[i], types[i], formats[i] = textArray(cells), pgtype.TextArrayOID, pgtype.BinaryFormatCode
			} else {
				values[i] = fmt.Append([]byte{}, arg)
			}
		}
		batch.ExecParams(numbered(st.sql), values, types, formats, nil)
	}
	err = d.RawPostgres(ctx, conn, func(c *pgconn.PgConn) error {
		results, err = readBatch(c.ExecBatch(ctx, &batch))
		return err
	})
	if err == nil && len(results) != len(statements) {
		return nil, fmt.Errorf("the server answered %d of %d statements", len(results), len(statements))
	}
	return results, err
}

// numbered turns question marks into $1, $2 and so on. No name has one.
func numbered(text string) string {
	parts := strings.Split(text, "?")
	for i := 1; i < len(parts); i++ {
		parts[i] = "$" + strconv.Itoa(i) + parts[i]
	}
	return strings.Join(parts, "")
}

// textArray returns cells in the binary form of a text[], which needs no escaping.
func textArray(cells []string) []byte {
	const dimensions, mayHaveNulls, lowerBound, nullLength = 1, 1, 1, 1<<32 - 1
	header := []uint32{dimensions, mayHaveNulls, pgtype.TextOID, uint32(len(cells)), lowerBound}
	size := 4 * (len(header) + len(cells))
	for _, cell := range cells {
		size += len(cell)
	}
	array := make([]byte, 0, size)
	for _, word := range header {
		array = binary.BigEndian.AppendUint32(array, word)
	}
	for _, cell := range cells {
		array = append(binary.BigEndian.AppendUint32(array, cmp.Or(uint32(len(cell)), nullLength)), cell...)
	}
	return array
}

func readBatch(answers *pgconn.MultiResultReader) ([]result, error) {
	var results []result
	for answers.NextResult() {
		reader := answers.ResultReader()
		var res result
		for reader.NextRow() {
			res.rows = append(res.rows, each(reader.Values(), func(cell []byte) string { return string(cell) }))
		}
		tag, err := reader.Close()
		if err != nil {
			return nil, cmp.Or(answers.Close(), err)
		}
		res.affected = tag.RowsAffected()
		results = append(results, res)
	}
	return results, answers.Close()
}
