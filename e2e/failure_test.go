package e2e_test

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// wantRefusal returns the one open case, which must be a write that a source has refused.
func (h *hub) wantRefusal(source string) openCase {
	h.t.Helper()
	cases := list[openCase](h, "cases")
	if len(cases) != 1 || cases[0].Cause != "write_refused" || cases[0].Source != source {
		h.t.Fatalf("got cases %+v, want one refusal by %s", cases, source)
	}
	return cases[0]
}

func TestARefusedCreateIsParkedWhileTheRestLands(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec(plainTable, "CREATE UNIQUE INDEX one_name ON contact (name)", "INSERT INTO contact (name, email) VALUES ('Bob', 'other@example.test')")
		h, crm := pair(t, erp, "key: id")
		crm.exec(insertCy)
		h.sync()
		erp.want(allContacts, ada, "Bob|other@example.test", cy)
		wantText(t, h.wantRefusal("erp").Reason, "name")

		t.Log("it is tried again when the record changes")
		crm.exec("UPDATE contact SET name = 'Robert' WHERE id = 2")
		h.sync()
		erp.want(allContacts, ada, "Bob|other@example.test", cy, "Robert|bob@example.test")
		h.wantNoCases()
	})
}

func TestARefusedFieldIsParkedWhileTheRestLands(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec("CREATE TABLE contact (id {serial}, name VARCHAR(40) UNIQUE, email TEXT)")
		h, crm := pair(t, erp, "key: id")
		h.sync()
		crm.exec("UPDATE contact SET name = 'Ada', email = 'new@example.test' WHERE id = 2")
		h.sync()
		erp.want(allContacts, ada, "Bob|new@example.test")
		crm.want(allContacts, ada, "Ada|new@example.test")

		t.Log("it is tried again on request")
		erp.exec("UPDATE contact SET name = 'Adele' WHERE name = 'Ada'")
		h.run(0, "cases", "retry", h.wantRefusal("erp").ID, "--yes")
		h.sync()
		erp.want(allContacts, "Adele|ada@example.test", "Ada|new@example.test")
		h.wantNoCases()
	})
}

const threeConfig = `
version: 1
domains:
  contact:
    fields: {name: text, email: email}
sources:
  erp: {connector: "${CONNECTOR1}", dsn: "${DSN1}", mappings: {contact: {table: contact, key: id}}}
  crm: {connector: sqlite, dsn: "${DSN2}", mappings: {contact: {table: contact, key: id}}}
  shop: {connector: sqlite, dsn: "${DSN3}", mappings: {contact: {table: contact, key: id}}}
`

func TestAWrongPasswordHoldsUpOnlyItsSource(t *testing.T) {
	t.Parallel()
	for name, create := range map[string]func(*testing.T) *database{"postgres": newPostgres, "mariadb": newMariaDB} {
		t.Run(name, func(t *testing.T) {
			erp, crm, shop := create(t).exec(plainTable), newSQLite(t).exec(plainTable, insertCy), newSQLite(t).exec(plainTable)
			h := newHub(t, threeConfig, erp, crm, shop)
			const password = "mistyped-secret"
			dsn, err := url.Parse(erp.dsn)
			check(t, err)
			dsn.User = url.UserPassword(dsn.User.Username(), password)
			mistaken := &hub{t: t, dir: h.dir, env: slices.Concat(h.env, []string{"DSN1=" + dsn.String()})}

			printed := mistaken.syncIncompletely()
			wantText(t, printed, "erp", "password")
			if strings.Contains(printed, password) || strings.Contains(readFile(t, filepath.Join(h.dir, "hub.db")), password) {
				t.Errorf("the password was stored or shown:\n%s", printed)
			}
			shop.want(allContacts, cy)
			erp.want(allContacts)

			h.sync()
			erp.want(allContacts, cy)
		})
	}
}

func TestADroppedColumnStopsItsMapping(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec(plainTable)
		crm, shop := newSQLite(t).exec(plainTable, insertCy), newSQLite(t).exec(plainTable)
		h := newHub(t, threeConfig, erp, crm, shop)
		h.sync()

		erp.exec("ALTER TABLE contact DROP COLUMN email")
		crm.exec("UPDATE contact SET name = 'Cyrus'")
		wantText(t, h.syncIncompletely(), "erp", `"email"`)
		crm.want(allContacts, "Cyrus|cy@example.test")
		shop.want(allContacts, "Cyrus|cy@example.test")
		erp.want("SELECT name FROM contact", "Cy")

		t.Log("it goes on once the column is back")
		erp.exec("ALTER TABLE contact ADD COLUMN email VARCHAR(40)", "UPDATE contact SET email = 'cy@example.test'")
		h.sync()
		erp.want(allContacts, "Cyrus|cy@example.test")
	})
}
