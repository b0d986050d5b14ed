package sqldb_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncline/syncline/connector"
)

func allOps() []connector.Op {
	return []connector.Op{connector.Create, connector.Update, connector.Delete, connector.Cleanup}
}

// wantRemedies requires a check to give these remedies, and to call them warnings or not.
func (t table) wantRemedies(ops []connector.Op, warnings bool, want ...string) {
	t.Helper()
	problems, err := t.Check(t.Context(), ops)
	t.must(err)
	var got []string
	for _, p := range problems {
		if got = append(got, p.Remedy); p.Warning != warnings {
			t.Errorf("%q: Warning is %t", p.What, p.Warning)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("remedies (-want +got):\n%s", diff)
	}
}

func TestCheckPrintsTheGrantsThatAreNeeded(t *testing.T) {
	on(t, func(f *fixture) {
		user := f.server.NewUser(f)
		f.dsn = user.DSN
		name := "t"
		var toRead, toWrite []string
		if f.product == postgres {
			name = "sales.t"
			f.exec(`CREATE SCHEMA sales`)
			toRead = []string{"GRANT USAGE ON SCHEMA sales TO " + user.Name + ";", "GRANT SELECT ON sales.t TO " + user.Name + ";"}
			toWrite = []string{
				"GRANT INSERT, UPDATE, DELETE ON sales.t TO " + user.Name + ";",
				"GRANT USAGE ON SEQUENCE sales.t_id_seq TO " + user.Name + ";",
			}
		} else {
			_, err := f.table("id", "").Describe(f.Context())
			f.wantProblem(err, "dsn", "GRANT SELECT, INSERT, UPDATE, DELETE ON `"+f.server.Name+"`.* TO '"+user.Name+"'@'%';")
			f.exec(`CREATE TABLE other (id int)`, `GRANT SELECT ON other TO `+user.Name)
			object := " ON `" + f.server.Name + "`.`t` TO `" + user.Name + "`@`%`;"
			toRead, toWrite = []string{"GRANT SELECT" + object}, []string{"GRANT INSERT, UPDATE, DELETE" + object}
		}
		f.exec(`CREATE TABLE `+name+` (id {serial}, name text, at {instant})`, `CREATE INDEX at ON `+name+` (at)`)
		tbl := f.open(name, connector.TableSpec{Key: []string{"id"}, Columns: []string{"name"}, ChangedAt: "at"})

		_, err := tbl.tryScan()
		f.wantProblem(err, "table")
		tbl.wantRemedies(nil, false, toRead...)
		f.exec(toRead...)
		tbl.wantRemedies(nil, false)
		fd := feed{f, tbl.abilities.(connector.Feed)}
		fd.want(fd.position(), "")

		tbl.write("retry", create(text("Ann")))
		tbl.wantRemedies(allOps(), false, toWrite...)
		f.exec(toWrite...)
		tbl.wantRemedies(allOps(), false)
		tbl.write("applied", create(text("Ann")))
		tbl.write("applied", update("1", text("Anne")))
		tbl.write("applied", remove("1"))
	}, postgres, mariaDB)
}

func TestCheckWarnsOfMissingIndexesAndTransactions(t *testing.T) {
	on(t, func(f *fixture) {
		// Neither index makes id unique, and neither starts with the stamp.
		f.exec(`CREATE TABLE t (id int, n int, at {instant}, UNIQUE (id, at)) ` + by[string]{mariaDB: "ENGINE=MyISAM"}[f.product])
		if f.product != mariaDB {
			f.exec(`CREATE UNIQUE INDEX part ON t (id) WHERE n > 0`, `CREATE UNIQUE INDEX computed ON t (id, abs(n))`)
		}
		remedies := []string{`CREATE UNIQUE INDEX "t_key" ON T ("id");`, `CREATE INDEX "t_at" ON T ("at");`}
		spell := strings.NewReplacer(" T ", " `t` ", `"`, "`")
		switch f.product {
		case postgres:
			spell = strings.NewReplacer(" T ", ` "public"."t" `)
		case mariaDB:
			spell = strings.NewReplacer(" T ", " `"+f.server.Name+"`.`t` ", `"`, "`")
			remedies = append(remedies, "ALTER TABLE T ENGINE=InnoDB;")
		}
		for i := range remedies {
			remedies[i] = spell.Replace(remedies[i])
		}
		tbl := f.open("t", connector.TableSpec{Key: []string{"id"}, ChangedAt: "at"})
		tbl.wantRemedies(allOps(), true, remedies...)
		f.exec(remedies...)
		tbl.wantRemedies(allOps(), true)
	})
}

func TestReadOnlyConnection(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, name text)`)
		f.dsn += by[string]{postgres: "?default_transaction_read_only=on", mariaDB: "?tx_read_only=1"}[f.product]
		tbl := f.table("id", "name")
		tbl.wantRemedies(nil, false)
		tbl.write("retry", create(text("Ann")))
		if f.product == postgres {
			tbl.wantRemedies(allOps(), false, "connect to the primary server with default_transaction_read_only off, or set direction: read")
		}
	}, postgres, mariaDB)
}

func TestReadOnlyFileAndFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("no file is read-only to root")
	}
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, name text)`)
		dir := filepath.Dir(f.dsn)
		f.must(os.Chmod(f.dsn, 0o400))
		f.must(os.Chmod(dir, 0o500))
		f.Cleanup(func() { f.must(os.Chmod(dir, 0o700)) })
		tbl := f.table("id", "name")
		tbl.wantRemedies(nil, false)
		tbl.wantRemedies(allOps(), false, "let this user write it, or set direction: read", "let this user create files in it, or set direction: read")
		f.wantWords(tbl.write("retry", create(text("Ann")))[0].Reason, "cannot be written")
	}, sqlite)
}
