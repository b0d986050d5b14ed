package console_test

import (
	"fmt"
	"testing"
)

func TestAPageLooksThroughOneStretchOfHiddenReferrers(t *testing.T) {
	t.Parallel()
	s := startSite(t, `
version: 1
domains:
  firm: {title: [name], fields: {name: text}}
  person: {title: [name], fields: {name: text, employer: {type: ref, to: firm}, creditor: {type: ref, to: firm, masked: true}}}
sources:
  crm:
    connector: sqlite
    dsn: rows.db
    poll: 1h
    mappings:
      firm: {table: firms, key: id, fields: {name: name}}
      person: {table: people, key: id, fields: {name: name, employer: employer, creditor: creditor}}
`, `
CREATE TABLE firms (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, employer INTEGER, creditor INTEGER);
INSERT INTO firms VALUES (1, 'Northwind');`)
	s.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) INSERT INTO people SELECT i, 'Debtor', NULL, 1 FROM n`)
	s.Sync()
	s.Exec(`INSERT INTO people VALUES (2001, 'Clerk', 1, NULL)`)
	s.Sync()
	v := signedIn(t, s, s.Reader.Token)
	first := v.get("/console/records/firm/crm:1").want(200, "No record so far").lacks("Debtor").lacks("Clerk")
	v.get(first.linkNamed("More")).want(200, "Clerk").lacks("Debtor").lacks(">More<")
}

func TestEachVersionIsFoundOnEitherSideOfAMilestone(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	first := d.person("2").Version
	for n := first + 1; n <= 40; n++ {
		d.patch("2", fmt.Sprintf(`{"fields": {"note": "take %d."}}`, n))
	}
	for _, n := range []int{first + 1, 31, 32, 33, 39} {
		d.get(fmt.Sprintf("/console/records/person/crm:2?at=%d", n)).want(200, fmt.Sprintf("take %d.", n), fmt.Sprintf("<h1>Version %d ", n))
	}
	d.get("/console/records/person/crm:2?at=2001-01-01").want(404, "did not exist")
}
