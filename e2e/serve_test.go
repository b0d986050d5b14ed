package e2e_test

import (
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
)

func TestServePollsByChangedAt(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec("CREATE TABLE contact (id {serial}, name TEXT, email TEXT, changed {stamp})")
		h, crm := pair(t, erp, "key: id, changed_at: changed")
		h.serve()
		erp.wantSoon(allContacts, ada, bob)

		t.Log("a poll sees the rows that were stamped, and only those")
		erp.exec("UPDATE contact SET name = 'Adele' WHERE name = 'Ada'",
			"UPDATE contact SET name = 'Robert', changed = CURRENT_TIMESTAMP WHERE name = 'Bob'",
			"INSERT INTO contact (name, email, changed) VALUES ('Cy', 'cy@example.test', CURRENT_TIMESTAMP)")
		crm.wantSoon("SELECT name FROM contact", "Ada", "Robert", "Cy")

		t.Log("a sync beside serve has it compare, which finds the rest")
		erp.exec("DELETE FROM contact WHERE name = 'Cy'")
		h.sync()
		crm.want("SELECT name FROM contact", "Adele", "Robert")
	})
}

func TestServeOutlastsAServerThatIsDown(t *testing.T) {
	t.Parallel()
	server := dbtest.Postgres(t)
	erp := postgresOn(t, server).exec(plainTable)
	erp.audit("contact")
	h, crm := pair(t, erp, "key: id")
	h.sync()
	erp.wantWrites("INSERT|2")
	log := h.serve()
	erp.exec("UPDATE contact SET name = 'Adele' WHERE name = 'Ada'")
	crm.wantSoon("SELECT name FROM contact", "Adele", "Bob")

	server.Stop(t)
	const complaint = "the source cannot be read"
	await(func() bool { return strings.Contains(readFile(t, log), complaint) })
	wantText(t, readFile(t, log), complaint, "erp/contact")
	crm.exec(insertCy)
	for _, name := range []string{"Rob", "Robert"} {
		crm.exec("UPDATE contact SET name = '" + name + "' WHERE id = 2")
		await(func() bool { return h.get("contact", "crm:2").Fields["name"] == name })
	}
	equal(t, "the version that the hub reached meanwhile", h.get("contact", "crm:2").Version, 3)

	server.Start(t)
	erp.wantSoon("SELECT name FROM contact", "Adele", "Robert", "Cy")
	crm.want("SELECT name FROM contact", "Adele", "Robert", "Cy")
	// One update is the user's, and one is all that Bob's two edits have come to.
	erp.wantWrites("INSERT|1", "UPDATE|2")
	h.wantNoCases()
}
