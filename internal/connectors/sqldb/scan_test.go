package sqldb_test

import (
	"fmt"
	"runtime"
	"testing"
	"unsafe"
	"weak"

	"github.com/syncline/syncline/connector"
)

// wantEachOnce requires a scan to yield n rows that differ in their first value, in modest pages,
// with those that share a key in one page.
func (t table) wantEachOnce(n int) {
	t.Helper()
	seen, pageOf, pages := map[string]bool{}, map[connector.Key]int{}, 0
	for page, err := range t.Scan(t.Context()) {
		t.must(err)
		if pages++; len(page) > 1010 {
			t.Errorf("a page has %d rows", len(page))
		}
		for _, row := range page {
			if seen[row.Values[0].Text()] {
				t.Fatalf("row %v came twice", row)
			}
			if first, ok := pageOf[row.Key]; ok && first != pages && row.Key != "" {
				t.Fatalf("key %q is in pages %d and %d", row.Key, first, pages)
			}
			seen[row.Values[0].Text()], pageOf[row.Key] = true, pages
		}
	}
	if len(seen) != n {
		t.Errorf("the scan has %d rows, want %d", len(seen), n)
	}
}

func TestScanYieldsNullAndRepeatedKeys(t *testing.T) {
	on(t, func(f *fixture) {
		// Each key is there twice, and once more in upper case, which two of the collations ignore.
		const n = 21000
		f.exec(`CREATE TABLE t (id {nocase}, n int)`)
		f.fill("t", `CASE WHEN i % 100 = 0 THEN NULL WHEN i % 3 = 1 THEN concat('K', i - i % 3) ELSE concat('k', i - i % 3) END, i`, n)
		tbl := f.table("id", "n")
		tbl.wantEachOnce(n)
		f.wantRows(tbl.get("k3", "k3"), "k3: 3", "k3: 5")
		f.wantRows(tbl.get("K3", ""), "K3: 4")
	})
}

func TestScanPagesByCompositeKey(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (land {nocase}, no bigint, n int, UNIQUE (no, land))`)
		f.fill("t", `CASE WHEN i = 9 THEN NULL ELSE concat('L', i % 7) END, 9007199254740000 + i - i % 7, i`, 2500)
		tbl := f.table("land no", "n")
		tbl.wantEachOnce(2500)
		f.wantRows(tbl.get(`["L1","9007199254741001"]`, `["l2","9007199254741001"]`, `["L1"]`, `["L1","x"]`, "7"),
			`["L1","9007199254741001"]: 1002`)

		var keys []connector.Key
		for _, row := range tbl.scan() {
			keys = append(keys, row.Key)
		}
		if got := len(tbl.get(keys...)); got != 2499 {
			f.Errorf("Get finds %d rows, want all 2499 that have a key", got)
		}
	})
}

func TestScanPagesByMixedTypes(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id PRIMARY KEY, n)`)
		f.fill("t", `CASE i % 4 WHEN 0 THEN i WHEN 1 THEN i + 0.5 WHEN 2 THEN printf('%05d', i) ELSE CAST(i AS BLOB) END, i`, 4400)
		f.exec(`INSERT INTO t VALUES (NULL, 'none')`)
		tbl := f.table("id", "n")
		tbl.wantEachOnce(4401)

		f.exec(`INSERT INTO t VALUES ('4', 'text')`)
		f.wantRows(tbl.get("4", "1.5", "00002", `\x33`, "2", "3", "04"), "4: 4", `4: "text"`, "1.5: 1", "00002: 2", `\x33: 3`)
	}, sqlite)
}

// MariaDB sorts an enumeration by its declaration, but compares it as text.
func TestScanPagesByEnumeration(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (kind enum('z', 'a', 'm'), no float, n int, PRIMARY KEY (kind, no))`)
		f.fill("t", `1 + i % 3, i + 0.1, i`, 1200)
		tbl := f.table("kind no", "n")
		tbl.wantEachOnce(1200)
		f.wantRows(tbl.get(`["a","1.1"]`), `["a","1.1"]: 1`)
	}, mariaDB)
}

func TestScanHoldsNoLockBetweenPages(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id int PRIMARY KEY)`)
		f.fill("t", "i", 2500)
		rows := 0
		for page, err := range f.table("id", "").Scan(f.Context()) {
			f.must(err)
			rows += len(page)
			// Deleting what was read would shift rows past a scan that counted its way.
			f.exec(fmt.Sprint("DELETE FROM t WHERE id <= ", rows), fmt.Sprintf("ALTER TABLE t ADD c%d int", rows))
		}
		if rows != 2500 {
			f.Errorf("the scan has %d rows, want 2500", rows)
		}
	})
}

func TestScanFailsWhenAColumnVanishes(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id int PRIMARY KEY, email int)`)
		f.fill("t", "i, i", 1500)
		tbl := f.table("id", "email")
		var last error
		for _, last = range tbl.Scan(f.Context()) {
			if last == nil {
				f.exec(`ALTER TABLE t RENAME COLUMN email TO e_mail`)
			}
		}
		if last == nil {
			f.Fatal("the scan went on without its column")
		}
		_, err := tbl.tryScan()
		f.wantProblem(err, "fields", `no column "email"`, `did you mean "e_mail"?`)
	})
}

func TestKeyOfAnotherTypeIsNotThere(t *testing.T) {
	on(t, func(f *fixture) {
		const id = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
		kind := by[string]{sqlite: "text", postgres: "mood", mariaDB: "enum('ok') CHARACTER SET latin1"}[f.product]
		if f.product == postgres {
			f.exec(`CREATE TYPE mood AS ENUM ('ok')`)
		}
		f.exec(`CREATE TABLE t (n smallint, id uuid, day date, kind `+kind+`, raw {bytes}, note text)`,
			`INSERT INTO t VALUES (0, '`+id+`', '2024-02-29', 'ok', `+by[string]{sqlite: "x'00ff'", postgres: `'\x00ff'`, mariaDB: "x'00ff'"}[f.product]+`, 'a')`)
		for column, key := range map[string]connector.Key{"n": "0", "id": id, "day": "2024-02-29", "kind": "ok", "raw": `\x00ff`} {
			tbl := f.table(column, "note")
			f.wantRows(tbl.get("abc", "99999999999999999999", "70000", key, "2023-02-29", "🙂", "\xff", "a\x00"), string(key)+`: "a"`)
			tbl.write("stale applied stale", update("🙂", text("b")), update(key, text("a")), remove("abc"))
		}
	})
}

func TestErrorInAViewIsNotAnAbsentRow(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE base (id int, n int)`, `INSERT INTO base VALUES (1, 0)`, `CREATE VIEW t AS SELECT id, 1 / n AS share FROM base`)
		if rows, err := f.table("id", "share").Get(f.Context(), []connector.Key{"1"}); err == nil {
			f.Errorf("got %v, want the division by zero", rows)
		}
	}, postgres)
}

func TestViewIsRead(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE base (id int, name text)`, `INSERT INTO base VALUES (1, 'ann')`,
			`CREATE VIEW t AS SELECT id + 1 AS id, upper(name) AS name FROM base`)
		tbl := f.table("id", "name")
		f.wantRows(tbl.scan(), `2: "ANN"`)
		f.wantRows(tbl.get("2"), `2: "ANN"`)
	})
}

// The hub keeps the keys of whole tables.
func TestAKeyKeepsNoRowAlive(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec("CREATE TABLE t (id int PRIMARY KEY, name text)", "INSERT INTO t VALUES (12, repeat('x', 1000))")
		row := f.table("id", "name").scan()[0]
		key, alive := row.Key, weak.Make(unsafe.StringData(row.Values[0].Text()))
		if runtime.GC(); alive.Value() != nil {
			f.Error("the row is still held")
		}
		runtime.KeepAlive(key)
	}, postgres)
}
