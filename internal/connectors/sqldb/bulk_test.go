package sqldb_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncline/syncline/connector"
)

// statements counts those that last wrote the rows of t, which must all be of one transaction.
func (f *fixture) statements() (n int) {
	f.must(f.db.QueryRowContext(f.Context(), "SELECT count(DISTINCT cmin::text) FROM t").Scan(&n))
	return n
}

func TestARunMeansTheSameAsItsRows(t *testing.T) {
	on(t, func(f *fixture) {
		const columns = "id name code mood doc data price at flag"
		f.exec("CREATE TYPE mood AS ENUM ('glad', 'NULL')", "CREATE DOMAIN code AS char(4) CHECK (VALUE <> 'bad')",
			`CREATE TABLE t (id text PRIMARY KEY, name varchar(12), code code, mood mood, doc json, data bytea,
				price numeric(6, 2), at timestamptz, flag boolean)`,
			"CREATE TABLE singly (LIKE t INCLUDING ALL)",
			"CREATE TRIGGER idle BEFORE TRUNCATE ON singly EXECUTE FUNCTION suppress_redundant_updates_trigger()")
		bulk := f.table("id", columns)
		singly := f.open("singly", connector.TableSpec{Key: []string{"id"}, Columns: strings.Fields(columns)})
		both := func(want string, reqs ...connector.Request) {
			f.Helper()
			if diff := cmp.Diff(singly.write(want, reqs...), bulk.write(want, reqs...)); diff != "" {
				f.Errorf("receipts (-singly +in bulk):\n%s", diff)
			}
		}
		row := func(id connector.Value, name string) []connector.Value {
			return []connector.Value{
				id, text(name), text("ab"), text("NULL"), text(`{"a": "\\"}`), connector.Bytes([]byte(name + "\x00")),
				number("1.005"), text("2024-02-29T10:20:30+01:00"), connector.Bool(true),
			}
		}
		named := func(id, name connector.Value) []connector.Value {
			return append([]connector.Value{id, name}, make([]connector.Value, 7)...)
		}

		texts := []string{"NULL", `"`, `\`, "{a,b}", " a ", "'); --", "Å\n😀"}
		creates := []connector.Request{create(named(text("sparse"), text(""))...)}
		updates := []connector.Request{update("sparse", row(absent, "")...)}
		for i, s := range texts {
			creates = append(creates, create(row(text(s), s)...))
			updates = append(updates, update(connector.Key(s), row(absent, texts[len(texts)-1-i])...))
		}
		for _, reqs := range [][]connector.Request{creates, updates} {
			if both(strings.Repeat("applied ", len(reqs)), reqs...); f.statements() != 1 {
				f.Errorf("the %ss took %d statements", reqs[0].Op, f.statements())
			}
		}

		edited := update("NULL", named(absent, null)...)
		edited.Expect = named(absent, text("other"))
		both("stale stale applied applied", edited, update("gone", named(absent, null)...), update(`"`, named(absent, null)...), create(row(text("new"), "")...))
		both("applied refused refused applied", create(row(text("a"), "")...), create(row(text("b"), "more than twelve")...),
			create(row(text("a"), "")...), create(row(text("c"), "")...))
		if diff := cmp.Diff(singly.scan(), bulk.scan()); diff != "" {
			f.Errorf("rows (-singly +in bulk):\n%s", diff)
		}
	}, postgres)
}

func TestADefaultSeesTheRowsBeforeItsOwn(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec("CREATE TABLE t (id int PRIMARY KEY, n bigint)",
			"CREATE FUNCTION so_far() RETURNS bigint STABLE LANGUAGE sql AS 'SELECT count(*) FROM t'",
			"ALTER TABLE t ALTER n SET DEFAULT so_far()")
		receipts := f.table("id", "id n").write("applied applied", create(number("1"), absent), create(number("2"), absent))
		f.wantRows(stored(receipts), "1: 1 0", "2: 2 1")
	}, postgres)
}

func TestADomainSeesTheRowsBeforeItsOwn(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec("CREATE TABLE t (id int PRIMARY KEY)", "CREATE FUNCTION so_far() RETURNS bigint STABLE LANGUAGE sql AS 'SELECT count(*) FROM t'",
			"CREATE DOMAIN place AS bigint DEFAULT so_far()", "ALTER TABLE t ADD n place")
		receipts := f.table("id", "id n").write("applied applied", create(number("1"), absent), create(number("2"), absent))
		f.wantRows(stored(receipts), "1: 1 0", "2: 2 1")

		f.exec("DELETE FROM t", "CREATE DOMAIN sole AS bigint CHECK (so_far() = 0)", "CREATE DOMAIN inner_sole AS sole", "ALTER TABLE t ALTER n TYPE inner_sole")
		f.table("id", "id n").write("applied refused", create(number("1"), number("1")), create(number("2"), number("2")))
	}, postgres)
}

func TestARunLeavesOutWhatNoArrayCanHold(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec("CREATE TYPE pair AS (a int, b int)", "CREATE DOMAIN hours AS interval hour",
			"CREATE TABLE t (id int PRIMARY KEY, tags text[], pair pair, area box, took hours)")
		table := f.table("id", "id tags pair area took")
		table.write("applied applied", create(number("1"), absent, absent, absent, absent), create(number("2"), absent, absent, absent, absent))
		if n := f.statements(); n != 1 {
			f.Errorf("the creates took %d statements", n)
		}
		receipts := table.write("applied", create(number("3"), absent, absent, absent, text("5")))
		f.wantRows(stored(receipts), `3: 3 null null null "05:00:00"`)
	}, postgres)
}

func TestANullStaysOneWithoutArrayNulls(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec("CREATE TABLE t (id int PRIMARY KEY, name text)",
			"DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET array_nulls = off', current_database()); END $$")
		receipts := f.table("id", "id name").write("applied applied", create(number("1"), null), create(number("2"), absent))
		f.wantRows(stored(receipts), "1: 1 null", "2: 2 null")
	}, postgres)
}

func TestARunLeavesAKeyToTheDatabaseToSpell(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec("CREATE TABLE t (id numeric(4, 1) PRIMARY KEY, name text)")
		receipts := f.table("id", "id name").write("applied applied", create(number("2.04"), text("a")), create(number("1"), text("b")))
		if got := fmt.Sprint(receipts[0].Row.Key, " ", receipts[1].Row.Key); got != "2.0 1.0" {
			f.Errorf("the keys are %s", got)
		}
	}, postgres)
}
