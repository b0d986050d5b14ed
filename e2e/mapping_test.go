package e2e_test

import "testing"

func TestCompositeKeys(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec("CREATE TABLE contact (firm VARCHAR(8), code VARCHAR(40), name TEXT, email TEXT, PRIMARY KEY (firm, code))",
			`INSERT INTO contact VALUES ('a,b', 'c', 'Cy', 'cy@example.test'), ('a', 'b,c', 'Di', 'di@example.test')`)
		h, crm := pair(t, erp, `key: [firm, code], on_create: {firm: "'hub'", code: lower(name)}`)
		h.sync()
		crm.want(allContacts, ada, bob, cy, "Di|di@example.test")
		equal[any](t, "the name", h.get("contact", `erp:["a","b,c"]`).Fields["name"], "Di")

		crm.exec("UPDATE contact SET name = name || '!' WHERE name IN ('Ada', 'Cy')", "DELETE FROM contact WHERE name = 'Di'")
		h.sync()
		erp.want("SELECT firm, code, name FROM contact", "hub|ada|Ada!", "hub|bob|Bob", "a,b|c|Cy!")
	})
}

func TestWhereLimitsAMappingToSomeRows(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec("CREATE TABLE contact (id {serial}, kind CHAR(1), name TEXT, email TEXT)",
			"INSERT INTO contact (kind, name, email) VALUES ('P', 'Cy', 'cy@example.test'), ('S', 'Supplier', 'sales@example.test')")
		h, crm := pair(t, erp, "key: id, where: {kind: [C, P]}")
		h.sync()
		crm.want(allContacts, ada, bob, cy)
		erp.want("SELECT kind, name FROM contact", "C|Ada", "C|Bob", "P|Cy", "S|Supplier")

		t.Log("a row that leaves is unlinked: not deleted elsewhere, written or created again")
		erp.exec("UPDATE contact SET kind = 'S' WHERE name = 'Bob'")
		h.sync()
		crm.exec("UPDATE contact SET name = 'Robert' WHERE id = 2")
		h.sync()
		crm.want("SELECT name FROM contact", "Ada", "Robert", "Cy")
		erp.want("SELECT kind, name FROM contact", "C|Ada", "S|Bob", "P|Cy", "S|Supplier")
	})
}

func TestOnCreateAndOnWrite(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec("CREATE TABLE contact (id {serial}, name TEXT, email TEXT, terms TEXT NOT NULL, search TEXT, written {stamp})")
		h, crm := pair(t, erp, `key: id, on_create: {terms: "'N30'"}, on_write: {search: upper(name), written: now()}`)
		h.sync()
		const query = "SELECT name, terms, search FROM contact WHERE written IS NOT NULL"
		erp.want(query, "Ada|N30|ADA", "Bob|N30|BOB")

		erp.exec("UPDATE contact SET terms = 'N60', written = NULL")
		crm.exec("UPDATE contact SET name = 'Robert' WHERE id = 2")
		h.sync()
		erp.want(query, "Robert|N60|ROBERT")
	})
}

func TestDeletedFlag(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		erp.exec("CREATE TABLE contact (id {serial}, name TEXT, email TEXT, gone BOOLEAN NOT NULL DEFAULT FALSE)",
			"INSERT INTO contact (name, email, gone) VALUES ('Old', 'old@example.test', TRUE)", insertCy)
		h, crm := pair(t, erp, "key: id, deleted_flag: gone")
		h.sync()
		crm.want(allContacts, ada, bob, cy)
		id := h.get("contact", "crm:2").ID

		crm.exec("DELETE FROM contact WHERE name = 'Ada'")
		erp.exec("UPDATE contact SET gone = TRUE WHERE name = 'Bob'")
		h.sync()
		crm.want(allContacts, cy)
		erp.want("SELECT name FROM contact WHERE gone", "Old", "Ada", "Bob")

		t.Log("clearing the flag restores the same record")
		erp.exec("UPDATE contact SET gone = FALSE WHERE name = 'Bob'")
		h.sync()
		crm.want(allContacts, bob, cy)
		equal(t, "the id", h.get("contact", "crm:"+crm.rows("SELECT id FROM contact WHERE name = 'Bob'")[0]).ID, id)
	})
}

func TestASyncKeyAndItsCleanup(t *testing.T) {
	const tokens = "SELECT count(*), count(DISTINCT token), count(DISTINCT filed) FROM contact"
	for about, tt := range map[string]struct{ cleanup, want string }{
		"kept":    {"", "2|2|0"},
		"blanked": {"cleanup: true", "2|0|0"},
		"filed":   {`cleanup: "UPDATE contact SET filed = :sync_key, token = NULL WHERE id = :key AND token = :sync_key"`, "2|0|2"},
	} {
		t.Run(about, func(t *testing.T) {
			onEachKind(t, func(t *testing.T, erp *database) {
				erp.exec("CREATE TABLE contact (id {serial}, name TEXT, email TEXT, token VARCHAR(64), filed VARCHAR(64))")
				h, crm := pair(t, erp, "key: id, correlate: {by: sync_key, column: token, "+tt.cleanup+"}")
				h.sync()
				erp.want(tokens, tt.want)

				erp.audit("contact")
				erp.exec("UPDATE contact SET name = 'Robert' WHERE name = 'Bob'")
				h.sync()
				crm.want("SELECT id, name FROM contact", "1|Ada", "2|Robert")
				erp.wantWrites("UPDATE|1")
			})
		})
	}
}
