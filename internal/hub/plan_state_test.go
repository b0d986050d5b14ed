package hub_test

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

// A state is what the systems and the hub hold. It is read without any of the code that makes a plan.
type state struct {
	// rows are by SOURCE/MAPPING and uid.
	rows    map[string]map[string]cells
	records map[string]query.Record
	// founders has the row that founded each record, and deleted the rows whose delete is the last that was heard of them.
	founders map[string]string
	deleted  map[string]bool
	// cases has those that are open, by id.
	cases    map[string]query.Case
	refusals []query.LogLine
}

// cells has the columns that hold something.
type cells map[string]string

func (w *trade) state() state {
	s := state{rows: map[string]map[string]cells{}, records: map[string]query.Record{}, cases: map[string]query.Case{}}
	s.founders, s.deleted = map[string]string{}, map[string]bool{}
	const phones = `, (SELECT group_concat(kind || ' ' || number, ', ' ORDER BY kind, number) FROM phone WHERE phone.contact = contact.id) AS phones`
	for name, db := range w.systems {
		s.rows[name+"/account"] = w.read(db, "SELECT * FROM account")
		s.rows[name+"/contact"] = w.read(db, "SELECT id, uid, tag, name, email, visits, account, label, gone"+phones+" FROM contact")
		s.rows[name+"/sale"] = w.read(db, "SELECT * FROM sale")
	}
	w.open(hub.ToRead, func(h *hub.Hub) {
		ctx := w.t.Context()
		q := must(h.Query(ctx))
		for _, domain := range []string{"account", "contact", "sale"} {
			for rec, err := range q.Records(ctx, must(q.Domain(domain)), true) {
				s.records[rec.ID] = must(rec, err)
				history := must(q.History(ctx, domain, rec.ID))
				s.founders[rec.ID] = history[0].Row(history[0].Key)
				for _, e := range history {
					if e.Link != "" {
						s.deleted[e.Row(e.Key)+rec.ID] = e.Link == "deleted"
					}
				}
			}
		}
		for c, err := range q.Cases(ctx, query.CaseFilter{}) {
			s.cases[c.ID] = must(c, err)
		}
		for line, err := range q.Log(ctx, query.LogFilter{}) {
			s.refusals = append(s.refusals, must(line, err))
		}
	})
	return s
}

func (w *trade) read(db *sql.DB, statement string) map[string]cells {
	rows, err := db.QueryContext(w.t.Context(), statement)
	must(0, err)
	defer func() { must(0, rows.Close()) }()
	columns, all := must(rows.Columns()), map[string]cells{}
	for rows.Next() {
		values, into := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range values {
			into[i] = &values[i]
		}
		must(0, rows.Scan(into...))
		row := cells{}
		for i, v := range values {
			if v.Valid {
				row[columns[i]] = v.String
			}
		}
		all[row["uid"]] = row
		delete(row, "uid")
	}
	return must(all, rows.Err())
}

// files sums up all that is in the trade's folder.
func (w *trade) files() map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	must(0, filepath.WalkDir(w.dir, func(path string, d fs.DirEntry, err error) error {
		if sums[path] = [sha256.Size]byte{}; err == nil && !d.IsDir() {
			sums[path] = sha256.Sum256(must(os.ReadFile(path)))
		}
		return err
	}))
	return sums
}

// since describes what a sync has done, a line for each thing.
func (s state) since(before state) (lines []string) {
	for mapping, rows := range s.rows {
		for uid, row := range rows {
			if was := before.rows[mapping][uid]; !maps.Equal(was, row) {
				lines = append(lines, describeWrite(mapping, was, row))
			}
		}
		for uid, was := range before.rows[mapping] {
			if rows[uid] == nil {
				lines = append(lines, describeWrite(mapping, was, nil))
			}
		}
	}
	for id, rec := range s.records {
		lines = append(lines, s.recordSince(before, before.records[id], rec)...)
	}
	for _, line := range s.refusals[:len(s.refusals)-len(before.refusals)] {
		lines = append(lines, describeLoss(line.Row(line.Key), line.Field, line.Rule))
	}
	for id, c := range s.cases {
		if before.cases[id].ID == "" {
			lines = append(lines, describeCase(query.CaseOpened, c.Row(c.Key), c))
		}
	}
	for id, c := range before.cases {
		if s.cases[id].ID == "" {
			lines = append(lines, describeCase(query.CaseClosed, c.Row(c.Key), c))
		}
	}
	return lines
}

func (s state) recordSince(before state, was, rec query.Record) (lines []string) {
	old, now := cellsOf(query.Fields(was.Fields)), cellsOf(query.Fields(rec.Fields))
	op := "update"
	switch {
	case was.ID == "":
		op = "create"
	case rec.Ended && !was.Ended:
		op = "delete"
	case was.Ended && !rec.Ended:
		op = "restore"
	}
	if op != "update" || !maps.Equal(old, now) || was.Provisional != rec.Provisional {
		lines = append(lines, describeRecord(op, rec.ID, old, now))
	}
	for _, l := range rec.Links {
		name := l.Row(l.Key)
		founds := was.ID == "" && s.founders[rec.ID] == name
		if before.row(l.String(), string(l.Key)) != nil && !slices.Contains(was.Links, l) && !founds && !before.deleted[name+rec.ID] {
			lines = append(lines, "link "+name+" "+rec.ID)
		}
	}
	return lines
}

func (s state) row(mapping, key string) cells {
	for _, row := range s.rows[mapping] {
		if row["id"] == key {
			return row
		}
	}
	return nil
}

func cellsOf(fields query.Fields) cells {
	all := cells{}
	for _, f := range fields {
		var items []string
		for _, item := range f.Value.Items() {
			items = append(items, item.Get("kind").String()+" "+item.Get("number").String())
		}
		if slices.Sort(items); len(items) > 0 {
			all[f.Name] = strings.Join(items, ", ")
		} else if !f.Value.IsZero() && !f.Value.IsCollection() {
			all[f.Name] = f.Value.String()
		}
	}
	return all
}

// describeWrite has nil for a row that is not there.
func describeWrite(mapping string, was, is cells) string {
	kind := query.RowUpdated
	switch flags := mapping == "erp/contact" && (was["gone"] == "1") != (is["gone"] == "1"); {
	case was == nil, flags && is != nil && was["gone"] == "1":
		kind = query.RowCreated
	case is == nil:
		return fmt.Sprintf("delete %s:%s %s", mapping, was["id"], was["tag"])
	case flags:
		kind = query.RowDeleted
	}
	return fmt.Sprintf("%s %s:%s %s", kind, mapping, was["id"], describeDifference(was, is))
}

func describeRecord(op, id string, was, is cells) string {
	return fmt.Sprintf("record %s %s %s", op, id, describeDifference(was, is))
}

func describeDifference(was, is cells) string {
	differs := map[string][2]string{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is))) {
		if was[name] != is[name] {
			differs[name] = [2]string{was[name], is[name]}
		}
	}
	return string(must(json.Marshal(differs)))
}

func describeLoss(row, field, rule string) string {
	return fmt.Sprintf("loss %s %s %s", row, field, rule)
}

func describeCase(kind query.UpshotKind, row string, c query.Case) string {
	return fmt.Sprintf("%s %s %s %s", kind, row, c.Cause, c.Field)
}
