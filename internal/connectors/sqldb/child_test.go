package sqldb_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/connector/connectortest"
)

type settings = connectortest.Settings

// familySpec maps column name of table t, and before it some columns of its children in table c.
func familySpec(columns string, child settings) connector.TableSpec {
	all := settings{"table": "c", "parent": "t_id"}
	for name, value := range child {
		all[name] = value
	}
	return connector.TableSpec{
		Key: []string{"id"}, Columns: []string{"lines", "name"},
		Children: []connector.ChildSpec{{Column: "lines", Settings: all, Columns: strings.Fields(columns), Limit: 100}},
	}
}

// family makes table t with the rows 1 and 2, and its child table c with further columns.
func (f *fixture) family(definition string) {
	f.Helper()
	f.exec(`CREATE TABLE t (id {serial}, name varchar(20), at {instant})`, `INSERT INTO t (name) VALUES ('a'), ('b')`,
		`CREATE TABLE c (t_id int NOT NULL, `+definition+`, FOREIGN KEY (t_id) REFERENCES t (id))`)
}

func kid(key connector.Key, values ...connector.Value) connector.Row {
	return connector.Row{Key: key, Values: values}
}

func kids(rows ...connector.Row) connector.Value { return connector.Rows(rows) }

// wantFamilies is wantRows for lines such as `7: [1="Ann" 2="Bob"] "a"`.
func (f *fixture) wantFamilies(rows []connector.Row, want ...string) {
	f.Helper()
	var flat []connector.Row
	for _, row := range rows {
		var values []connector.Value
		for _, v := range row.Values {
			if v.Kind() == connector.KindRows {
				var children []string
				for _, c := range v.Rows() {
					children = append(children, string(c.Key)+"="+strings.Trim(fmt.Sprint(c.Values), "[]"))
				}
				v = number(fmt.Sprint(children)) // A number is shown without quotes.
			}
			values = append(values, v)
		}
		flat = append(flat, kid(row.Key, values...))
	}
	f.wantRows(flat, want...)
}

func TestChildrenWithAMappedKey(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`product int, qty int CHECK (qty > 0), PRIMARY KEY (t_id, product)`)
		f.exec(`INSERT INTO c VALUES (1, 30, 3), (1, 10, 1), (1, 20, 2)`)
		tbl := f.open("t", familySpec("product qty", nil))
		f.wantFamilies(tbl.scan(), `1: [10=10 1 20=20 2 30=30 3] "a"`, `2: [] "b"`)
		write := func(want string, rows ...connector.Row) {
			f.Helper()
			f.wantFamilies(stored(tbl.write("applied", update("1", kids(rows...), absent))), want)
			f.wantFamilies(tbl.get("1"), want)
		}
		// Each takes the key of the next, and a new child takes the first.
		write(`1: [10=10 9 20=20 1 30=30 2] "a"`, kid("10", number("20"), absent), kid("20", number("30"), absent), kid("", number("10"), number("9")))
		// Two swap keys.
		write(`1: [10=10 1 20=20 9] "a"`, kid("10", number("20"), absent), kid("20", number("10"), absent))

		line := func(product, qty string) connector.Row { return kid("", number(product), number(qty)) }
		receipts := tbl.write("refused applied refused stale refused refused",
			update("1", kids(line("5", "5"), line("6", "0")), text("lost")),
			create(kids(line("7", "7")), text("c")),
			create(kids(line("7", "1"), line("7", "2")), text("lost")),
			update("2", kids(kid("10", absent, number("1"))), text("lost")),
			create(text("no rows"), text("lost")),
			create(kids(kid("", number("1"))), text("lost")))
		f.wantFamilies(tbl.scan(), `1: [10=10 1 20=20 9] "a"`, `2: [] "b"`, string(receipts[1].Row.Key)+`: [7=7 7] "c"`)
		tbl.write("applied applied applied", remove("1"), remove("2"), remove(receipts[1].Row.Key))
		f.wantRows(f.open("c", connector.TableSpec{Key: []string{"product"}}).scan())
	})
}

func TestPositionsAreFilled(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`line int CHECK (line > 0), item varchar(9), unmapped varchar(9), PRIMARY KEY (t_id, line)`)
		f.exec(`INSERT INTO c VALUES (1, 10, 'x', 'of x'), (1, 20, 'y', 'of y'), (1, 30, 'z', 'of z')`)
		tbl := f.open("t", familySpec("item", settings{"position": "line"}))
		receipts := tbl.write("applied applied",
			update("1", kids(kid("10", absent), kid("", text("v")), kid("30", absent), kid("", text("w"))), absent),
			create(kids(kid("", text("q")), kid("", text("p"))), text("c")))
		f.wantFamilies(stored(receipts), `1: [10="x" 11="v" 30="z" 31="w"] "a"`, `3: [1="q" 2="p"] "c"`)

		receipts = tbl.write("applied applied",
			update("1", kids(kid("30", absent), kid("10", text("X"))), absent),
			update("3", kids(kid("2", absent), kid("", text("r")), kid("1", absent)), absent))
		f.wantFamilies(stored(receipts), `1: [1="z" 2="X"] "a"`, `3: [1="p" 2="r" 3="q"] "c"`)
		f.wantFamilies(f.open("t", familySpec("unmapped", nil)).get("1"), `1: [1="of z" 2="of x"] "a"`)
	})
}

func TestOnlyChildrenThatDifferAreUpdated(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`id {serial}, price decimal(8, 2), ok boolean, writes int DEFAULT 0`)
		f.exec(`INSERT INTO c (t_id, price, ok) VALUES (1, 1.5, true), (1, 2, false)`)
		f.exec(by[[]string]{
			sqlite:  {`CREATE TRIGGER w AFTER UPDATE OF price, ok ON c BEGIN UPDATE c SET writes = writes + 1 WHERE id = new.id; END`},
			mariaDB: {`CREATE TRIGGER w BEFORE UPDATE ON c FOR EACH ROW SET new.writes = old.writes + 1`},
			postgres: {
				`CREATE FUNCTION w() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN new.writes = old.writes + 1; RETURN new; END'`,
				`CREATE TRIGGER w BEFORE UPDATE ON c FOR EACH ROW EXECUTE FUNCTION w()`,
			},
		}[f.product]...)
		f.open("t", familySpec("price ok", nil)).write("applied",
			update("1", kids(kid("1", number("1.500"), connector.Bool(true)), kid("2", number("2.01"), connector.Bool(false))), absent))
		f.wantFamilies(f.open("t", familySpec("writes", nil)).get("1"), `1: [1=0 2=1] "a"`)
	})
}

func TestChildrenOfACompositeKeyInAnotherSpelling(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (region {nocase}, n int, at {instant}, PRIMARY KEY (region, n))`, `INSERT INTO t VALUES ('EU', 1, NULL), ('EU', 2, NULL)`,
			`CREATE TABLE c (id {serial}, r {nocase}, t_n varchar(9), item text, at {instant})`,
			`INSERT INTO c (r, t_n, item, at) VALUES ('EU', '1', 'x', NULL), ('`+by[string]{sqlite: "eu", postgres: "EU", mariaDB: "eu"}[f.product]+`', '1', 'y', {now})`)
		spec := familySpec("item", settings{"parent": []any{"r", "t_n"}, "changed_at": "at"})
		spec.Key, spec.Columns, spec.ChangedAt, spec.Overlap = []string{"region", "n"}, []string{"n", "lines"}, "at", time.Minute
		tbl := f.open("t", spec)
		f.wantFamilies(tbl.scan(), `["EU","1"]: 1 [1="x" 2="y"]`, `["EU","2"]: 2 []`)
		fd := feed{f, tbl.abilities.(connector.Feed)}
		fd.want(fd.position(), `["EU","1"]`)

		// No foreign key takes the children along to the new key.
		moved := tbl.write("applied", update(`["EU","1"]`, number("3"), kids(kid("1", absent), kid("2", text("Y")), kid("", text("z")))))
		f.wantFamilies(stored(moved), `["EU","3"]: 3 [1="x" 2="Y" 3="z"]`)
		tbl.write("applied", remove(`["EU","3"]`))
		f.wantRows(f.open("c", connector.TableSpec{Key: []string{"id"}}).scan())
	})
}

func TestChildrenWithoutAPrimaryKey(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`item varchar(9)`)
		f.exec(`INSERT INTO c VALUES (1, 'x'), (1, 'x')`)
		tbl := f.open("t", familySpec("item", nil))
		if f.product == sqlite {
			f.wantFamilies(stored(tbl.write("applied", update("1", kids(kid("2", absent), kid("", text("x"))), absent))), `1: [2="x" 3="x"] "a"`)
		} else {
			_, err := tbl.tryScan()
			f.wantProblem(err, "key", `"c" has no primary key`)
		}
		tbl = f.open("t", familySpec("item", settings{"key": "item"}))
		for _, r := range tbl.write("refused refused", update("1", kids(), absent), update("2", kids(kid("", text("x")), kid("", text("x"))), absent)) {
			f.wantWords(r.Reason, `share the key "x"`)
		}
		f.wantFamilies(tbl.scan(), `1: [x="x" x="x"] "a"`, `2: [] "b"`)
	})
}

func TestUniqueValuesMoveBetweenChildren(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`id {serial}, item varchar(9), UNIQUE (t_id, item)`)
		f.exec(`INSERT INTO c (t_id, item) VALUES (1, 'x'), (1, 'y')`)
		shifted := update("1", kids(kid("1", text("y")), kid("2", text("z")), kid("", text("x"))), absent)
		f.wantFamilies(stored(f.open("t", familySpec("item", nil)).write("applied", shifted)), `1: [1="y" 2="z" 3="x"] "a"`)
	})
}

func TestAWriteWaitsForAUserWhoIsAtTheChildren(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`id {serial}, item varchar(9)`)
		f.exec(`INSERT INTO c (t_id, item) VALUES (1, 'x')`)
		f.dsn += by[string]{postgres: "?lock_timeout=50", mariaDB: "?innodb_lock_wait_timeout=0"}[f.product]
		tbl := f.open("t", familySpec("item", nil))
		for _, statement := range []string{`UPDATE c SET item = 'y'`, `INSERT INTO c (t_id, item) VALUES (1, 'z')`} {
			req := update("1", absent, text("A"))
			req.Expect = tbl.get("1")[0].Values
			tx := f.begin(statement)
			tbl.write("retry", req)
			f.must(tx.Commit())
			tbl.write("stale", req)
		}
	}, postgres, mariaDB)
}

func TestDeferredConstraintsWaitForTheChildren(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`id {serial}`)
		f.exec(`CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN UPDATE t SET name = (SELECT count(*) FROM c WHERE t_id = new.id) WHERE id = new.id; RETURN new; END'`,
			`CREATE CONSTRAINT TRIGGER tally AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION tally()`)
		f.wantFamilies(stored(f.open("t", familySpec("", nil)).write("applied", create(kids(kid(""), kid("")), absent))), `3: [1= 2=] "2"`)
	}, postgres)
}

func TestAChildThatIsIgnoredIsRefused(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`id {serial}`)
		f.exec(`CREATE TRIGGER deaf BEFORE INSERT ON c BEGIN SELECT RAISE(IGNORE); END`)
		tbl := f.open("t", familySpec("", nil))
		f.wantWords(tbl.write("refused", update("1", kids(kid("")), text("lost")))[0].Reason, "ignored the write")
		f.wantFamilies(tbl.get("1"), `1: [] "a"`)
	}, sqlite)
}

func TestAChildThatCannotRollBackLeavesDoubt(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, name text CHECK (name <> 'bad'))`, `CREATE TABLE c (t_id int, n int, PRIMARY KEY (t_id, n)) ENGINE=MyISAM`)
		one := kid("", number("1"))
		f.open("t", familySpec("n", nil)).write("applied unknown refused refused",
			create(kids(one), absent), create(kids(one, one), absent), create(kids(one), text("bad")), create(kids(kid("", text("x"))), absent))
	}, mariaDB)
}
