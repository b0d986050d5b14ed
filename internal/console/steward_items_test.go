package console_test

import "testing"

const listsConfig = `
version: 1
domains:
  person:
    fields:
      boss: {type: ref, to: person}
      visits: {type: collection, fields: {place: text, note: text}}
sources:
  crm:
    connector: sqlite
    dsn: rows.db
    poll: 1h
    mappings:
      person: {table: people, key: id, fields: {boss: boss, visits: {column: visits, fields: {place: place, note: note}}}}
`

const listsSQL = `
CREATE TABLE people (id INTEGER PRIMARY KEY, boss INTEGER, visits TEXT);
INSERT INTO people (id, visits) VALUES (1, '[{"place":"Oslo","note":"first"},{"place":"Lund"},{"place":"Lund"},{"place":"Rome","note":"last"}]');
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
INSERT INTO people (id, visits) SELECT 2, json_group_array(json_object('place', 'stop' || i)) FROM n;
`

func TestListsWithoutAKey(t *testing.T) {
	t.Parallel()
	s := startSite(t, listsConfig, listsSQL)
	start := func(t *testing.T) desk { return desk{s, signedIn(t, s, s.Steward.Token)} }
	const visits = "SELECT group_concat(concat_ws('/', value ->> 'place', nullif(value ->> 'note', '')), ' ') FROM people, json_each(visits) WHERE people.id = 1"

	t.Run("an item that moves up inherits nothing, and twins are told apart by place", func(t *testing.T) {
		d := start(t)
		d.save(d.open("1", "edit").form().tick("remove.visits", "1").enter("visits.3.note", "again").enter("visits.5.place", "Bern"))
		d.wantRows(visits, "Lund Lund/again Rome/last Bern")
	})

	t.Run("on an outdated page, a change follows its item", func(t *testing.T) {
		d := start(t)
		d.patch("1", `{"fields": {"visits": [{"place": "Oslo"}, {"place": "Rome"}]}}`)
		f := d.open("1", "edit").form().tick("remove.visits", "1").enter("visits.2.note", "mine")
		d.patch("1", `{"fields": {"visits": [{"place": "Kyiv"}, {"place": "Oslo"}, {"place": "Rome"}]}}`)
		d.save(d.review(f).want(409).form().holds("visits.3.note", "mine"))
		d.wantRows(visits, "Kyiv Rome/mine")
	})

	t.Run("a page has only the start of a huge value or change", func(t *testing.T) {
		d := start(t)
		d.get("/console/records/person/crm:2").want(200, "stop100<", "295 more", "And 200 more items").lacks("stop101")
		d.save(d.open("2", "edit").form().tick("remove.visits", "1"))
		d.wantRows("SELECT json_array_length(visits) || (visits ->> '$[298].place') FROM people WHERE id = 2", "299stop300")
		d.patch("2", `{"fields": {"visits": []}}`)
		d.Sync()
		d.get("/console/records/person/crm:2").want(200, "stop101<", "And 199 more items").lacks("stop102")
	})

	t.Run("a remedy names no command", func(t *testing.T) {
		d := start(t)
		d.Admin.Post("/v1/domains/person/records/crm:2/end", "").Want(200)
		d.review(d.open("1", "edit").form().enter("boss", "crm:2")).want(422, "restore this one first.").lacks("syncline restore")
	})
}
