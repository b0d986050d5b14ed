package e2e_test

import (
	"fmt"
	"testing"
)

const pairConfig = `
version: 1
domains:
  contact:
    fields: {name: text, email: email}
    match:
      - exact: [email]
sources:
  crm:
    connector: sqlite
    dsn: ${DSN1}
    poll: 50ms
    mappings:
      contact: {table: contact, key: id}
  erp:
    connector: ${CONNECTOR2}
    dsn: ${DSN2}
    poll: 50ms
    mappings:
      contact: {table: contact, %s}
`

const (
	plainTable  = "CREATE TABLE contact (id {serial}, name VARCHAR(40), email VARCHAR(40))"
	allContacts = "SELECT name, email FROM contact"
	ada, bob    = "Ada|ada@example.test", "Bob|bob@example.test"
	cy          = "Cy|cy@example.test"
	insertCy    = "INSERT INTO contact (name, email) VALUES ('Cy', 'cy@example.test')"
)

// pair returns a hub between a plain CRM, which holds Ada as 1 and Bob as 2, and an ERP whose
// mapping has the given settings.
func pair(t *testing.T, erp *database, settings string) (h *hub, crm *database) {
	t.Helper()
	crm = newSQLite(t).exec(plainTable, "INSERT INTO contact VALUES (1, 'Ada', 'ada@example.test'), (2, 'Bob', 'bob@example.test')")
	return newHub(t, fmt.Sprintf(pairConfig, settings), crm, erp), crm
}
