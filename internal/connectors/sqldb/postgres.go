package sqldb

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/connectors/pglog"
	"github.com/syncline/syncline/internal/dbconn"
)

// Postgres connects a PostgreSQL database. The setting "dsn" is a URL, or a list of key=value pairs.
func Postgres(spec connector.SourceSpec) (connector.Source, error) {
	var settings struct {
		DSN     string `yaml:"dsn"`
		Capture string `yaml:"capture"`
		Slot    string `yaml:"slot"`
	}
	if err := spec.Settings.Decode(&settings); err != nil {
		return nil, err
	}
	replicates, err := isReplication(settings.Capture, false)
	if err != nil {
		return nil, err
	}
	config, err := dbconn.PostgresConfig(settings.DSN)
	if err != nil {
		return nil, err
	}
	database := cmp.Or(config.Database, config.User)
	slot, err := pglog.Name(settings.Slot, spec.Name, database)
	if err != nil {
		return nil, err
	}
	// Without the test, the first call after a restart of the server could fail for no good reason.
	testFirst := stdlib.OptionShouldPing(func(context.Context, stdlib.ShouldPingParams) bool { return true })
	src := newSource(&postgresDialect{
		Server: dbconn.Postgres(config, testFirst),
		zone:   cmp.Or(spec.Zone, time.UTC),
		syntax: grammar{
			quote:     `"`,
			numbered:  true,
			rowValues: true,
			// A plain FOR UPDATE would also hold up users who insert rows that refer to these.
			forUpdate: " FOR NO KEY UPDATE",
			forFamily: " FOR UPDATE",
			asText:    "::text",
			snapshot:  []string{"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"},
			noValues:  "DEFAULT VALUES",
			begin:     "BEGIN ISOLATION LEVEL READ COMMITTED",
			// Deferred triggers run now, so that the receipts show what they do.
			afterWrites: "SET CONSTRAINTS ALL IMMEDIATE",
		},
	}, spec)
	src.slot = pglog.New(pglog.Options{Name: slot, Connect: src.dialect.Connect, Config: &config.Config, Value: decodePostgres, Key: keyOf})
	return postgresSource{src, replicates}, nil
}

type postgresDialect struct {
	*dbconn.Server
	zone   *time.Location
	syntax grammar
}

func (d *postgresDialect) grammar() *grammar { return &d.syntax }

// run sends all statements in one round trip, with every value as text.
func (d *postgresDialect) run(ctx context.Context, conn *sql.Conn, statements []statement) (results []result, err error) {
	err = d.RawPostgres(ctx, conn, func(c *pgconn.PgConn) error {
		var batch pgconn.Batch
		for i, st := range statements {
			switch args := each(st.args, postgresText); {
			case st.recurs:
				name, err := prepare(ctx, c, st.sql)
				if err != nil {
					return err
				}
				batch.ExecPrepared(name, args, nil, nil)
			case i > 0 && st.sql == statements[i-1].sql:
				// The unnamed statement serves a run of like writes, and leaves no plan behind to go stale.
				batch.ExecPrepared("", args, nil, nil)
			default:
				batch.ExecParams(st.sql, args, each(st.args, postgresOID), nil, nil)
			}
		}
		results, err = readBatch(c.ExecBatch(ctx, &batch))
		return err
	})
	if err == nil && len(results) != len(statements) {
		return nil, fmt.Errorf("the server answered %d of %d statements", len(results), len(statements))
	}
	return results, err
}

// prepare returns the name under which a connection knows a statement.
func prepare(ctx context.Context, c *pgconn.PgConn, text string) (string, error) {
	known := c.CustomData()
	if name, ok := known[text].(string); ok {
		return name, nil
	}
	// A try that has failed may still have taken its name.
	name := "syncline_" + rand.Text()
	if _, err := c.Prepare(ctx, name, text, nil); err != nil {
		return "", err
	}
	known[text] = name
	return name, nil
}

func readBatch(answers *pgconn.MultiResultReader) ([]result, error) {
	var results []result
	for answers.NextResult() {
		reader := answers.ResultReader()
		var res result
		for reader.NextRow() {
			res.rows = append(res.rows, readRow(reader.FieldDescriptions(), reader.Values()))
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

// readRow copies all of a row's cells into one string, which they share.
func readRow(fields []pgconn.FieldDescription, cells [][]byte) []connector.Value {
	size := 0
	for _, cell := range cells {
		size += len(cell)
	}
	var all strings.Builder
	all.Grow(size)
	row := make([]connector.Value, len(cells))
	for i, cell := range cells {
		if row[i] = connector.Null(); cell != nil {
			all.Write(cell)
			row[i] = decodePostgresText(fields[i].DataTypeOID, all.String()[all.Len()-len(cell):])
		}
	}
	return row
}

// blame goes by the classes that are not about data, since a trigger may raise a code of its own.
func (*postgresDialect) blame(err error) fault {
	const (
		generatedAlways   = "428C9"
		sequenceExhausted = "2200H"
	)
	e, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok || cmp.Or(e.SeverityUnlocalized, e.Severity) != "ERROR" || len(e.Code) < 2:
		return faultUnclear
	case e.Code == generatedAlways, e.Routine == "exec_stmt_raise", e.Routine == "ExecWithCheckOptions":
		return faultData
	case e.Code == sequenceExhausted:
		return faultState
	}
	switch e.Code[:2] {
	case "08", "57", "58", "XX": // connection, operator intervention, system and internal errors
		return faultUnclear
	case "0A", "25", "28", "3D", "3F", "40", "42", "53", "55": // from "not supported" to "lock not available"
		return faultState
	default:
		return faultData
	}
}
