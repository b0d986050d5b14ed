package sqldb_test

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // The tests name zones, which a small machine may not have.

	"github.com/google/go-cmp/cmp"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/connector/connectortest"
	"github.com/syncline/syncline/internal/connectors/sqldb"
	"github.com/syncline/syncline/internal/dbtest"
)

var servers dbtest.Shared

func TestMain(m *testing.M) {
	m.Run()
	if err := servers.Close(); err != nil {
		log.Fatal(err)
	}
}

type product string

const (
	sqlite   product = "sqlite"
	postgres product = "postgres"
	mariaDB  product = "mariadb"
)

// by holds what differs between the products.
type by[T any] map[product]T

// A fixture is an empty database, and a user's own connection to it.
type fixture struct {
	testing.TB
	product product
	dsn     string
	zone    *time.Location
	db      *sql.DB
	// server is nil for SQLite.
	server *dbtest.Database
}

// on runs a test on each of some products, or on all if none is given.
func on(t *testing.T, test func(f *fixture), products ...product) {
	t.Parallel()
	if len(products) == 0 {
		products = []product{sqlite, postgres, mariaDB}
	}
	for _, p := range products {
		t.Run(string(p), func(t *testing.T) {
			t.Parallel()
			test(newFixture(t, p))
		})
	}
}

func newFixture(t testing.TB, p product) *fixture {
	switch p {
	case postgres:
		return serverFixture(t, p, servers.Postgres(t))
	case mariaDB:
		return serverFixture(t, p, servers.MariaDB(t))
	}
	f := &fixture{TB: t, product: p, dsn: filepath.Join(t.TempDir(), "source.db")}
	var err error
	f.db, err = sql.Open("sqlite", f.dsn+"?_pragma=synchronous(0)&_pragma=busy_timeout(10000)")
	f.must(err)
	t.Cleanup(func() { f.must(f.db.Close()) })
	return f
}

func serverFixture(t testing.TB, p product, server *dbtest.Server) *fixture {
	db := server.NewDatabase(t)
	return &fixture{TB: t, product: p, dsn: db.DSN, db: db.DB, server: db}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// sql spells a statement for the product. Double quotes enclose names, and words in braces are types.
func (f *fixture) sql(text string) string {
	return strings.NewReplacer(by[[]string]{
		sqlite: {
			"{serial}", "INTEGER PRIMARY KEY", "{nocase}", "VARCHAR(60) COLLATE NOCASE", "{datetime}", "DATETIME",
			"{instant}", "DATETIME", "{now}", "strftime('%Y-%m-%d %H:%M:%f')", "{bytes}", "BLOB",
		},
		postgres: {
			"{serial}", "serial PRIMARY KEY", "{nocase}", "varchar(60)", "{datetime}", "timestamp",
			"{instant}", "timestamptz", "{now}", "now()", "{bytes}", "bytea",
		},
		mariaDB: {
			"{serial}", "int AUTO_INCREMENT PRIMARY KEY", "{nocase}", "varchar(60)", "{datetime}", "datetime(6)",
			"{instant}", "timestamp(6) NULL", "{now}", "now(6)", "{bytes}", "varbinary(16)", `"`, "`",
		},
	}[f.product]...).Replace(text)
}

func (f *fixture) exec(statements ...string) {
	f.Helper()
	for _, text := range statements {
		if _, err := f.db.ExecContext(f.Context(), f.sql(text)); err != nil {
			f.Fatalf("%s: %v", text, err)
		}
	}
}

// fill inserts n rows, whose values are SQL in which i counts from 1.
func (f *fixture) fill(into, values string, n int) {
	f.Helper()
	f.exec(fmt.Sprintf(by[string]{
		sqlite:   "WITH RECURSIVE s (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < %[3]d) INSERT INTO %[1]s SELECT %[2]s FROM s",
		postgres: "INSERT INTO %s SELECT %s FROM generate_series(1, %d) AS i",
		mariaDB:  "INSERT INTO %s SELECT %s FROM (SELECT CAST(seq AS SIGNED) AS i FROM seq_1_to_%d) AS s",
	}[f.product], into, values, n))
}

// begin opens a user's transaction that has run statements.
func (f *fixture) begin(statements ...string) *sql.Tx {
	f.Helper()
	tx, err := f.db.BeginTx(f.Context(), nil)
	f.must(err)
	for _, text := range statements {
		_, err := tx.ExecContext(f.Context(), f.sql(text))
		f.must(err)
	}
	return tx
}

func (f *fixture) connector() connector.Connector {
	return by[connector.Connector]{sqlite: sqldb.SQLite, postgres: sqldb.Postgres, mariaDB: sqldb.MySQL}[f.product]
}

func (f *fixture) sourceSpec() connector.SourceSpec {
	return connector.SourceSpec{Settings: connectortest.Settings{"dsn": f.dsn}, Zone: f.zone}
}

// A table has every ability but the feed.
type table struct {
	*fixture
	abilities
	source connector.Source
}

type abilities interface {
	connector.Table
	connector.ConditionalWriter
	connector.Describer
	connector.Checker
}

// table opens table t. Key and columns are lists of names, parted by spaces.
func (f *fixture) table(key, columns string) table {
	f.Helper()
	return f.open("t", connector.TableSpec{Key: strings.Fields(key), Columns: strings.Fields(columns)})
}

func (f *fixture) open(name string, spec connector.TableSpec) table {
	f.Helper()
	source, err := f.connector()(f.sourceSpec())
	f.must(err)
	f.Cleanup(func() { f.must(source.Close()) })
	spec.Settings = connectortest.Settings{"table": name}
	opened, err := source.Table(spec)
	f.must(err)
	return table{f, opened.(abilities), source}
}

func (t table) tryScan() ([]connector.Row, error) {
	var rows []connector.Row
	for page, err := range t.Scan(t.Context()) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, page...)
	}
	return rows, nil
}

func (t table) scan() []connector.Row {
	t.Helper()
	rows, err := t.tryScan()
	t.must(err)
	return rows
}

func (t table) get(keys ...connector.Key) []connector.Row {
	t.Helper()
	rows, err := t.Get(t.Context(), keys)
	t.must(err)
	return rows
}

// write requires the receipts' statuses to be want, a list parted by spaces.
func (t table) write(want string, reqs ...connector.Request) []connector.Receipt {
	t.Helper()
	receipts, err := t.WriteIf(t.Context(), reqs)
	t.must(err)
	var got []string
	for _, r := range receipts {
		if got = append(got, r.Status.String()); r.Status != connector.Applied && r.Reason == "" {
			t.Errorf("a %s receipt gives no reason", r.Status)
		}
	}
	if !slices.Equal(got, strings.Fields(want)) {
		t.Fatalf("got %v, want %s\n%+v", got, want, receipts)
	}
	return receipts
}

// wantRows compares rows, in any order, with lines such as `7: "Ann" null`.
func (f *fixture) wantRows(rows []connector.Row, want ...string) {
	f.Helper()
	var got []string
	for _, row := range rows {
		line := string(row.Key) + ":"
		for _, v := range row.Values {
			line += " " + v.String()
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		f.Errorf("rows (-want +got):\n%s", diff)
	}
}

// wantProblem requires err to be a Problem with a setting, a remedy, and each of some words.
func (f *fixture) wantProblem(err error, setting string, words ...string) {
	f.Helper()
	problem, ok := errors.AsType[*connector.Problem](err)
	if !ok || problem.Setting != setting || problem.Remedy == "" {
		f.Fatalf("got %#v, want a Problem with setting %q and a remedy", err, setting)
	}
	f.wantWords(problem.Error(), words...)
}

func (f *fixture) wantWords(text string, words ...string) {
	f.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			f.Errorf("%q lacks %q", text, word)
		}
	}
}

var (
	text   = connector.Text
	number = connector.Number
	null   = connector.Null()
	absent connector.Value
)

func create(values ...connector.Value) connector.Request {
	return connector.Request{Op: connector.Create, Values: values}
}

func update(key connector.Key, values ...connector.Value) connector.Request {
	return connector.Request{Op: connector.Update, Key: key, Values: values}
}

func remove(key connector.Key) connector.Request {
	return connector.Request{Op: connector.Delete, Key: key}
}

// stored returns the rows in receipts.
func stored(receipts []connector.Receipt) []connector.Row {
	var rows []connector.Row
	for _, r := range receipts {
		if r.Row.Key != "" {
			rows = append(rows, r.Row)
		}
	}
	return rows
}
