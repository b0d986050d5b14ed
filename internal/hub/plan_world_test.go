package hub_test

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/connectors/sqldb"
	"github.com/syncline/syncline/internal/hub"
)

// A trade is three systems with accounts, contacts and orders, whose users do things by a seed.
//
// Every row has a tag that is synced and that no user repeats, by which a planned row is paired with the
// real one, and a uid that is not, by which a row is followed to another key.
type trade struct {
	t       *testing.T
	dir     string
	rand    *rand.Rand
	systems map[string]*sql.DB
	tags    int
	// The parts of the config that change.
	withShop   bool
	name, more string
}

const tradeSchema = `
PRAGMA synchronous = OFF;
CREATE TABLE account (id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT DEFAULT (hex(randomblob(8))), tag TEXT, name TEXT, city TEXT);
CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT DEFAULT (hex(randomblob(8))), tag TEXT, name TEXT, email TEXT,
	visits INTEGER, account INTEGER, label TEXT, gone INTEGER, changed TEXT DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE phone (id INTEGER PRIMARY KEY AUTOINCREMENT, contact INTEGER, kind TEXT, number TEXT);
CREATE TABLE sale (id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT DEFAULT (hex(randomblob(8))), tag TEXT, contact INTEGER, name TEXT);`

const tradeDomains = `
version: 1
domains:
  account:
    fields: {tag: text, name: {type: text, required: true}, city: {type: text, authority: {erp: 1}}}
    match: [{exact: [name]}]
  contact:
    fields:
      tag: text
      name: %s
      email: email
      visits: {type: integer, min: 0}
      account: {type: ref, to: account}
      phones: {type: collection, key: [kind], fields: {kind: text, number: text}}
    match: [{exact: [email]}%s]
  sale:
    issued_by: erp
    fields: {tag: text, name: text, number: {type: key, of: erp}, contact: {type: ref, to: contact}}
sources:`

const tradeSource = `
  %[1]s:
    connector: sqlite
    dsn: %[1]s.db
    mappings:
      account: {table: account, key: id}
      contact:
        table: contact
        key: id
        %s
        fields: {tag: tag, name: name, email: email, visits: visits, account: account, phones: {table: phone, parent: contact}}
      sale: {table: sale, key: id, fields: {tag: tag, name: name, contact: contact%s}}`

func newTrade(t *testing.T, seed uint64) *trade {
	w := &trade{t: t, dir: t.TempDir(), rand: rand.New(rand.NewPCG(seed, 7)), systems: map[string]*sql.DB{}, name: "text"}
	for _, name := range []string{"crm", "erp", "shop"} {
		db := must(sql.Open("sqlite", filepath.Join(w.dir, name+".db")))
		db.SetMaxOpenConns(1)
		t.Cleanup(func() { must(0, db.Close()) })
		w.systems[name] = db
		w.exec(name, tradeSchema)
	}
	// The CRM's own numbers are far from those that the ERP issues, as no placeholder could foresee a clash.
	w.exec("crm", "INSERT INTO sqlite_sequence VALUES ('sale', 5000)")
	return w
}

// open calls do with a hub under the present config.
func (w *trade) open(access hub.Access, do func(*hub.Hub)) {
	text := fmt.Sprintf(tradeDomains, w.name, w.more) +
		fmt.Sprintf(tradeSource, "crm", "on_create: {label: name}", ", number: id") +
		fmt.Sprintf(tradeSource, "erp", "deleted_flag: gone\n        changed_at: changed\n        on_create: {label: name}", "")
	if w.withShop {
		text += fmt.Sprintf(tradeSource, "shop", "when_deleted: unlink", "")
	}
	path := filepath.Join(w.dir, "syncline.yaml")
	must(0, os.WriteFile(path, []byte(text), 0o666))
	cfg := must(config.Load(path, config.Parts{Connectors: map[string]connector.Connector{"sqlite": sqldb.SQLite}}, os.LookupEnv))
	h := must(hub.Open(w.t.Context(), cfg, access, slog.New(slog.DiscardHandler)))
	do(h)
	must(0, errors.Join(h.Close(), cfg.Close()))
}

func (w *trade) exec(system, statement string, args ...any) {
	must(w.systems[system].ExecContext(w.t.Context(), statement, args...))
}

// work has users do n things. They pick among few values, so that rows match and edits collide.
func (w *trade) work(n int, edits bool) {
	for range n {
		system := w.pick("crm erp shop")
		if edits && w.rand.IntN(4) > 0 {
			w.edit(system)
		} else {
			w.insert(system)
		}
	}
}

func (w *trade) insert(system string) {
	w.tags++
	tag := fmt.Sprint("t", w.tags)
	switch w.rand.IntN(6) {
	case 0:
		w.exec(system, "INSERT INTO account (tag, name, city) VALUES (?, ?, ?)", tag, w.orNull("Acme Bolt Cog Dyn Elm"), w.orNull(cities))
	case 1:
		w.exec(system, "INSERT INTO sale (tag, name, contact) VALUES (?, ?, "+w.someRow("contact")+")", tag, w.pick(names))
	default:
		w.exec(system, "INSERT INTO contact (tag, name, email, visits, account) VALUES (?, ?, ?, ?, "+w.someRow("account")+")",
			tag, w.orNull(names), w.pick("a b c d e f g h i j k l")+"@example.test", w.orNull(visits))
		if w.rand.IntN(2) == 0 {
			w.exec(system, "INSERT INTO phone (contact, kind, number) VALUES (last_insert_rowid(), ?, ?)", w.pick("home work"), w.pick("111 222 333"))
		}
	}
}

const (
	names  = "Ann Bob Cleo Dmitri Evangeline"
	cities = "Lund Oslo Turku"
	visits = "1 2 3 4 -1"
)

func (w *trade) edit(system string) {
	contact := w.someRow("contact")
	switch w.rand.IntN(10) {
	case 0, 1:
		// The same person in two systems at once.
		email := w.pick("a b c d e f") + "@example.test"
		for _, s := range []string{system, w.pick("crm erp shop")} {
			w.exec(s, "UPDATE contact SET name = ? WHERE email = ?", w.pick(names), email)
		}
	case 2:
		w.exec(system, "UPDATE contact SET visits = ? WHERE id = "+contact, w.orNull(visits))
	case 3:
		w.exec(system, "UPDATE contact SET account = "+w.someRow("account")+" WHERE id = "+contact)
	case 4:
		w.exec(system, "UPDATE account SET name = coalesce(name, 'Fir'), city = ? WHERE id = "+w.someRow("account"), w.pick(cities))
	case 5:
		w.exec(system, "INSERT INTO phone (contact, kind, number) VALUES ("+contact+", ?, '444')", w.pick("cell fax desk"))
	case 6:
		w.exec(system, w.pick("DELETE|FROM|phone UPDATE|phone|SET|number='555'")+" WHERE id = "+w.someRow("phone"))
	case 7:
		w.exec(system, "UPDATE contact SET gone = iif(gone, 0, 1) WHERE id = "+contact)
	default:
		table := w.pick("contact contact sale account")
		w.exec(system, "DELETE FROM "+table+" WHERE id = "+w.someRow(table))
	}
}

// changeRule changes how names survive, and how contacts match.
func (w *trade) changeRule() {
	w.name = []string{
		"{type: text, survive: longest}", "{type: text, survive: {rank: [erp, crm]}}", "{type: text, authority: {erp: 1}}",
	}[w.rand.IntN(3)]
	w.more = ", {exact: [name, visits]}"
}

// someRow is SQL for the id of a row, or null. The tags, unlike the ids, are in the same order at every run.
func (w *trade) someRow(table string) string {
	order := "tag"
	if table == "phone" {
		order = "(SELECT tag FROM contact WHERE id = phone.contact), kind"
	}
	return fmt.Sprintf("(SELECT id FROM %s ORDER BY %s LIMIT 1 OFFSET %d %% max(1, (SELECT count(*) FROM %[1]s)))", table, order, w.rand.IntN(100))
}

// pick returns one of some words, in which a bar stands for a space.
func (w *trade) pick(words string) string {
	list := strings.Fields(words)
	return strings.ReplaceAll(list[w.rand.IntN(len(list))], "|", " ")
}

func (w *trade) orNull(words string) any {
	if w.rand.IntN(5) == 0 {
		return nil
	}
	return w.pick(words)
}
