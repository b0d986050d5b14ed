package sqldb_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
)

const batchRows = 500

// benchmark reports the rate of a step, which returns how many rows it handled, on a table of ten
// columns and a key that starts with some rows.
func benchmark(b *testing.B, rows int, step func(ctx context.Context, t table) int) {
	for _, p := range []product{sqlite, postgres, mariaDB} {
		b.Run(string(p), func(b *testing.B) {
			const columns = "first, last, email, phone, street, city, land, born, credit, visits"
			f := newFixture(b, p)
			f.exec(`CREATE TABLE t (id {serial}, first text, last text, email text, phone text, street text, city text,
				land char(2), born date, credit decimal(10, 2), visits int)`)
			f.fill("t ("+columns+")", `concat('First', i), concat('Last', i), concat('person', i, '@example.test'),
				concat('+46 70 ', i), concat(i, ' Long Street'), 'Stockholm', 'SE', '1980-02-29', i + 0.25, i`, rows)
			t := f.table("id", "first last email phone street city land born credit visits")
			b.ReportAllocs()
			total := 0
			for b.Loop() {
				total += step(b.Context(), t)
			}
			b.ReportMetric(float64(total)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}

func BenchmarkScan(b *testing.B) {
	benchmark(b, 100_000, func(ctx context.Context, t table) (rows int) {
		for page, err := range t.Scan(ctx) {
			t.must(err)
			rows += len(page)
		}
		return rows
	})
}

func BenchmarkCreate(b *testing.B) {
	reqs := slices.Repeat([]connector.Request{create(
		text("First"), text("Last"), text("person@example.test"), text("+46 70 12345"), text("1 Long Street"),
		text("Stockholm"), text("SE"), text("1980-02-29"), number("1200.25"), number("7"),
	)}, batchRows)
	benchmark(b, 1, func(ctx context.Context, t table) int { return t.applyAll(ctx, reqs) })
}

func BenchmarkUpdate(b *testing.B) {
	round := 0
	benchmark(b, batchRows, func(ctx context.Context, t table) int {
		round++
		values, reqs := make([]connector.Value, 10), make([]connector.Request, batchRows)
		values[0] = text(fmt.Sprint("Name", round))
		for i := range reqs {
			reqs[i] = update(connector.Key(fmt.Sprint(i+1)), values...)
		}
		return t.applyAll(ctx, reqs)
	})
}

// BenchmarkIdlePoll is what the hub pays at each poll of a large table in which nothing has changed.
func BenchmarkIdlePoll(b *testing.B) {
	for _, p := range []product{sqlite, postgres, mariaDB} {
		b.Run(string(p), func(b *testing.B) {
			f := newFixture(b, p)
			f.exec(`CREATE TABLE t (id int PRIMARY KEY, at {instant})`, `CREATE INDEX at ON t (at)`)
			f.fill("t", `i, '2024-05-01 12:00:00'`, 100_000)
			t, fd := f.table("id", "at"), f.feed(time.Minute)
			cursor := fd.position()
			for b.Loop() {
				t.describe()
				cursor = fd.want(cursor, "")
			}
		})
	}
}

func (t table) applyAll(ctx context.Context, reqs []connector.Request) int {
	receipts, err := t.WriteIf(ctx, reqs)
	t.must(err)
	for _, r := range receipts {
		if r.Status != connector.Applied {
			t.Fatalf("%s: %s", r.Status, r.Reason)
		}
	}
	return len(receipts)
}

// BenchmarkScanFamilies reads 10,000 parents with five children each, and one that has 100,000.
func BenchmarkScanFamilies(b *testing.B) {
	const parents = 10_000
	for _, p := range []product{sqlite, postgres, mariaDB} {
		b.Run(string(p), func(b *testing.B) {
			f := newFixture(b, p)
			f.exec(`CREATE TABLE t (id int PRIMARY KEY, name text)`, `CREATE TABLE c (t_id int, n int, item text, PRIMARY KEY (t_id, n))`)
			f.fill("t", "i, 'parent'", parents)
			f.fill("c", fmt.Sprintf("i %% %d + 1, i, 'child'", parents), 5*parents)
			f.fill("c", "7, -i, 'child'", 100_000)
			tbl := f.open("t", familySpec("n item", nil))
			for b.Loop() {
				if n := len(tbl.scan()); n != parents {
					b.Fatalf("got %d rows", n)
				}
			}
			b.ReportMetric(float64(b.N*parents)/b.Elapsed().Seconds(), "parents/s")
		})
	}
}
