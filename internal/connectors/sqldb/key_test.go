package sqldb_test

import (
	"fmt"
	"testing"

	"github.com/syncline/syncline/connector"
)

func TestCreatesAreTiedToGeneratedKeys(t *testing.T) {
	on(t, func(f *fixture) {
		const random = `DEFAULT (lower(hex(randomblob(8))))`
		tables := by[[]string]{
			sqlite: {
				`(id INTEGER PRIMARY KEY AUTOINCREMENT, n int)`,
				`(id text PRIMARY KEY ` + random + `, n int)`,
				`(id text PRIMARY KEY ` + random + `, n int) WITHOUT ROWID`,
				`(id text UNIQUE ` + random + `, n int, rowid text, other INTEGER PRIMARY KEY DESC)`,
				`(id text, n int); CREATE TRIGGER name AFTER INSERT ON t BEGIN UPDATE t SET id = 'C' || -new.rowid WHERE rowid = new.rowid; END`,
			},
			postgres: {
				`(id bigint GENERATED ALWAYS AS IDENTITY (START 900 INCREMENT -1 MAXVALUE 900), n int)`,
				`(id uuid PRIMARY KEY DEFAULT gen_random_uuid(), n int)`,
			},
			mariaDB: {
				`(id {serial}, n int) ENGINE=MyISAM`,
				`(id uuid PRIMARY KEY DEFAULT uuid(), n int)`,
				`(no {serial}, id char(36) UNIQUE DEFAULT uuid(), n int)`,
			},
		}
		for _, definition := range tables[f.product] {
			f.exec("DROP TABLE IF EXISTS t", "CREATE TABLE t "+definition)
			tbl := f.table("id", "n")
			receipts := tbl.write("applied applied applied", create(number("0")), create(number("1")), create(absent))
			for i, want := range []connector.Value{number("0"), number("1"), null} {
				key := receipts[i].Row.Key
				f.wantRows(tbl.get(key), fmt.Sprintf("%s: %s", key, want))
			}
		}
	})
}

func TestRowIDServesAsAKey(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (name text)`)
		tbl := f.table("ROWID", "name")
		tbl.write("applied applied", create(text("Ann")), create(text("Bob")))
		tbl.write("applied", update("2", text("Rob")))
		f.wantRows(tbl.scan(), `1: "Ann"`, `2: "Rob"`)
	}, sqlite)
}

func TestSuppliedCompositeKey(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (land varchar(2) DEFAULT 'SE', no int, name text, PRIMARY KEY (land, no))`)
		tbl := f.table("land no", "land no name")
		receipts := tbl.write("applied applied refused",
			create(text("DE"), number("7"), text("Ann")), create(absent, number("7"), text("Bob")), create(text("DE"), number("7"), text("Cy")))
		f.wantRows(stored(receipts), `["DE","7"]: "DE" 7 "Ann"`, `["SE","7"]: "SE" 7 "Bob"`)

		receipts = tbl.write("applied refused",
			update(`["DE","7"]`, absent, number("8.0"), absent), update(`["SE","7"]`, text("DE"), number("8"), absent))
		f.wantRows(stored(receipts), `["DE","8"]: "DE" 8 "Ann"`)

		tbl.write("applied applied", remove(`["SE","7"]`), create(text("SE"), number("7"), text("Di")))
		f.wantRows(tbl.scan(), `["DE","8"]: "DE" 8 "Ann"`, `["SE","7"]: "SE" 7 "Di"`)
	})
}

func TestSharedKeyIsNeverWritten(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {nocase}, n int)`, `INSERT INTO t VALUES ('twin', 1), ('twin', 2), ('a0Xy', 3), ('a0XY', 4), ('A0XY', 5)`)
		tbl := f.table("id", "id n")
		tbl.write("refused applied applied", update("twin", absent, number("9")), update("a0Xy", absent, number("9")), remove("A0XY"))
		tbl.write("refused refused applied refused",
			remove("twin"), create(text("a0XY"), absent), create(text("new"), number("6")), create(text("new"), number("7")))
		f.wantRows(tbl.scan(), `twin: "twin" 1`, `twin: "twin" 2`, `a0Xy: "a0Xy" 9`, `a0XY: "a0XY" 4`, `new: "new" 6`)
	})
}

func TestCreateNeverReplacesARow(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id text PRIMARY KEY ON CONFLICT REPLACE, n int)`, `INSERT INTO t VALUES ('a', 1)`)
		tbl := f.table("id", "id n")
		tbl.write("applied refused refused", create(text("b"), number("2")), create(text("b"), number("3")), create(text("a"), number("4")))
		f.wantRows(tbl.scan(), `a: "a" 1`, `b: "b" 2`)
	}, sqlite)
}

func TestRowIsNeverLeftWithoutAKey(t *testing.T) {
	on(t, func(f *fixture) {
		for _, engine := range (by[[]string]{sqlite: {""}, postgres: {""}, mariaDB: {"", "ENGINE=MyISAM"}})[f.product] {
			f.exec(`DROP TABLE IF EXISTS t`, `CREATE TABLE t (id varchar(9) UNIQUE, n int) `+engine)
			tbl := f.table("id", "id n")
			tbl.write("refused applied refused refused",
				create(absent, number("1")), create(text("a"), number("2")), create(null, number("3")), create(text(""), number("4")))
			tbl.write("refused", update("a", null, absent))
			f.wantRows(tbl.scan(), `a: "a" 2`)
		}
	})
}

func TestLenientMariaDBMakesUpNoKey(t *testing.T) {
	on(t, func(f *fixture) {
		f.dsn += "?sql_mode=%27%27"
		f.exec(`CREATE TABLE t (id int PRIMARY KEY, n int)`)
		tbl := f.table("id", "n")
		tbl.write("refused", create(number("1")))
		f.wantRows(tbl.scan())
	}, mariaDB)
}
