package sqldb_test

import (
	"testing"

	"github.com/syncline/syncline/connector"
)

// orders makes table t with the orders SO1 and SO2, whose items in table c refer to it as foreignKey says.
func (f *fixture) orders(foreignKey string) {
	f.Helper()
	f.exec(`DROP TABLE IF EXISTS c`, `DROP TABLE IF EXISTS t`,
		`CREATE TABLE t (id varchar(9) PRIMARY KEY, name varchar(9) CHECK (name <> 'bad'))`,
		`CREATE TABLE c (t_id varchar(9), no int, unmapped varchar(9), UNIQUE (t_id, no)`+foreignKey+`)`,
		`INSERT INTO t VALUES ('SO1', 'a'), ('SO2', 'b')`,
		`INSERT INTO c VALUES ('SO1', 1, 'a1'), ('SO1', 2, 'a2'), ('SO2', 1, 'b1'), ('SO2', 2, 'b2')`)
}

// openOrders maps the key, the name, and some columns of the items.
func (f *fixture) openOrders(columns string, child settings) table {
	f.Helper()
	spec := familySpec(columns, child)
	spec.Columns = []string{"id", "name", "lines"}
	return f.open("t", spec)
}

const refersToT = `, FOREIGN KEY (t_id) REFERENCES t (id)`

func TestChildrenMoveWithTheirParent(t *testing.T) {
	on(t, func(f *fixture) {
		tbl, unmapped := f.openOrders("no", settings{"key": "no"}), f.openOrders("unmapped", settings{"key": "no"})
		for _, foreignKey := range []string{
			"", refersToT, refersToT + " ON UPDATE RESTRICT", refersToT + " ON UPDATE CASCADE", refersToT + " ON UPDATE SET NULL",
		} {
			f.Log("foreign key:", foreignKey)
			f.orders(foreignKey)
			renumbered := kids(kid("1", number("2")), kid("2", number("3")))
			receipts := tbl.write("refused applied", update("SO1", text("SO2"), text("lost"), renumbered), update("SO2", absent, text("B"), absent))
			f.wantWords(receipts[0].Reason, `already has the key "SO2"`)
			tbl.write("refused", update("SO1", text("SO9"), text("bad"), absent))

			receipts = tbl.write("applied applied", update("SO2", text("SO3"), absent, absent), update("SO1", text("SO2"), text("A"), renumbered))
			f.wantFamilies(stored(receipts), `SO3: "SO3" "B" [1=1 2=2]`, `SO2: "SO2" "A" [2=2 3=3]`)
			f.wantFamilies(unmapped.scan(), `SO3: "SO3" "B" [1="b1" 2="b2"]`, `SO2: "SO2" "A" [2="a1" 3="a2"]`)
		}
	})
}

func TestAMoveLeavesNoOtherTableDangling(t *testing.T) {
	on(t, func(f *fixture) {
		f.orders(refersToT)
		f.exec(`CREATE TABLE invoice (t_id varchar(9)`+refersToT+`)`, `INSERT INTO invoice VALUES ('SO1')`,
			`CREATE TABLE held (t_id varchar(9), no int, FOREIGN KEY (t_id, no) REFERENCES c (t_id, no))`, `INSERT INTO held VALUES ('SO2', 1)`,
			`CREATE TABLE follower (t_id varchar(9), no int, FOREIGN KEY (t_id, no) REFERENCES c (t_id, no) ON UPDATE CASCADE)`,
			`INSERT INTO follower VALUES ('SO2', 2)`)
		tbl := f.openOrders("no", settings{"key": "no"})
		tbl.write("refused refused", update("SO1", text("SO8"), absent, absent), update("SO2", text("SO9"), absent, absent))
		f.wantFamilies(tbl.scan(), `SO1: "SO1" "a" [1=1 2=2]`, `SO2: "SO2" "b" [1=1 2=2]`)

		f.exec(`DELETE FROM held`)
		tbl.write("applied", update("SO2", text("SO9"), absent, absent))
		f.wantRows(f.open("follower", connector.TableSpec{Key: []string{"t_id"}}).scan(), `SO9:`)
	})
}

func TestAFailedDetourLeavesForeignKeysOn(t *testing.T) {
	on(t, func(f *fixture) {
		f.orders(refersToT + `, CHECK (t_id <> 'SO9')`)
		tbl := f.openOrders("no", settings{"key": "no"})
		tbl.write("refused", update("SO1", text("SO9"), absent, absent))
		items, err := tbl.source.Table(connector.TableSpec{Settings: settings{"table": "c"}, Key: []string{"t_id"}, Columns: []string{"t_id"}})
		f.must(err)
		f.wantWords(table{fixture: f, abilities: items.(abilities)}.write("refused", create(text("none")))[0].Reason, "foreign key")
	}, mariaDB)
}

func TestAPartOfACompositeKeyMoves(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (year int, n int, PRIMARY KEY (year, n))`, `INSERT INTO t VALUES (26, 1), (27, 1)`,
			`CREATE TABLE c (y int, t_n int, no int, PRIMARY KEY (y, t_n, no), FOREIGN KEY (y, t_n) REFERENCES t (year, n))`,
			`INSERT INTO c VALUES (26, 1, 5), (27, 1, 6)`)
		spec := familySpec("no", settings{"parent": []any{"y", "t_n"}})
		spec.Key, spec.Columns = []string{"year", "n"}, []string{"n", "lines"}
		tbl := f.open("t", spec)
		tbl.write("applied", update(`["26","1"]`, number("2"), absent))
		f.wantFamilies(tbl.scan(), `["26","2"]: 2 [5=5]`, `["27","1"]: 1 [6=6]`)
	})
}

func TestItemsSwapTheNumbersThatAreTheirPositions(t *testing.T) {
	on(t, func(f *fixture) {
		f.orders(refersToT)
		f.openOrders("no", settings{"key": "no", "position": "no"}).write("applied",
			update("SO1", text("SO3"), absent, kids(kid("1", number("2")), kid("2", number("1")))))
		f.wantFamilies(f.openOrders("unmapped", settings{"key": "no"}).get("SO3"), `SO3: "SO3" "a" [1="a2" 2="a1"]`)
	})
}
