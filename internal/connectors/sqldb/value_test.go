package sqldb_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
)

func TestValuesAreStoredAndReadExactly(t *testing.T) {
	type trip struct {
		column       string
		sent, stored connector.Value // An absent stored value is a refusal.
	}
	same := func(column string, v connector.Value) trip { return trip{column, v, v} }
	yes, no := connector.Bool(true), connector.Bool(false)
	everywhere := []trip{
		same("bigint", number("9007199254740993")),
		same("bigint", number("-9223372036854775808")),
		same("double precision", number("0.1")),
		same("double precision", number("0.30000000000000004")),
		same("double precision", number("1000000000000000000000")),
		same("text", text("")),
		same("text", text(" padded ")),
		same("text", null),
		same("char(5)", text("ab")),
		same("date", text("2024-02-29")),
		same("{datetime}", text("2024-03-31 02:30:00")), // Berlin's clocks skip it.
		same("{datetime}", text("2024-02-29 23:59:59.12")),
		same("{instant}", text("2024-07-01T10:00:00.5Z")),
		same("time(3)", text("10:20:30.5")),
		same("{bytes}", connector.Bytes([]byte{0, 255, '\\'})),
		same("{bytes}", connector.Bytes(nil)),
		same("uuid", text("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")),
		same("json", text(`{"a": 1.10}`)),
		{"int", yes, number("1")},
		{"int", no, number("0")},
		{"int", number("12.00"), number("12")},
		{"int", text("12"), number("12")},
		{"text", number("12.000000000000000001"), text("12.000000000000000001")},
		{"text", yes, text("true")},
		{"text", text("\xff"), absent},
		{"text", connector.Rows(nil), absent},
	}
	servers := []trip{
		same("decimal(30, 18)", number("12.000000000000000001")),
		same("float(24)", number("0.1")),
		{"decimal(5, 2)", number("1.5"), number("1.50")},
		{"decimal(5, 2)", number("1000"), absent},
		{"smallint", number("70000"), absent},
		{"int", text("many"), absent},
		{"int", number("1.5"), absent},
		{"date", text("2023-02-29"), absent},
		{"varchar(3)", text("four"), absent},
		{"json", text("{"), absent},
		{"{instant}", text("2024-07-01T12:00:00+02:00"), text("2024-07-01T10:00:00Z")},
		{"{instant}", text("2024-07-01 12:00:00"), text("2024-07-01T10:00:00Z")},
		{"{datetime}", text("2024-07-01T10:00:00Z"), text("2024-07-01 12:00:00")},
	}
	own := by[[]trip]{
		sqlite: {
			same("int", text("many")),
			same("datetime", text("2024-02-29T23:59:59.120+01:00")),
			same("datetime", number("1709251199")),
			same("", number("1.5")),
			same("", text("7")),
			{"", number("12.000000000000000001"), text("12.000000000000000001")},
			{"decimal(5, 2)", number("1.50"), number("1.5")},
			{"boolean", yes, number("1")},
		},
		postgres: append([]trip{
			same("boolean", no),
			same("numeric", text("NaN")),
			same("float8", text("-Infinity")),
			same("timestamptz", text("infinity")),
			same("timestamptz", text("1850-01-01T00:00:00Z")), // Its local offset has seconds.
			same("int[]", text("{1,2}")),
			same("interval", text("1 day 02:00:00")),
			{"boolean", number("1"), yes},
			{"text", text("a\x00b"), absent},
		}, servers...),
		mariaDB: append([]trip{
			same("bigint unsigned", number("18446744073709551615")),
			same("decimal(6, 2) zerofill", number("0.50")),
			same("bit(10)", number("513")),
			same("year", number("2024")),
			same("enum('a', 'b')", text("b")),
			same("time", text("-100:00:00")),
			{"boolean", yes, number("1")},
			{"enum('a', 'b')", text("c"), absent},
			{"text CHARACTER SET latin1", text("🙂"), absent},
		}, servers...),
	}
	on(t, func(f *fixture) {
		// Nothing that a session is set to may show in a value.
		f.dsn += by[string]{
			postgres: "?DateStyle=German&TimeZone=Asia/Kolkata&bytea_output=escape&extra_float_digits=-5&IntervalStyle=iso_8601",
			mariaDB:  "?time_zone=%27%2B05:30%27&parseTime=true&charset=latin1&sql_mode=%27STRICT_ALL_TABLES,ANSI_QUOTES,PAD_CHAR_TO_FULL_LENGTH%27",
		}[f.product]
		f.zone = berlin(f)
		for i, tt := range append(own[f.product], everywhere...) {
			name := fmt.Sprint("t", i)
			f.exec("CREATE TABLE " + name + " (id {serial}, v " + tt.column + ")")
			tbl := f.open(name, connector.TableSpec{Key: []string{"id"}, Columns: []string{"v"}})
			receipts, err := tbl.WriteIf(f.Context(), []connector.Request{create(tt.sent)})
			f.must(err)
			status, want := connector.Applied, []string{"1: " + tt.stored.String()}
			if tt.stored.IsAbsent() {
				status, want = connector.Refused, nil
			}
			if receipts[0].Status != status {
				f.Errorf("%v into %s: got %+v, want %s", tt.sent, tt.column, receipts[0], status)
			}
			f.wantRows(stored(receipts), want...)
			f.wantRows(tbl.scan(), want...)
			f.wantRows(tbl.get("1"), want...)
			f.must(tbl.source.Close())
		}
	})
}

func berlin(f *fixture) *time.Location {
	zone, err := time.LoadLocation("Europe/Berlin")
	f.must(err)
	return zone
}

func TestLenientMariaDB(t *testing.T) {
	on(t, func(f *fixture) {
		f.dsn += "?sql_mode=%27%27"
		f.exec(`CREATE TABLE t (id {serial}, name varchar(8), n int, day date, at timestamp NULL)`,
			`INSERT INTO t VALUES (1, 'zero', 1, '0000-00-00', '0000-00-00 00:00:00'), (2, 'partly', 2, '2024-00-00', NULL)`)
		tbl := f.table("id", "name n day at")
		f.wantRows(tbl.scan(), `1: "zero" 1 null null`, `2: "partly" 2 "2024-00-00" null`)

		receipts := tbl.write("applied refused refused",
			create(text("Gonçalves"), absent, absent, absent),
			create(absent, text("many"), absent, absent),
			create(absent, absent, text("soon"), absent))
		f.wantRows(stored(receipts), `3: "Gonçalve" null null null`)
	}, mariaDB)
}

func TestDefaultsStampWritesInTheDatabasesOwnZone(t *testing.T) {
	on(t, func(f *fixture) {
		f.dsn += by[string]{postgres: "?timezone=Asia/Kolkata", mariaDB: "?time_zone=%27%2B05:30%27"}[f.product]
		f.exec(`CREATE TABLE t (id {serial}, n int CHECK (n > 0), wall {datetime} DEFAULT {now}, at {instant} DEFAULT {now})`)
		tbl := f.table("id", "n wall at")
		tbl.write("applied refused", create(number("1"), absent, absent), create(number("0"), absent, absent))

		values := tbl.scan()[0].Values
		wall, err := time.Parse(time.DateTime, values[1].Text())
		f.must(err)
		at, err := time.Parse(time.RFC3339, values[2].Text())
		f.must(err)
		if got, want := wall.Sub(at), 5*time.Hour+30*time.Minute; got != want {
			f.Errorf("the stamp without a zone is %s ahead of UTC, want %s", got, want)
		}
	}, postgres, mariaDB)
}

func TestJSONIsWrittenAndExpectedAsText(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id {serial}, a json, b ` + by[string]{sqlite: "jsonb", postgres: "jsonb", mariaDB: "json"}[f.product] + `)`)
		tbl := f.table("id", "a b")
		sent := text(`[{"qty":1.50,"n":"Zoë \"😀\" \\"}]`)
		kept := sent
		if f.product == postgres {
			kept = text(`[{"n": "Zoë \"😀\" \\", "qty": 1.50}]`) // jsonb sorts keys and spaces them.
		}
		row := tbl.write("applied", create(sent, sent))[0].Row
		f.wantRows(append(tbl.scan(), row), fmt.Sprint("1: ", sent, " ", kept), fmt.Sprint("1: ", sent, " ", kept))

		req := update("1", text("[]"), null)
		req.Expect = row.Values
		f.wantRows(stored(tbl.write("applied", req)), `1: "[]" null`)
		tbl.write("stale", req)
		if f.product != sqlite {
			tbl.write("refused refused", create(text("[oops"), null), create(null, text("[oops")))
		}
	})
}
