package e2e_test

import (
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
)

// killConfig opens the brake wide, since it would keep every delete from being under way at a kill.
const killConfig = `
version: 1
store: ${STORE}
domains:
  contact:
    fields:
      email: email
      name: text
      city: text
      note: {type: text, authority: {erp: 10}}
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: ${DSN1}
    poll: 50ms
    mappings:
      contact: {table: contact, key: id, brake: &open {share: 1}}
  erp:
    connector: postgres
    dsn: ${DSN2}
    poll: 50ms
    overlap: 1s
    compare_every: 3s
    mappings:
      contact: {table: contact, key: id, brake: *open, changed_at: changed, correlate: {by: sync_key, column: token}}
  shop:
    connector: mysql
    dsn: ${DSN3}?sql_mode=''
    poll: 50ms
    mappings:
      contact: {table: contact, key: id, brake: *open}
`

// A site is a source with a table of contacts, and a ledger of the writes to it.
type site struct {
	*database
	name string
	// server is nil if there is none to crash.
	server *dbtest.Server
	// prelude is what its users run before they write.
	prelude []string
	// keeps returns what the source makes of the values that it is given.
	keeps func(values) values
}

// values are those of a customer's fields, in the order of editable.
type values [3]string

// editable leaves out the address, by which the test knows a customer in every source.
var editable = values{"name", "city", "note"}

func asGiven(v values) values { return v }

func newCRM(t *testing.T) *site {
	db := newSQLite(t).exec("PRAGMA journal_mode = WAL",
		"CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, email TEXT, name TEXT, city TEXT, note TEXT)")
	keepLedger(db)
	return &site{database: db, name: "crm", keeps: asGiven}
}

// newERP returns a source that stamps its rows, and has a column for the hub's token.
func newERP(t *testing.T, server *dbtest.Server) *site {
	db := postgresOn(t, server).exec(
		"CREATE TABLE contact (id {serial}, email TEXT, name TEXT, city TEXT, note TEXT, token TEXT, changed {stamp})",
		"CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.changed = now(); RETURN NEW; END'",
		"CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON contact FOR EACH ROW EXECUTE FUNCTION stamp()")
	keepLedger(db)
	return &site{database: db, name: "erp", server: server, keeps: asGiven}
}

// newShop returns a source that silently cuts names and folds cities.
func newShop(t *testing.T, server *dbtest.Server) *site {
	d := server.NewDatabase(t)
	db := &database{t, "mysql", d.DSN, d.DB, strings.NewReplacer("{serial}", "INT AUTO_INCREMENT PRIMARY KEY")}
	// The index is not unique, so that a second create would land and be seen.
	db.exec("CREATE TABLE contact (id {serial}, email VARCHAR(40), name VARCHAR(12), city TEXT, note TEXT, INDEX (email))",
		"CREATE TRIGGER fold_new BEFORE INSERT ON contact FOR EACH ROW SET NEW.city = upper(NEW.city)",
		"CREATE TRIGGER fold_changed BEFORE UPDATE ON contact FOR EACH ROW SET NEW.city = upper(NEW.city)")
	keepLedger(db)
	return &site{
		database: db, name: "shop", server: server, prelude: []string{"SET sql_mode = ''"},
		keeps: func(v values) values { return values{v[0][:min(len(v[0]), 12)], strings.ToUpper(v[1]), v[2]} },
	}
}
