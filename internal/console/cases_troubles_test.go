package console_test

import "testing"

const troublesConfig = `
version: 1
domains:
  firm:
    title: [name]
    fields:
      name: {type: text, required: true}
      email: email
      parent: {type: ref, to: firm}
sources:
  crm:
    connector: sqlite
    dsn: rows.db
    poll: 1h
    mappings:
      firm: {table: firms, key: id, approve: {delete: true}, fields: {name: name, email: mail, parent: parent}}
  erp:
    connector: sqlite
    dsn: rows.db
    poll: 1h
    mappings:
      firm: {table: debtors, key: id, approve_sends: {update: [name]}, fields: {name: name}}
`

func TestTheCasesOfRecordsShowTheirValues(t *testing.T) {
	t.Parallel()
	s := startSite(t, troublesConfig, `
CREATE TABLE firms (id INTEGER PRIMARY KEY, name TEXT, mail TEXT, parent INTEGER);
CREATE TABLE debtors (id INTEGER PRIMARY KEY, name TEXT CHECK (name <> 'Unwanted'));
INSERT INTO firms VALUES (1, 'Old', NULL, NULL), (2, 'Gone', NULL, NULL), (3, 'Cleared', NULL, NULL),
	(4, 'Unwanted', NULL, NULL), (5, 'Sloppy', 'no address', 1), (6, NULL, 'a@example.test', 1)`)
	s.Exec("UPDATE firms SET name = 'New' WHERE id = 1; DELETE FROM firms WHERE id = 2; UPDATE firms SET name = NULL WHERE id = 3")
	s.Sync()
	steward := signedIn(t, s, s.Steward.Token)
	for cause, texts := range map[string][]string{
		"send_approval":    {"What would be sent", `was </span><bdi class="value">Old`, `is </span><bdi class="value">New`},
		"approval":         {"The record now", "This ends the record"},
		"required_cleared": {`was </span><bdi class="value">Cleared`, "Required."},
		"write_refused":    {"Unwanted", "Sends the same write to erp again"},
		"bad_value":        {"no address", "Not an e-mail address"},
		"required_missing": {"a@example.test", "Read as <a", "<bdi>New</bdi>"},
	} {
		steward.get(casePath(t, s, cause)).want(200, texts...)
		steward.get(casePath(t, s, cause) + "/edit").want(200)
	}

	at := casePath(t, s, "write_refused") + "/edit"
	steward.post(at, steward.get(at).hiddenInputs("f.name", "Wanted")).want(200, ": edited.")
	wantInSource(t, s, "SELECT count(*) FROM debtors WHERE name = 'Wanted'", "1")
}
