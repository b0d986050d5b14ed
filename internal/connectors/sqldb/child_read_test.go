package sqldb_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
)

func TestAHugeFamilyIsCutShort(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`n int, PRIMARY KEY (t_id, n)`)
		f.fill("c", "1, i", 5000)
		f.exec(`INSERT INTO c VALUES (2, 1)`)
		spec := familySpec("n", nil)
		spec.Children[0].Limit = 2
		tbl := f.open("t", spec)
		f.wantFamilies(tbl.scan(), `1: [1=1 2=2 3=3] "a"`, `2: [1=1] "b"`)

		f.wantWords(tbl.write("refused", update("1", kids(), absent))[0].Reason, "more than 2 children")
		one := kid("", number("7"))
		f.wantWords(tbl.write("refused", create(kids(one, one, one), absent))[0].Reason, "limit of 2")
		f.wantFamilies(stored(tbl.write("applied", update("1", absent, text("A")))), `1: [1=1 2=2 3=3] "A"`)
		tbl.write("applied", remove("1"))
		f.wantRows(f.open("c", connector.TableSpec{Key: []string{"t_id", "n"}}).scan(), `["2","1"]:`)
	})
}

func TestPagesShrinkToFitTheirChildren(t *testing.T) {
	const parents, each, most = 30, 700, 20_000
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id int PRIMARY KEY, name text, at {instant})`, `CREATE TABLE c (t_id int, n int, at {instant}, PRIMARY KEY (t_id, n))`)
		f.fill("t", "i, NULL, NULL", parents)
		f.fill("c", fmt.Sprintf("i %% %d + 1, i, {now}", parents), parents*each)
		spec := familySpec("", settings{"changed_at": "at"})
		spec.ChangedAt, spec.Overlap, spec.Children[0].Limit = "at", time.Hour, each
		tbl := f.open("t", spec)

		seen := map[connector.Key]int{}
		take := func(page []connector.Row) {
			children := 0
			for _, row := range page {
				children += len(row.Values[0].Rows())
				seen[row.Key] += len(row.Values[0].Rows())
			}
			if children > most {
				f.Errorf("a page has %d children", children)
			}
		}
		for page, err := range tbl.Scan(f.Context()) {
			f.must(err)
			take(page)
		}
		fd := feed{f, tbl.abilities.(connector.Feed)}
		for page := (connector.Page{Next: fd.position()}); !page.CaughtUp; take(page.Rows) {
			var err error
			page, err = fd.Changes(f.Context(), page.Next)
			f.must(err)
		}
		for id := 1; id <= parents; id++ {
			if n := seen[connector.Key(fmt.Sprint(id))]; n != 2*each {
				f.Errorf("a scan and a poll have %d children of row %d, want %d each", n, id, each)
			}
		}
	}, postgres) // Paging is the same code for all, and this one makes rows fastest.
}

func TestAParentAndItsChildrenAreReadAtOneMoment(t *testing.T) {
	on(t, func(f *fixture) {
		if f.product == sqlite {
			f.exec(`PRAGMA journal_mode = WAL`)
		}
		f.family(`id {serial}, item varchar(20)`)
		f.exec(`INSERT INTO c (t_id, item) VALUES (1, 'a')`)
		tbl := f.open("t", familySpec("item", nil))
		var reader sync.WaitGroup
		done := make(chan struct{})
		reader.Go(func() {
			defer close(done)
			for range 15 {
				rows, err := tbl.Get(f.Context(), []connector.Key{"1"})
				if err != nil || !rows[0].Values[0].Rows()[0].Values[0].Equal(rows[0].Values[1]) {
					f.Errorf("got %v, %v; want a child that holds its parent's name", rows, err)
				}
			}
		})
		defer reader.Wait()
		for n := 0; ; n++ {
			select {
			case <-done:
				return
			default:
				f.must(f.begin(fmt.Sprintf(`UPDATE t SET name = '%d'`, n), fmt.Sprintf(`UPDATE c SET item = '%d'`, n)).Commit())
			}
		}
	})
}

func TestFeedFindsParentsByTheStampsOfTheirChildren(t *testing.T) {
	on(t, func(f *fixture) {
		const old, recent = "'2024-05-01 11:00:00'", "'2024-05-01 12:00:01'"
		f.family(`id {serial}, at {instant}`)
		f.exec(`CREATE TABLE d (id {serial}, t_id int, at {instant})`, `UPDATE t SET at = `+old,
			`INSERT INTO t (at) VALUES (NULL), (`+recent+`), (`+old+`)`,
			`INSERT INTO c (t_id, at) VALUES (1, `+recent+`), (1, `+recent+`), (2, `+old+`), (4, `+recent+`)`,
			`INSERT INTO d (t_id, at) VALUES (3, `+recent+`), (99, `+recent+`), (NULL, `+recent+`)`)
		spec := familySpec("", settings{"changed_at": "at"})
		second := settings{"table": "d", "parent": "t_id"}
		spec.ChangedAt, spec.Columns = "at", []string{"more", "name", "lines"}
		spec.Children = append(spec.Children, connector.ChildSpec{Column: "more", Settings: second})
		if _, ok := f.open("t", spec).abilities.(connector.Feed); ok {
			f.Error("a table is a Feed though one of its child tables has no stamp")
		}
		second["changed_at"] = "at"
		tbl := f.open("t", spec)
		fd := feed{f, tbl.abilities.(connector.Feed)}
		fd.want(fd.want(since("2024-05-01T12:00:00Z"), "1 3 4"), "")
		f.wantFamilies(tbl.get("1", "3"), `1: [] "a" [1= 2=]`, `3: [1=] null []`)
	})
}

func TestParentsWithoutAKeyOfTheirOwn(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id int, name text)`, `INSERT INTO t VALUES (1, 'a'), (1, 'twin'), (NULL, 'none')`,
			`CREATE TABLE c (id {serial}, t_id int)`, `INSERT INTO c (t_id) VALUES (1), (1), (NULL)`)
		f.wantFamilies(f.open("t", familySpec("", nil)).scan(), `1: [1= 2=] "a"`, `1: [1= 2=] "twin"`, `: [] "none"`)
	})
}

func TestAVanishedChildTableOrColumnFailsReads(t *testing.T) {
	on(t, func(f *fixture) {
		f.family(`id {serial}, item text`)
		tbl := f.open("t", familySpec("item", nil))
		for _, loss := range []struct{ statement, setting, words string }{
			{`ALTER TABLE c DROP COLUMN item`, "fields", `"c" has no column "item"`},
			{`DROP TABLE c`, "table", `no table "c"`},
		} {
			f.exec(loss.statement)
			_, err := tbl.tryScan()
			f.wantProblem(err, loss.setting, loss.words)
			_, err = tbl.Get(f.Context(), []connector.Key{"1"})
			f.wantProblem(err, loss.setting, loss.words)
			tbl.write("retry", remove("1"))
		}
	})
}
