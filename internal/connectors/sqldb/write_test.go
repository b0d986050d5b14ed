package sqldb_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/syncline/syncline/connector"
)

// trigger gives table t a trigger for each row, with a body in the product's own language.
func (f *fixture) trigger(name, when string, body by[string]) {
	f.Helper()
	if f.product == postgres {
		f.exec(fmt.Sprintf("CREATE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s RETURN new; END $$", name, body[postgres]),
			fmt.Sprintf("CREATE TRIGGER %[1]s %[2]s ON t FOR EACH ROW EXECUTE FUNCTION %[1]s()", name, when))
		return
	}
	f.exec(fmt.Sprintf("CREATE TRIGGER %s %s ON t FOR EACH ROW BEGIN %s END", name, when, body[f.product]))
}

func TestRefusalsLeaveTheRestLanding(t *testing.T) {
	on(t, func(f *fixture) {
		deferred := by[string]{sqlite: "DEFERRABLE INITIALLY DEFERRED", postgres: "DEFERRABLE INITIALLY DEFERRED"}[f.product]
		f.exec(`CREATE TABLE parent (id int PRIMARY KEY)`, `INSERT INTO parent VALUES (1)`,
			`CREATE TABLE t (id int PRIMARY KEY, name varchar(20) NOT NULL UNIQUE CHECK (name <> 'checked'), parent int,
				twice int GENERATED ALWAYS AS (parent * 2) STORED, FOREIGN KEY (parent) REFERENCES parent (id) `+deferred+`)`)
		f.trigger("guard", "BEFORE INSERT", by[string]{
			sqlite:   `SELECT RAISE(ROLLBACK, 'not on my watch') WHERE new.name = 'raised';`,
			postgres: `IF new.name = 'raised' THEN RAISE 'not on my watch' USING ERRCODE = '42501'; END IF;`,
			mariaDB:  `IF new.name = 'raised' THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'not on my watch'; END IF;`,
		})
		tbl := f.table("id", "id name parent twice")
		one, two := number("1"), number("2")
		receipts := tbl.write("applied refused refused refused applied refused refused refused applied",
			create(one, text("Ann"), one, absent),
			create(two, text("Ann"), one, absent),
			create(number("3"), text("checked"), one, absent),
			create(number("4"), text("orphan"), two, absent),
			create(number("5"), text("Bob"), null, absent),
			create(number("6"), text("raised"), one, absent),
			create(number("7"), null, one, absent),
			create(number("8"), text("computed"), one, two),
			create(number("9"), text("Cy"), one, absent))
		f.wantWords(receipts[5].Reason, "not on my watch")
		f.wantRows(tbl.scan(), `1: 1 "Ann" 1 2`, `5: 5 "Bob" null null`, `9: 9 "Cy" 1 2`)

		f.open("parent", connector.TableSpec{Key: []string{"id"}}).write("refused", remove("1"))
	})
}

func TestWriteThatCannotBeUndoneIsNotRepeated(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, n int CHECK (n > 0)) ENGINE=MyISAM`)
		tbl := f.table("id", "n")
		tbl.write("applied refused applied", create(number("1")), create(number("0")), create(number("2")))
		f.wantRows(tbl.scan(), "1: 1", "2: 2")
	}, mariaDB)
}

func TestOversizedValueIsRefused(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, note longtext)`)
		f.table("id", "note").write("refused applied", create(text(strings.Repeat("x", 17<<20))), create(text("small")))
	}, mariaDB)
}

func TestReceiptShowsWhatTriggersDid(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, name text, loud text)`)
		const after = `UPDATE t SET loud = upper(new.name) WHERE id = new.id;`
		when := by[string]{sqlite: "AFTER INSERT", postgres: "AFTER INSERT", mariaDB: "BEFORE INSERT"}[f.product]
		f.trigger("shout", when, by[string]{sqlite: after, postgres: after, mariaDB: `SET new.loud = upper(new.name);`})
		f.wantRows(stored(f.table("id", "name loud").write("applied", create(text("Ann"), absent))), `1: "Ann" "ANN"`)
	})
}

func TestSwallowedWriteIsRefused(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, name text)`, `INSERT INTO t (name) VALUES ('Ann'), ('Bob')`)
		for _, event := range []string{"INSERT", "UPDATE", "DELETE"} {
			f.trigger("no_"+event, "BEFORE "+event, by[string]{sqlite: `SELECT RAISE(IGNORE);`, postgres: `RETURN NULL;`})
		}
		tbl := f.table("id", "name")
		tbl.write("refused refused refused", create(text("Cy")), update("1", text("Anne")), remove("2"))
		f.wantRows(tbl.scan(), `1: "Ann"`, `2: "Bob"`)
	}, sqlite, postgres)
}

func TestConflictClauseCostsNoRow(t *testing.T) {
	for _, columns := range []string{
		"id int PRIMARY KEY, name text UNIQUE ON CONFLICT REPLACE NOT NULL ON CONFLICT REPLACE DEFAULT 'none'",
		"id int PRIMARY KEY, name text UNIQUE ON CONFLICT IGNORE NOT NULL ON CONFLICT IGNORE",
		"id int UNIQUE, name text NOT NULL, -- it's the name\n PRIMARY KEY (name) on /* any */ conflict\nreplace",
	} {
		f := newFixture(t, sqlite)
		f.exec(`CREATE TABLE T (`+columns+`)`, `INSERT INTO t VALUES (1, 'Ann'), (2, 'Bob')`)
		tbl := f.table("id", "id name")
		tbl.write("refused refused refused applied",
			create(number("3"), text("Ann")), update("2", absent, text("Ann")), create(number("4"), null), create(number("5"), text("Cy")))
		f.wantRows(tbl.scan(), `1: 1 "Ann"`, `2: 2 "Bob"`, `5: 5 "Cy"`)
	}
}

func TestTriggerKeepsItsOwnConflictClause(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE latest (id int PRIMARY KEY, name text)`,
			`CREATE TABLE t (id {serial}, name text DEFAULT 'ON CONFLICT REPLACE' /* ON CONFLICT IGNORE */, "on conflict ignore" int)`)
		for _, event := range []string{"INSERT", "UPDATE"} {
			f.trigger("note_"+event, "AFTER "+event, by[string]{sqlite: `INSERT OR REPLACE INTO latest VALUES (1, new.name);`})
		}
		tbl := f.table("id", "name")
		tbl.write("applied applied", create(text("Ann")), create(text("Bob")))
		tbl.write("applied", update("1", text("Anne")))
	}, sqlite)
}

func TestWriteWaitsForAUsersTransactionAndSeesItsEdit(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, name text)`, `INSERT INTO t (name) VALUES ('Ann')`)
		tbl, req := f.table("id", "name"), update("1", text("Hub"))
		req.Expect = []connector.Value{text("Ann")}
		tx := f.begin(`UPDATE t SET name = 'User'`)

		// The user holds the lock for longer than the hub will wait.
		tbl.write("retry retry", req, create(text("Bob")))

		committed := make(chan error)
		go func() { committed <- tx.Commit() }()
		tbl.write("stale", req)
		f.must(<-committed)
		f.wantRows(tbl.scan(), `1: "User"`)
	})
}

func TestReadsRunBesideWrites(t *testing.T) {
	on(t, func(f *fixture) {
		const batches = 30
		f.exec(`CREATE TABLE t (id {serial})`)
		if f.product == sqlite {
			f.db.SetMaxIdleConns(0) // The hub's connections then make and remove the log between them.
			f.exec(`PRAGMA journal_mode = wal`)
		}
		tbl := f.table("id", "")
		var wg sync.WaitGroup
		defer wg.Wait()
		wg.Go(func() {
			for range 3 * batches {
				if rows, err := tbl.tryScan(); err != nil || len(rows)%2 != 0 {
					f.Errorf("a scan has %d rows, %v; want whole batches", len(rows), err)
				}
			}
		})
		for range batches {
			tbl.write("applied applied", create(), create())
		}
	})
}

func TestCommitThatAReaderBlocksIsRetried(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, name text)`)
		tbl, reader := f.table("id", "name"), f.begin(`SELECT * FROM t`)
		f.wantWords(tbl.write("retry", create(text("Ann")))[0].Reason, "locked by another program")
		f.must(reader.Rollback())
		f.wantRows(tbl.scan())
	}, sqlite)
}

func TestMissingTableOrColumnIsRetried(t *testing.T) {
	on(t, func(f *fixture) {
		tbl := f.table("id", "name")
		f.exec(`CREATE TABLE other (id int)`)
		f.wantWords(tbl.write("retry", create(text("Ann")))[0].Reason, `no table "t"`)
		f.exec(`CREATE TABLE t (id {serial})`)
		f.wantWords(tbl.write("retry", create(text("Ann")))[0].Reason, `no column "name"`)
		f.exec(`ALTER TABLE t ADD name text`)
		tbl.write("applied", create(text("Ann")))
	})
}

func TestCleanupBindsKeyAndToken(t *testing.T) {
	on(t, func(f *fixture) {
		const token = `it's a token`
		f.exec(`CREATE TABLE t (id {serial}, ref text)`)
		cleanup := func(statement string) table {
			return f.open("t", connector.TableSpec{Key: []string{"id"}, Columns: []string{"ref"}, Cleanup: statement})
		}
		cast := by[string]{postgres: "::text"}[f.product]
		tbl := cleanup(`UPDATE t SET ref = ':key' /* it's :not one */ WHERE id = :key AND ref = :sync_key` + cast + ";")
		tbl.write("applied applied", create(text(token)), create(text(token)))

		req := connector.Request{Op: connector.Cleanup, Key: "2", Token: token}
		tbl.write("applied", req)
		tbl.write("applied", req)
		f.wantRows(tbl.scan(), `1: "it's a token"`, `2: ":key"`)

		cleanup(`UPDATE nowhere SET ref = :key`).write("retry applied", req, update("1", null))
		cleanup("").write("refused", req)
	})
}
