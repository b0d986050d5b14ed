package sqldb_test

import (
	"testing"
)

func postgresTrigger(name, when, body string) string {
	return `CREATE OR REPLACE FUNCTION ` + name + `() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN ` + body + `; RETURN new; END$$;
		CREATE TRIGGER ` + name + ` ` + when + ` FOR EACH ROW EXECUTE FUNCTION ` + name + `()`
}

// Each back end issues SO1 and SO2, and numbers the items downwards, so that they are read in another order than they were sent.
func TestAReceiptShowsWhatABackEndIssued(t *testing.T) {
	const (
		items       = `CREATE TABLE c (t_id varchar(9), no int, item varchar(9), PRIMARY KEY (t_id, no)` + refersToT + `)`
		serialItems = `CREATE TABLE c (n {serial}, t_id varchar(9), no int, item varchar(9), UNIQUE (t_id, no)` + refersToT + `)`
		serialOrder = `CREATE TABLE t (n {serial}, id varchar(9) UNIQUE, name text)`
	)
	on(t, func(f *fixture) {
		for name, schema := range (by[map[string][]string]{
			sqlite: {"after triggers": {
				`CREATE TABLE t (id text PRIMARY KEY, name text)`, items,
				`CREATE TRIGGER issue AFTER INSERT ON t BEGIN UPDATE t SET id = 'SO' || rowid WHERE rowid = new.rowid; END`,
				`CREATE TRIGGER renumber AFTER INSERT ON c BEGIN UPDATE c SET no = 100 - 10 * no, item = upper(item) WHERE rowid = new.rowid; END`,
			}},
			postgres: {"a default and a before trigger": {
				`CREATE SEQUENCE s; CREATE TABLE t (id text PRIMARY KEY DEFAULT 'SO' || nextval('s'), name text)`, items,
				postgresTrigger("renumber", "BEFORE INSERT ON c", `new.no = 100 - 10 * new.no; new.item = upper(new.item)`),
			}, "after triggers": {
				serialOrder, serialItems,
				postgresTrigger("issue", "AFTER INSERT ON t", `UPDATE t SET id = 'SO' || n WHERE n = new.n`),
				postgresTrigger("renumber", "AFTER INSERT ON c", `UPDATE c SET no = 100 - 10 * no, item = upper(item) WHERE n = new.n`),
			}},
			mariaDB: {"before triggers": {
				`CREATE SEQUENCE s`, `CREATE TABLE t (id varchar(9) PRIMARY KEY DEFAULT '', name text)`, items,
				`CREATE TRIGGER issue BEFORE INSERT ON t FOR EACH ROW SET new.id = concat('SO', nextval(s))`,
				`CREATE TRIGGER renumber BEFORE INSERT ON c FOR EACH ROW SET new.no = 100 - 10 * new.no, new.item = upper(new.item)`,
			}},
		})[f.product] {
			f.Log(name)
			f.exec(`DROP TABLE IF EXISTS c`, `DROP TABLE IF EXISTS t`)
			f.exec(schema...)
			spec := familySpec("no item", settings{"key": "no"})
			spec.Children[0].Unordered = true
			tbl := f.open("t", spec)
			receipts := tbl.write("applied applied",
				create(kids(kid("", number("1"), text("x")), kid("", number("2"), text("y"))), text("a")),
				create(kids(kid("", number("2"), text("p")), kid("", number("1"), text("q")), kid("", number("3"), text("r"))), text("b")))
			f.wantFamilies(stored(receipts), `SO1: [90=90 "X" 80=80 "Y"] "a"`, `SO2: [80=80 "P" 90=90 "Q" 70=70 "R"] "b"`)
			f.wantFamilies(tbl.get("SO1"), `SO1: [80=80 "Y" 90=90 "X"] "a"`)
		}
	})
}

func TestChildrenThatCannotBeTracedStayAsTheyAreRead(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`no int, item text, PRIMARY KEY (t_id, no)`)
		f.exec(postgresTrigger("renumber", "AFTER INSERT ON c", `UPDATE c SET no = no + 1 WHERE (t_id, no) = (new.t_id, new.no)`))
		spec := familySpec("no item", nil)
		spec.Children[0].Unordered = true
		receipts := f.open("t", spec).write("applied", create(kids(kid("", number("2"), text("y")), kid("", number("1"), text("x"))), absent))
		f.wantFamilies(stored(receipts), `3: [2=2 "x" 3=3 "y"] null`)
	}, postgres)
}
