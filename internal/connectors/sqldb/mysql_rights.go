package sqldb

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

const mysqlAccount = `SELECT current_user(), @@read_only`

// obstacles prepares statements and never runs them. That has the server weigh roles, wildcards and
// rights on columns, which the catalog shows only in part.
func (d *mysqlDialect) obstacles(ctx context.Context, s *session, t *table, ops []connector.Op) ([]connector.Problem, error) {
	name, err := d.qualify(t.name)
	if err != nil {
		return nil, err
	}
	table, columns := d.syntax.qualified(name), each(t.mentioned(), d.syntax.identifier)
	// A right is held if any one of its statements is allowed.
	probes := map[string][]string{
		"SELECT": {"SELECT " + strings.Join(columns, ", ") + " FROM " + table},
		"INSERT": each(columns, func(c string) string { return "INSERT INTO " + table + " (" + c + ") VALUES (NULL)" }),
		"UPDATE": each(columns, func(c string) string { return "UPDATE " + table + " SET " + c + " = NULL" }),
		"DELETE": {"DELETE FROM " + table},
	}
	var missing []string
	for _, right := range append([]string{"SELECT"}, each(slices.Sorted(slices.Values(ops)), privilege)...) {
		held, err := allowsAny(ctx, s, probes[right])
		if err != nil {
			return nil, err
		}
		if !held {
			missing = append(missing, right)
		}
	}

	rows, err := s.query(ctx, mysqlAccount)
	if err != nil {
		return nil, err
	}
	var problems []connector.Problem
	if len(missing) > 0 {
		problems = append(problems, missingGrant(strings.Join(missing, ", "), table, d.account(rows[0][0].Text())))
	}
	if readOnly := rows[0][1].Text(); readOnly != "0" && readOnly != "OFF" && len(ops) > 0 {
		problems = append(problems, connector.Problem{
			Setting: "dsn",
			What:    "the server is read-only",
			Remedy:  "connect to the primary server, or set direction: read",
		})
	}
	return problems, nil
}

// allowsAny takes any answer but a denial for leave: a missing table or column is reported elsewhere.
func allowsAny(ctx context.Context, s *session, statements []string) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	for _, text := range statements {
		switch err := tryPrepare(ctx, s, text); mysqlNumber(err) {
		case mysqlTableDenied, mysqlColumnDenied, mysqlDatabaseDenied:
		case 0:
			return err == nil, err
		default:
			return true, nil
		}
	}
	return false, nil
}

func tryPrepare(ctx context.Context, s *session, text string) error {
	stmt, err := s.conn.PrepareContext(ctx, text)
	if err != nil {
		return err
	}
	return stmt.Close() //nolint:sqlclosecheck // Nothing lies between.
}

// account quotes user@host.
func (d *mysqlDialect) account(name string) string {
	at := strings.LastIndex(name, "@")
	if at < 0 {
		return d.syntax.identifier(name)
	}
	return d.syntax.identifier(name[:at]) + "@" + d.syntax.identifier(name[at+1:])
}

var deniedAccount = regexp.MustCompile(`'[^']*'@'[^']*'`)

// databaseDenied cannot say whether the database exists, since the server does not.
func (d *mysqlDialect) databaseDenied(words string) *connector.Problem {
	return &connector.Problem{
		Setting: "dsn",
		What:    fmt.Sprintf("the server at %s has no database %q on which user %q has any right", d.address, d.database, d.user),
		Remedy: fmt.Sprintf("correct the name in the dsn, or run: GRANT SELECT, INSERT, UPDATE, DELETE ON %s.* TO %s;",
			d.syntax.identifier(d.database), deniedAccount.FindString(words)),
	}
}
