package sqldb_test

import (
	"testing"

	"github.com/syncline/syncline/connector"
)

func TestWrongChildSettings(t *testing.T) {
	on(t, func(f *fixture) {
		source := f.table("id", "").source
		for _, tt := range []struct {
			child          settings
			setting, words string
		}{
			{settings{"table": nil}, "table", "names no table"},
			{settings{"parent": nil}, "parent", "has no parent"},
			{settings{"parent": []any{"a", "b"}}, "parent", "2 parent columns for a key of 1"},
			{settings{"parent": "ITEM"}, "parent", "holds the parent's key"},
			{settings{"position": "t_id"}, "parent", "holds the parent's key"},
			{settings{"key": []any{"a", true}}, "key", "not a column's name"},
		} {
			spec := familySpec("item", tt.child)
			spec.Settings = settings{"table": "t"}
			_, err := source.Table(spec)
			f.wantProblem(err, tt.setting, tt.words)
		}
		f.family(`id {serial}, item text`)
		_, err := f.open("t", familySpec("", settings{"position": "item"})).tryScan()
		f.wantProblem(err, "position", "cannot number")
	}, sqlite)
}

func TestFilledColumnsOfAChildHaveADefault(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`line int NOT NULL, item varchar(9) NOT NULL, PRIMARY KEY (t_id, line)`)
		schema, err := f.open("t", familySpec("item", settings{"position": "line"})).Describe(f.Context())
		f.must(err)
		child := schema.Children["lines"]
		if child.Name != "c" || len(child.Columns) != 3 {
			f.Fatalf("got %+v, want table c with three columns", child)
		}
		for _, c := range child.Columns {
			if c.HasDefault != (c.Name != "item") {
				f.Errorf("column %s: HasDefault is %t", c.Name, c.HasDefault)
			}
		}
	})
}

func TestCheckCoversChildTables(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id int PRIMARY KEY, name text)`, `CREATE TABLE c (n int PRIMARY KEY, t_id int)`, `INSERT INTO t VALUES (1, 'a')`)
		table, grants := "`c`", []string(nil)
		if f.product != sqlite {
			user := f.server.NewUser(f)
			f.dsn = user.DSN
			f.exec(`GRANT SELECT, UPDATE ON t TO ` + user.Name)
			table, grants = `"public"."c"`, []string{"GRANT SELECT, INSERT, UPDATE, DELETE ON public.c TO " + user.Name + ";"}
			if f.product == mariaDB {
				table = "`" + f.server.Name + "`.`c`"
				grants = []string{"GRANT SELECT, INSERT, UPDATE, DELETE ON " + table + " TO `" + user.Name + "`@`%`;"}
			}
		}
		index := `CREATE INDEX "c_parent" ON ` + table + ` ("t_id");`
		if f.product != postgres {
			index = "CREATE INDEX `c_parent` ON " + table + " (`t_id`);"
		}
		tbl, ops := f.open("t", familySpec("n", nil)), []connector.Op{connector.Update}
		f.exec(index)
		tbl.wantRemedies(ops, false, grants...)
		f.exec(grants...)
		tbl.wantRemedies(ops, false)
		tbl.write("applied", update("1", kids(kid("", number("1"))), absent))

		f.exec(`DROP INDEX c_parent` + by[string]{mariaDB: " ON c"}[f.product])
		tbl.wantRemedies(ops, true, index)
	})
}

func TestCheckFindsAParentColumnThatCannotBeCompared(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(by[[]string]{
			postgres: {`CREATE TABLE t (id int PRIMARY KEY, name text)`, `CREATE TABLE c (t_id date PRIMARY KEY)`},
			mariaDB: {
				`CREATE TABLE t (id varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, name text)`,
				`CREATE TABLE c (t_id varchar(9) COLLATE utf8mb4_unicode_ci PRIMARY KEY)`,
			},
		}[f.product]...)
		f.open("t", familySpec("", nil)).wantRemedies(nil, false, "name the columns that hold that key, or give them its type and collation")
	}, postgres, mariaDB)
}
