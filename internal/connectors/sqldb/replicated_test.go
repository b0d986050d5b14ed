package sqldb_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/connector/connectortest"
	"github.com/syncline/syncline/internal/connectors/sqldb"
)

// These tests are not parallel, since an open transaction in any database holds up the making of a slot.

func replicating(f *fixture) connector.SourceSpec {
	return connector.SourceSpec{Name: "erp", Settings: settings{"dsn": f.dsn, "capture": "replication"}}
}

func TestAcceptanceOfReplication(t *testing.T) {
	connectortest.Run(t, func(t *testing.T) connectortest.Harness {
		f := newFixture(t, postgres)
		h := harness(f, "{nocase} PRIMARY KEY")
		h.Source, h.PageSize = replicating(f), 2000
		return h
	})
}

func TestAcceptanceOfReplicatedChildren(t *testing.T) {
	connectortest.RunChildren(t, func(t *testing.T) connectortest.ChildHarness {
		f := newFixture(t, postgres)
		h := childHarness(f, "{serial}")
		f.exec("ALTER TABLE c REPLICA IDENTITY FULL")
		h.Source = replicating(f)
		return h
	})
}

// follow returns table t, and a function that runs statements and returns the keys that its feed then names.
func follow(f *fixture, spec connector.TableSpec) (connector.Table, func(statements ...string) []connector.Key) {
	source, err := sqldb.Postgres(replicating(f))
	f.must(err)
	f.Cleanup(func() { f.must(source.Close()) })
	spec.Settings = settings{"table": "t"}
	opened, err := source.Table(spec)
	f.must(err)
	feed := opened.(connector.Feed)
	cursor, err := feed.Position(f.Context())
	f.must(err)
	return opened, func(statements ...string) []connector.Key {
		f.exec(statements...)
		page, err := feed.Changes(f.Context(), cursor)
		f.must(err)
		cursor = page.Next
		return page.Touched
	}
}

func TestTheLogSpellsAKeyAsAReadDoes(t *testing.T) {
	f := newFixture(t, postgres)
	f.exec("ALTER DATABASE "+f.server.Name+" SET timezone = 'Asia/Kolkata'", "ALTER DATABASE "+f.server.Name+" SET datestyle = 'German'",
		"ALTER DATABASE "+f.server.Name+" SET bytea_output = 'escape'",
		"CREATE DOMAIN code AS char(6)", "CREATE DOMAIN subcode AS code", "CREATE TYPE mood AS ENUM ('glad')",
		`CREATE TABLE t (a subcode, b timestamptz, c date, d bytea, e float8, f boolean, g numeric, h mood, i text, note text,
			PRIMARY KEY (i, h, g, f, e, d, c, b, a))`)
	opened, touches := follow(f, connector.TableSpec{Key: strings.Fields("a b c d e f g h i"), Columns: []string{"note"}})
	keys := touches(`INSERT INTO t VALUES ('ab', '2024-02-29 10:20:30.5+00', '2024-02-29', '\x00ff', 1e20, true, 1.50, 'glad', 'Åsa "x"', 'n')`)
	rows, err := opened.Get(t.Context(), keys)
	f.must(err)
	f.wantRows(rows, `["ab","2024-02-29T10:20:30.5Z","2024-02-29","\\x00ff","100000000000000000000","true","1.50","glad","Åsa \"x\""]: "n"`)
}

func TestAChildsChangeNamesItsParents(t *testing.T) {
	f := newFixture(t, postgres)
	f.exec("CREATE TABLE t (id numeric PRIMARY KEY, note text)", "CREATE TABLE c (t_id numeric REFERENCES t, n int, note text, PRIMARY KEY (t_id, n))",
		"INSERT INTO t VALUES (1), (2), (3.0)")
	_, touches := follow(f, connector.TableSpec{
		Key: []string{"id"}, Columns: []string{"note", "lines"},
		Children: []connector.ChildSpec{{Column: "lines", Settings: settings{"table": "c", "parent": "t_id"}, Columns: []string{"note"}}},
	})
	for _, tt := range []struct {
		statement string
		want      []connector.Key
	}{
		{"INSERT INTO c VALUES (1, 1)", []connector.Key{"1"}},
		{"UPDATE c SET t_id = 2", []connector.Key{"1", "2"}},
		{"DELETE FROM c", []connector.Key{"2"}},
		{"INSERT INTO c VALUES (3, 1)", []connector.Key{"3", "3.0"}},
	} {
		if got := touches(tt.statement); !slices.Equal(got, tt.want) {
			t.Errorf("%s touches %q, want %q", tt.statement, got, tt.want)
		}
	}
}

func TestTheFeedLeavesOutOnlyWhatAReceiptShows(t *testing.T) {
	f := newFixture(t, postgres)
	f.exec("CREATE TABLE t (id int PRIMARY KEY, note text)", "INSERT INTO t VALUES (9, 'other')")
	opened, touches := follow(f, connector.TableSpec{Key: []string{"id"}, Columns: []string{"id", "note"}})
	tbl := table{fixture: f, abilities: opened.(abilities)}
	quiet := func(req connector.Request) connector.Request {
		req.NoEcho = true
		return req
	}
	note := func(key connector.Key, s string) connector.Request { return quiet(update(key, absent, text(s))) }
	want := func(after, keys string, statements ...string) {
		t.Helper()
		if got := fmt.Sprint(touches(statements...)); got != "["+keys+"]" {
			t.Errorf("after %s the feed has %s, want [%s]", after, got, keys)
		}
	}

	tbl.write("applied applied applied", quiet(create(number("1"), null)), quiet(create(number("2"), null)), create(number("3"), null))
	want("creates, of which one wants its echo,", "3")
	tbl.write("applied applied", note("1", "a"), note("2", "a"))
	want("updates and a user's next transaction", "2", "UPDATE t SET note = 'b' WHERE id = 2")
	tbl.write("applied refused", note("1", "b"), quiet(create(number("2"), null)))
	want("a batch that was tried twice", "")
	tbl.write("applied applied", quiet(remove("2")), quiet(update("3", number("4"), absent)))
	want("a delete and a move", "3")

	// The trigger puts its last edit off once more, and so past the hub's reading back.
	f.exec(`CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			CASE NEW.note
			WHEN 'aside' THEN UPDATE t SET note = 'touched' WHERE id = 9;
			WHEN 'soon' THEN SET CONSTRAINTS ALL DEFERRED; UPDATE t SET note = 'later' WHERE id = NEW.id;
			WHEN 'later' THEN UPDATE t SET note = 'at the commit' WHERE id = NEW.id;
			ELSE END CASE;
			RETURN NULL;
		END $$`,
		"CREATE CONSTRAINT TRIGGER meddle AFTER UPDATE ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION meddle()")
	tbl.write("applied", note("1", "aside"))
	want("a trigger on another row", "9")
	f.wantRows(stored(tbl.write("applied", note("1", "soon"))), `1: 1 "later"`)
	f.wantRows(tbl.get("1"), `1: 1 "at the commit"`)
	want("a trigger at the commit", "1")
}
