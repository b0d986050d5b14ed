package sqldb_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncline/syncline/connector"
)

func (t table) describe() []connector.Column {
	t.Helper()
	schema, err := t.Describe(t.Context())
	t.must(err)
	return schema.Columns
}

func TestDescribe(t *testing.T) {
	on(t, func(f *fixture) {
		name := "varchar(8) NOT NULL"
		if f.product == postgres {
			f.exec(`CREATE DOMAIN short AS `+name, `CREATE DOMAIN surname AS short`)
			name = "surname"
		}
		f.exec(`CREATE TABLE t (id {serial}, name ` + name + `, price decimal(10, 2) DEFAULT 0, share double precision DEFAULT NULL,
			day date, clock time, wall {datetime}, at {instant}, raw {bytes}, twice decimal(11, 2) GENERATED ALWAYS AS (price * 2) STORED)`)
		want := []connector.Column{
			{Name: "id", Type: connector.TypeInteger, NotNull: true, HasDefault: true, Unique: true},
			{Name: "name", Type: connector.TypeText, MaxLength: 8, NotNull: true},
			{Name: "price", Type: connector.TypeDecimal, Precision: 10, Scale: 2, HasDefault: true},
			{Name: "share", Type: connector.TypeFloat},
			{Name: "day", Type: connector.TypeDate},
			{Name: "clock", Type: connector.TypeTime},
			{Name: "wall", Type: connector.TypeDateTime},
			{Name: "at", Type: connector.TypeInstant},
			{Name: "raw", Type: connector.TypeBytes},
			{Name: "twice", Type: connector.TypeDecimal, Precision: 11, Scale: 2, HasDefault: true, ReadOnly: true},
		}
		added := connector.Column{Name: "added", Type: connector.TypeBoolean}
		tbl := f.open("t", connector.TableSpec{Key: []string{"no_key"}, Columns: []string{"no_column"}, ChangedAt: "no_stamp"})
		tbl.describe()
		switch f.product {
		case sqlite:
			f.exec(`ALTER TABLE t ADD added`)
			want[7].Type, added.Type = connector.TypeDateTime, ""
		case postgres:
			f.exec(`ALTER TABLE t ADD added boolean`)
		case mariaDB:
			f.exec(`ALTER TABLE t ADD added boolean`)
			added.Type = connector.TypeInteger
		}
		if diff := cmp.Diff(append(want, added), tbl.describe()); diff != "" {
			f.Errorf("columns (-want +got):\n%s", diff)
		}
	})
}

func TestNamesIgnoreCaseWhereTheDatabaseDoes(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, "FirstName" text)`)
		name := by[string]{sqlite: "T", postgres: "t", mariaDB: "t"}[f.product]
		tbl := f.open(name, connector.TableSpec{Key: []string{"id"}, Columns: []string{"firstname"}})
		want, status := "firstname", "applied"
		if f.product == postgres {
			want, status = "FirstName", "retry"
		}
		if got := tbl.describe()[1].Name; got != want {
			f.Errorf("the column is called %q, want %q", got, want)
		}
		tbl.write(status, create(text("Ann")))
	})
}

func TestAwkwardNamesAreQuoted(t *testing.T) {
	on(t, func(f *fixture) {
		const name, column = "Order. \"list\" `x`", "it's \"a\" `b`?; $1 -- 5%s"
		quote := func(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
		identifier, schema := quote, "main"
		switch f.product {
		case postgres:
			schema = "Sales Team"
			f.exec(`CREATE SCHEMA "Sales Team"`)
		case mariaDB:
			schema, identifier = f.server.Name, func(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
		}
		_, err := f.db.ExecContext(f.Context(), "CREATE TABLE "+identifier(schema)+"."+identifier(name)+
			" ("+identifier("select")+f.sql(" {serial}, ")+identifier(column)+" text)")
		f.must(err)

		tbl := f.open(schema+"."+quote(name), connector.TableSpec{Key: []string{"select"}, Columns: []string{column}})
		tbl.write("applied applied", create(text("a")), create(text("b")))
		tbl.write("applied applied", update("1", text("c")), remove("2"))
		f.wantRows(tbl.scan(), `1: "c"`)
	})
}

func TestMissingTableNamesTheNearest(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE customers (id int)`, `CREATE TABLE orders (id int)`)
		spec := connector.TableSpec{Key: []string{"id"}}
		_, err := f.open("costumers", spec).Describe(f.Context())
		f.wantProblem(err, "table", `no table "costumers"`, `did you mean "customers"?`)
		if f.product == postgres {
			f.exec(`CREATE SCHEMA accounting`, `CREATE TABLE accounting.bills (id int)`)
			_, err = f.open("bills", spec).Describe(f.Context())
			f.wantProblem(err, "table", `did you mean "accounting.bills"?`)
		}
	})
}

func TestViewIsTrustedToFillItsKey(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE base (id {serial}, name text)`, `CREATE VIEW t AS SELECT id, name FROM base`)
		schema, err := f.table("id", "name").Describe(f.Context())
		f.must(err)
		if !schema.Columns[0].HasDefault {
			f.Errorf("the key %+v seems to need a value", schema.Columns[0])
		}
	})
}
