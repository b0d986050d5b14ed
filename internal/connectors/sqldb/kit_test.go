package sqldb_test

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/connector/connectortest"
)

func TestAcceptance(t *testing.T) {
	t.Parallel()
	const lenient = "?sql_mode=%27%27"
	for name, variant := range map[string]struct {
		product      product
		key, options string
	}{
		"sqlite rowid":        {sqlite, "{serial}", ""},
		"sqlite text key":     {sqlite, "{nocase} PRIMARY KEY", ""},
		"postgres serial":     {postgres, "{serial}", ""},
		"postgres no index":   {postgres, "{nocase}", ""},
		"mariadb lenient":     {mariaDB, "{serial}", lenient},
		"mariadb strict text": {mariaDB, "{nocase} PRIMARY KEY", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			connectortest.Run(t, func(t *testing.T) connectortest.Harness {
				f := newFixture(t, variant.product)
				f.dsn += variant.options
				return harness(f, variant.key)
			})
		})
	}
}

func TestAcceptanceOfChildren(t *testing.T) {
	t.Parallel()
	keyTypes := by[string]{sqlite: "{nocase} PRIMARY KEY", postgres: "{serial}", mariaDB: "{serial}"}
	for p, keyType := range keyTypes {
		t.Run(string(p), func(t *testing.T) {
			t.Parallel()
			connectortest.RunChildren(t, func(t *testing.T) connectortest.ChildHarness { return childHarness(newFixture(t, p), keyType) })
		})
	}
}

func childHarness(f *fixture, keyType string) connectortest.ChildHarness {
	h := harness(f, keyType)
	f.exec(`CREATE TABLE c (id {serial}, t_id ` + by[string]{sqlite: "text", postgres: "int", mariaDB: "int"}[f.product] + ` NOT NULL,
		name {nocase} CHECK (name <> 'forbidden'), note text, at {instant} DEFAULT ({now}), FOREIGN KEY (t_id) REFERENCES t (id))`)
	return connectortest.ChildHarness{
		Harness:   h,
		Child:     connector.ChildSpec{Settings: settings{"table": "c", "parent": "t_id", "changed_at": "at"}, Columns: []string{"name", "note"}},
		ChildUser: func(parent connector.Key) connectortest.User { return user{fixture: f, table: "c", parent: parent} },
	}
}

func harness(f *fixture, keyType string) connectortest.Harness {
	f.exec(`CREATE TABLE t (id ` + keyType + `, name {nocase} CHECK (name <> 'forbidden'), note text, at {instant} DEFAULT ({now}))`)
	u := user{fixture: f, table: "t", serial: keyType == "{serial}"}
	columns := []string{"name", "note"}
	if !u.serial {
		columns = append(columns, "id")
	}
	return connectortest.Harness{
		Connector: f.connector(),
		Source:    f.sourceSpec(),
		Table: connector.TableSpec{
			Settings: connectortest.Settings{"table": "t"},
			Key:      []string{"id"}, Columns: columns, ChangedAt: "at", Overlap: time.Minute,
		},
		User:     u,
		Limit:    60,
		Refused:  text("forbidden"),
		PageSize: 1000,
	}
}

// A user works on table t, or on the children of one of its rows, in plain SQL.
type user struct {
	*fixture
	table  string
	serial bool
	parent connector.Key
}

func (u user) Insert(key connector.Key, values []connector.Value) (connector.Key, error) {
	statement, args := "INSERT INTO t (name, note, id) VALUES (?, ?, ?) RETURNING id", append(nullStrings(values), key)
	if u.serial {
		statement, args = "INSERT INTO t (name, note) VALUES (?, ?) RETURNING id", args[:2]
	} else if u.parent != "" {
		statement, args[2] = "INSERT INTO c (name, note, t_id) VALUES (?, ?, ?) RETURNING id", u.parent
	}
	var id string
	err := u.db.QueryRowContext(u.Context(), u.placeholders(statement), args...).Scan(&id)
	return connector.Key(id), err
}

func (u user) Update(key connector.Key, values []connector.Value) error {
	statement := u.placeholders("UPDATE " + u.table + " SET name = ?, note = ?, at = {now} WHERE id = ?")
	_, err := u.db.ExecContext(u.Context(), statement, append(nullStrings(values), string(key))...)
	return err
}

func (u user) Delete(key connector.Key) error {
	_, err := u.db.ExecContext(u.Context(), u.placeholders("DELETE FROM "+u.table+" WHERE id = ?"), string(key))
	return err
}

func (u user) Read(key connector.Key) ([]connector.Value, error) {
	var cells [2]sql.NullString
	err := u.db.QueryRowContext(u.Context(), u.placeholders("SELECT name, note FROM "+u.table+" WHERE id = ?"), string(key)).Scan(&cells[0], &cells[1])
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	values := []connector.Value{null, null}
	for i, cell := range cells {
		if cell.Valid {
			values[i] = text(cell.String)
		}
	}
	return values, err
}

func (u user) placeholders(statement string) string {
	for n := 1; u.product == postgres && strings.Contains(statement, "?"); n++ {
		statement = strings.Replace(statement, "?", fmt.Sprint("$", n), 1)
	}
	return u.sql(statement)
}

func nullStrings(values []connector.Value) []any {
	var args []any
	for _, v := range values {
		args = append(args, sql.NullString{String: v.Text(), Valid: v.Kind() != connector.KindNull})
	}
	return args
}
