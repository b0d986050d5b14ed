package sqldb_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/connector/connectortest"
	"github.com/syncline/syncline/internal/connectors/sqldb"
)

func (f *fixture) survey() (connector.Surveyor, []connector.Outline) {
	f.Helper()
	connect := by[connector.Connector]{sqlite: sqldb.SQLite, postgres: sqldb.Postgres, mariaDB: sqldb.MySQL}[f.product]
	src, err := connect(connector.SourceSpec{Settings: connectortest.Settings{"dsn": f.dsn}})
	f.must(err)
	f.Cleanup(func() { f.must(src.Close()) })
	outlines, err := src.(connector.Surveyor).Survey(f.Context())
	f.must(err)
	return src.(connector.Surveyor), outlines
}

func TestSurveyShowsKeysAndHowToNameEachTable(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE "a.b" (firm int, no int, code varchar(9) UNIQUE, PRIMARY KEY (no, firm))`,
			`CREATE TABLE line (x int, y int, FOREIGN KEY (y, x) REFERENCES "a.b" (no, firm))`,
			`CREATE VIEW seen AS SELECT x FROM line`)
		named := func(name string) map[string]string { return map[string]string{"table": name} }
		want := []connector.Outline{
			{Name: `"a.b"`, Settings: named(`"a.b"`), Key: []string{"no", "firm"}, Unique: [][]string{{"code"}}},
			{Name: "line", Settings: named("line"), ForeignKeys: []connector.ForeignKey{{Columns: []string{"y", "x"}, Table: `"a.b"`, To: []string{"no", "firm"}}}},
			{Name: "seen", Settings: named("seen"), View: true},
		}
		_, got := f.survey()
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(connector.Outline{}, "Columns", "Identity", "Nests")); diff != "" {
			f.Fatal(diff)
		}

		clone := newFixture(f.TB, f.product)
		clone.exec(`CREATE TABLE line (x int)`)
		_, again := f.survey()
		if _, other := clone.survey(); again[1].Identity != got[1].Identity || other[0].Identity == got[1].Identity {
			f.Errorf("a table is %q and %q, and its namesake %q", got[1].Identity, again[1].Identity, other[0].Identity)
		}
	})
}

func TestSampleIsBoundedAndFindsValues(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id int PRIMARY KEY, indexed varchar(9) UNIQUE, plain varchar(9), essay text, photo {bytes})`,
			`INSERT INTO t VALUES (1, 'ann', 'aNn', '`+strings.Repeat("å", 1000)+`', 'x'), (2, 'bob', 'it''s', '', NULL), (3, 'cy', 'cy', '', NULL)`)
		src, outlines := f.survey()
		sample := func(limit int, column string, values ...string) [][]connector.Value {
			rows, err := src.Sample(f.Context(), connector.SampleSpec{Table: outlines[0], Limit: limit, Column: column, Values: values})
			f.must(err)
			return rows
		}
		if rows := sample(2, ""); len(rows) != 2 {
			f.Errorf("got %d rows, want 2", len(rows))
		}
		want := []connector.Value{
			connector.Number("1"), connector.Text("ann"), connector.Text("aNn"), connector.Text(strings.Repeat("å", connector.SampleLength)), connector.Null(),
		}
		for column, value := range map[string]string{"id": "1", "indexed": "Ann", "plain": "ANN"} {
			if rows := sample(9, column, value, "' OR ''='"); len(rows) != 1 || !slices.EqualFunc(rows[0], want, connector.Value.Equal) {
				f.Errorf("%s = %s finds %v", column, value, rows)
			}
		}
	})
}
