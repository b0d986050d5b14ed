package e2e_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// keepLedger has a database note each write to its contacts, as stored. A note is part of its write's
// transaction, so the ledger is right even where a crash left the writer without an answer.
func keepLedger(d *database) {
	d.exec("CREATE TABLE ledger (seq {serial}, op TEXT, author VARCHAR(4) DEFAULT 'hub', email TEXT, name TEXT, city TEXT, note TEXT)")
	for op, row := range map[string]string{"INSERT": "NEW", "UPDATE": "NEW", "DELETE": "OLD"} {
		note := fmt.Sprintf("INSERT INTO ledger (op, email, name, city, note) VALUES ('%s', %[2]s.email, %[2]s.name, %[2]s.city, %[2]s.note);", op, row)
		action := "BEGIN " + note + " END"
		if d.connector == "postgres" {
			d.exec(fmt.Sprintf("CREATE FUNCTION note_%s() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN %s RETURN NULL; END$$", op, note))
			action = "EXECUTE FUNCTION note_" + op + "()"
		}
		d.exec(fmt.Sprintf("CREATE TRIGGER note_%[1]s AFTER %[1]s ON contact FOR EACH ROW %s", op, action))
	}
}

// writeAsUser runs a statement on the row of a customer, if there is one, and signs its note in the ledger.
func (s *site) writeAsUser(ctx context.Context, email, statement string) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // There is nothing to undo after a commit or a crash.
	var result sql.Result
	for _, statement := range slices.Concat(s.prelude, []string{statement}) {
		if result, err = tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	if n, err := result.RowsAffected(); n == 0 {
		return err
	}
	// The row is locked by now, so its last note is this user's.
	var seq int
	if err := tx.QueryRowContext(ctx, "SELECT max(seq) FROM ledger WHERE email = '"+email+"'").Scan(&seq); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, fmt.Sprint("UPDATE ledger SET author = 'user' WHERE seq = ", seq)); err != nil {
		return err
	}
	return tx.Commit()
}

// countHubWrites fails while the server is down.
func (s *site) countHubWrites() (n int, err error) {
	err = s.db.QueryRowContext(s.t.Context(), "SELECT count(*) FROM ledger WHERE author = 'hub'").Scan(&n)
	return n, err
}

// A trail is the committed writes to one customer in one source, in order.
type trail []rowWrite

// A rowWrite has the values that it left in the row, or that it deleted.
type rowWrite struct {
	op     string
	byUser bool
	values values
}

// trails returns the ledger by address.
func (s *site) trails() map[string]trail {
	trails := map[string]trail{}
	// Rows come sorted as text, so all their numbers need as many digits.
	for _, line := range s.rows("SELECT seq + 1000000000, email, op, author, name, city, note FROM ledger") {
		cells := strings.Split(line, "|")
		trails[cells[1]] = append(trails[cells[1]], rowWrite{op: cells[2], byUser: cells[3] == "user", values: values(cells[4:])})
	}
	return trails
}

// A userEdit is a value that a user gave a field, as the source stored it.
type userEdit struct {
	field, value string
	// replaced says that a user of the same source, and not the hub, overwrote or deleted it.
	replaced bool
	// outdated says that such a user went on to edit the field or delete the row, whatever it held by then.
	outdated bool
}

func (tr trail) edits() []userEdit {
	var edits []userEdit
	for i, w := range tr {
		for f, value := range w.values {
			if !w.byUser || w.op == "DELETE" || !tr.touches(i, f) {
				continue
			}
			var byUser []bool
			for later := i + 1; later < len(tr); later++ {
				if tr.touches(later, f) {
					byUser = append(byUser, tr[later].byUser)
				}
			}
			next := slices.Index(byUser, true)
			edits = append(edits, userEdit{field: editable[f], value: value, replaced: next == 0, outdated: next >= 0})
		}
	}
	return edits
}

// touches reports whether the ith write made, changed or removed the value of a field.
func (tr trail) touches(i, field int) bool {
	return tr[i].op != "UPDATE" || tr[i].values[field] != tr[i-1].values[field]
}

func (w rowWrite) isUsersDelete() bool { return w.byUser && w.op == "DELETE" }
func (w rowWrite) isHubsDelete() bool  { return !w.byUser && w.op == "DELETE" }
func (w rowWrite) isHubsCreate() bool  { return !w.byUser && w.op == "INSERT" }
