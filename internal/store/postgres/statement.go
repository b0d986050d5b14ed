package postgres

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/syncline/syncline/internal/store"
)

// A querier is the pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

func run(ctx context.Context, q querier, stmt store.Statement, each func(store.Scan) error) error {
	sql, args := translate(stmt)
	rows, err := q.Query(ctx, sql, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for scan := rows.Scan; rows.Next(); {
		if each == nil {
			continue
		}
		if err := each(scan); err != nil {
			return err
		}
	}
	return rows.Err()
}

// translate numbers the parameters of a statement, and adds one for each column of its batch.
// The text is thus the same for any number of rows, and is prepared once.
func translate(stmt store.Statement) (sql string, args []any) {
	sql, args = stmt.SQL, slices.Clip(stmt.Args)
	for i := range args {
		sql = strings.Replace(sql, "?", "$"+strconv.Itoa(i+1), 1)
	}
	if stmt.Batch == nil {
		return sql, args
	}
	// The subqueries and the limit, which is none, make the planner expect one row. It then looks each
	// row up, and does not go through a table that it wrongly takes for smaller than the batch.
	var arrays []string
	add := func(column any, of string) {
		args = append(args, column)
		arrays = append(arrays, "(SELECT $"+strconv.Itoa(len(args))+"::"+of+"[])")
	}
	for _, column := range stmt.Batch.Ints {
		add(column, "bigint")
	}
	for _, column := range stmt.Batch.Blobs {
		add(column, "bytea")
	}
	for _, column := range stmt.Batch.Texts {
		add(column, "text")
	}
	rows := "SELECT * FROM unnest(" + strings.Join(arrays, ", ") + ") LIMIT (SELECT NULL::bigint)"
	return strings.Replace(sql, "{rows}", rows, 1), args
}
