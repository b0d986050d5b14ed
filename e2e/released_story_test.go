package e2e_test

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/corpus"
)

var release = flag.String("release", "", "make the stores in this folder of testdata/released")

const (
	coupons  = "/v1/sources/shop/coupon/records"
	carriers = "/v1/sources/shop/carrier"
	branches = "/mdm/universes/branch"
)

func TestMakeTheStoreOfARelease(t *testing.T) {
	if *release == "" {
		t.Skip("this writes to testdata, and so needs -release")
	}
	from := filepath.Join(released, *release)
	writeIndentedJSON(t, filepath.Join(from, "blobs.json"), drawBlobs(t))
	for _, kind := range []string{"sqlite", "postgres"} {
		s := newReleaseSite(t, from, kind)
		s.crm.exec(readFile(t, filepath.Join(from, "crm.sql")))
		s.erp.exec(readFile(t, filepath.Join(from, "erp.sql")))
		s.writePeople()
		s.startBus()
		changeConfig := s.useEarlierConfig()
		s.playSyncs()
		changeConfig()
		s.playParts()
		s.playChannel()
		s.playCarriers()
		s.down.Store(true)
		batch := s.playBranches()
		s.leaveWorkUndone()
		s.keepAnswers(filepath.Join(from, kind), batch)
		s.cutOffAnUndo()
		s.keepFiles(filepath.Join(from, kind))
	}
}

func (s *releaseSite) writePeople() {
	people := corpus.People{Rows: 70, Duplicated: 0.3, Copies: 2, Noise: 0.1}.Generate(1).Only("given", "surname", "born", "street")
	rows := [][]string{{"id", "given", "surname", "born", "street"}}
	for i, row := range people.Rows {
		rows = append(rows, append([]string{strconv.Itoa(i + 1)}, row.Values...))
	}
	var text strings.Builder
	check(s.t, csv.NewWriter(&text).WriteAll(rows))
	s.write(filepath.Join(s.dir, "people.csv"), text.String())
}

// useEarlierConfig returns what brings the release's own back. That renames and removes one of everything,
// starts a field and mappings afresh, and adds the flow that needs its topic to be there.
func (s *releaseSite) useEarlierConfig() (change func()) {
	path := filepath.Join(s.dir, "syncline.yaml")
	config := readFile(s.t, path)
	s.write(path, strings.NewReplacer(
		"label: {", "caption: {", "label: label", "caption: label", ", renamed_from: caption", "",
		"    renamed_from: haulier\n", "", "carrier", "haulier",
		"  tms:\n    renamed_from: depot\n    generation: 2", "  depot:",
		"lead: {table", "prospects: {domain: lead, table", ", renamed_from: prospects, generation: 3", "",
		", generation: 2", "",
		"\ndomains:", "\ndomains:\n  kind: {fields: {kind: text}}", "      supplier: {table", "      kind: {table: article, key: id, direction: read}\n      supplier: {table",
		"  price: decimal", "  price: decimal\n      colour: text", "  stock: stock", "  stock: stock\n          colour: colour",
		"  relay:", "# relay:",
	).Replace(config))
	return func() { s.write(path, config) }
}

// playSyncs has users and a steward do one of everything.
func (s *releaseSite) playSyncs() {
	act := func(args ...string) {
		s.run(0, append(args, "--yes")...)
		s.sync()
	}
	act("train", "person")
	s.crm.exec("UPDATE contact SET email = 'asa.berg@example.test', visits = -1, changed_by = 'support' WHERE id = 1",
		"UPDATE number SET number = '3333' WHERE id = 2", "DELETE FROM contact WHERE id = 7", "INSERT INTO account VALUES (2, 'Refused Ltd', NULL, NULL)",
		"INSERT INTO account VALUES (3, '"+strings.Repeat("Far too long for its stream. ", 40)+"', NULL, NULL)")
	s.erp.exec("UPDATE customer SET mail = 'a.berg@example.test', cents = 990000 WHERE id = 100")
	s.sync()
	act("edit", "contact", "crm:4", "address.city=Uppsala", "--pin")
	act("merge", "contact", "crm:2", "crm:3")
	act("merge", "contact", "crm:4", "crm:5")
	act("split", "contact", "crm:5")
	act("unlink", "contact", "crm:8")
	act("erase", "contact", "crm:6")
	s.run(exitIncomplete, "erase", "person", "fair:70", "--yes") // The hub cannot delete that row.
	act("cases", "dismiss", "--cause", "duplicate")
	s.crm.exec("UPDATE contact SET name = 'Oops' WHERE id = 4")
	s.sync()
	act("undo", list[struct{ ID string }](s.hub, "runs")[0].ID)
}

// playParts leaves an edit that has come through a denormalised row, a merge in a source, and a write that awaits approval.
func (s *releaseSite) playParts() {
	s.sync()
	s.crm.exec("UPDATE part SET phone = '200', price = 12, changed = datetime() WHERE id = 1", "UPDATE part SET master = 2, changed = datetime() WHERE id = 4")
	s.sync()
}

// playChannel leaves a record with many versions, deletes that the brake holds, an echo window and a batch without its receipts.
func (s *releaseSite) playChannel() {
	for name, role := range map[string]string{
		"admin": "admin", "reader": "reader --domain contact --unmask contact.born --expires 36500d", "shop": "source --source shop", "former": "steward",
		"remote": "reader --domain carrier",
	} {
		s.tokens[name] = list[struct{ Token string }](s.hub, strings.Fields("token create "+name+" --role "+role)...)[0].Token
	}
	s.run(0, "token", "revoke", "former", "--yes")
	defer s.serveAPI()()
	push := func(n int, record string) {
		records := make([]string, n)
		for i := range records {
			records[i] = strings.ReplaceAll(record, "#", strconv.Itoa(i+1))
		}
		check(s.t, s.call(s.tokens["shop"], http.MethodPost, coupons, `{"records": [`+strings.Join(records, ",")+"]}", nil))
	}
	push(25, `{"key": "#", "fields": {"code": "C#"}}`)
	for uses := range 200 {
		push(1, fmt.Sprintf(`{"key": "1", "version": %d, "fields": {"uses": %[1]d}}`, uses+1))
	}
	push(24, `{"key": "#", "version": 1000, "deleted": true}`)
	s.applyOneCreate(shopChannel, "s1")
	check(s.t, s.call(s.tokens["shop"], http.MethodGet, shopChannel+"/requests", "", nil))
}

func (s *releaseSite) applyOneCreate(channel, key string) {
	var batch struct {
		Batch    json.RawMessage
		Requests []struct{ Request json.RawMessage }
	}
	check(s.t, s.call(s.tokens["shop"], http.MethodGet, channel+"/requests?limit=1", "", &batch))
	check(s.t, s.call(s.tokens["shop"], http.MethodPost, channel+"/requests/"+strings.Trim(string(batch.Batch), `"`)+"/ack",
		`{"receipts": [{"request": `+string(batch.Requests[0].Request)+`, "status": "applied", "key": "`+key+`"}]}`, nil))
}

// playCarriers leaves a batch with a cleanup, creates and a rekey, and the position of a flow that reads the hub from outside.
func (s *releaseSite) playCarriers() {
	defer s.serveAPI()()
	check(s.t, s.call(s.tokens["shop"], http.MethodPost, carriers+"/records",
		`{"records": [{"key": "C7", "sync_key": "its own", "fields": {"code": "C7"}}], "load_complete": true}`, nil))
	s.applyOneCreate(carriers, "C1")
	s.crm.exec("UPDATE forwarder SET code = 'C8' WHERE id = 7")
	s.syncIncompletely() // The brake holds the coupons.
	check(s.t, s.call(s.tokens["shop"], http.MethodGet, carriers+"/requests", "", nil))
	s.syncRemoteFlow()
}

// playBranches submits a batch as a DataHub process does, and returns the path of its status. One entity is created,
// the service fails one, one lacks its code, and one is rejected. It also leaves a session, and a row that is to be read again.
func (s *releaseSite) playBranches() (batch string) {
	s.run(0, "pause", "erp/account", "--only", "reads")
	stop := s.serveAPI()
	status, _ := s.exchange(http.MethodPost, branches+"/records", http.Header{"Authorization": {"Bearer " + s.tokens["shop"]}}, `<batch src="shop">
		<branch><id>1</id><code>B1</code><city>Oslo</city><safe>0451</safe></branch>
		<branch><id>2</id><code>B2</code></branch>
		<branch><id>3</id><city>Lund</city></branch>
		<branch grid="none"><id>4</id><code>B4</code></branch>
	</batch>`, http.StatusAccepted)
	check(s.t, s.call(s.tokens["shop"], http.MethodPost, "/v1/sources/shop/branch/records", `{"records": [{"key": "1", "fields": {"city": "Oops"}}]}`, nil))
	s.exchange(http.MethodPost, "/v1/sources/erp/account/events",
		http.Header{"Authorization": {"Bearer " + s.tokens["admin"]}, "Content-Type": {"application/json"}}, `{"keys": ["500"]}`, http.StatusAccepted)
	_, cookies := s.exchange(http.MethodPost, "/console/signin", http.Header{"Sec-Fetch-Site": {"same-origin"}, "Content-Type": {"application/x-www-form-urlencoded"}},
		url.Values{"token": {s.tokens["admin"]}}.Encode(), http.StatusSeeOther)
	s.tokens["session"] = cookies[0].Value
	stop()

	// No setting makes these last, so they are given another century.
	db, schema := s.storeDatabase()
	db.exec(fmt.Sprintf("UPDATE %ssubmissions SET expires = expires + %d", schema, (100 * 365 * 24 * time.Hour).Microseconds()))
	session := db.rows("SELECT body FROM " + schema + "sessions")[0]
	_, err := db.db.ExecContext(s.t.Context(), "UPDATE "+schema+"sessions SET body = $1", []byte(strings.Replace(session, `"ExpiresAt":"20`, `"ExpiresAt":"21`, 1)))
	check(s.t, err)
	return strings.TrimPrefix(strings.TrimSpace(status), "http://"+s.address)
}

// storeDatabase also returns what stands before the names of its tables.
func (s *releaseSite) storeDatabase() (_ *database, schema string) {
	if s.store != nil {
		return s.store, "syncline_store."
	}
	return openSQLite(s.t, filepath.Join(s.dir, "hub.db")), ""
}

// cutOffAnUndo has the store fail as soon as the job begins that takes back the edit of a branch.
func (s *releaseSite) cutOffAnUndo() {
	db, schema := s.storeDatabase()
	fail, mend := "CREATE TRIGGER fail BEFORE DELETE ON jobs BEGIN SELECT RAISE(ABORT, 'cut off'); END", "DROP TRIGGER fail"
	if s.store != nil {
		fail = "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''cut off''; END';" +
			"CREATE TRIGGER fail BEFORE DELETE ON " + schema + "jobs FOR EACH ROW EXECUTE FUNCTION fail()"
		mend = "DROP FUNCTION fail CASCADE"
	}
	versions := list[struct {
		Version int
		Run     string
	}](s.hub, "history", "branch", "shop:1")
	for _, v := range versions {
		if v.Version == 2 {
			db.exec(fail)
			s.run(1, "undo", v.Run, "--yes")
			db.exec(mend)
		}
	}
}

// leaveWorkUndone leaves a write that is owed to a paused source, and an alert and an event that their webhooks have not taken.
func (s *releaseSite) leaveWorkUndone() {
	s.run(0, "pause", "erp/contact", "--only", "writes")
	s.crm.exec("UPDATE contact SET name = 'Cleopatra', visits = -2 WHERE id = 4", "UPDATE account SET name = 'Fjord Timber AS' WHERE id = 1")
	s.syncIncompletely()
}

// keepAnswers asks nothing that the undo will change.
func (s *releaseSite) keepAnswers(to, batch string) {
	check(s.t, os.RemoveAll(to))
	check(s.t, os.MkdirAll(to, 0o750))
	questions := []string{
		"export account", "export contact", "export contact --ended", "export person", "export coupon",
		"history contact crm:1", "history contact crm:2", "history contact crm:4", "history contact crm:5", "history account crm:1",
		"export carrier", "export lead", "history carrier crm:1",
		"export supplier", "export part", "history supplier erp:70", "history part crm:1", "history part crm:2",
		"get coupon shop:1 --at 20", "cases", "log", "token list",
		"admin /v1/domains/coupon/records?search=C7",
		"reader /v1/domains/contact/records", "reader /v1/changes/records/contact?unmask=contact.born",
		"shop " + shopChannel + "/requests",
		"shop " + batch + "?includeEntities=true", "admin " + branches + "/quarantine/sources/shop/entities/4", "session /console/",
	}
	answers := map[string]any{}
	stop := s.serveAPI()
	for _, q := range questions {
		answers[q] = s.ask(q)
	}
	// Only the events are kept, since the undo will move the end of the log.
	keepEvents := func(after any) []any {
		q := fmt.Sprint("admin /v1/changes?domain=contact&limit=1000&after=", after)
		events := s.ask(q).(map[string]any)["events"].([]any)
		answers[q] = map[string]any{"events": events}
		return events
	}
	events := keepEvents("oldest")
	keepEvents(events[len(events)-3].(map[string]any)["position"])
	stop()
	writeIndentedJSON(s.t, filepath.Join(to, "answers.json"), answers)
	writeIndentedJSON(s.t, filepath.Join(to, "tokens.json"), s.tokens)
}

func (s *releaseSite) keepFiles(to string) {
	db, schema := s.storeDatabase()
	tables := "SELECT name FROM sqlite_schema WHERE type = 'table'"
	if s.store != nil {
		tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'syncline_store'"
	}
	for _, table := range db.rows(tables) {
		if len(db.rows("SELECT 1 FROM "+schema+table)) == 0 {
			s.t.Errorf("the story leaves the table %s empty", table)
		}
	}
	s.run(0, "backup", "create", "hub.backup")
	for _, name := range []string{"hub.backup", "people.csv"} {
		s.write(filepath.Join(to, name), readFile(s.t, filepath.Join(s.dir, name)))
	}
	s.bus.Stop(s.t)
	check(s.t, os.CopyFS(filepath.Join(to, "bus"), os.DirFS(filepath.Join(s.dir, "bus"))))
	files := []string{"crm.db", "erp.db", "warehouse.db"}
	if s.store == nil {
		files = append(files, "hub.db")
	} else {
		dump, err := exec.CommandContext(s.t.Context(), "pg_dump", "--rows-per-insert=100", "--no-owner", "--no-privileges", s.store.dsn).Output()
		check(s.t, err)
		// Comments, and what only psql reads.
		s.write(filepath.Join(to, "hub.sql"), regexp.MustCompile(`(?m)^(--.*|\\.*|)\n`).ReplaceAllString(string(dump), ""))
	}
	for _, name := range files {
		path, err := filepath.Abs(filepath.Join(to, name))
		check(s.t, err)
		// The copy has its journal taken in.
		_, err = openSQLite(s.t, filepath.Join(s.dir, name)).db.ExecContext(s.t.Context(), "VACUUM INTO ?", path)
		check(s.t, err)
	}
}

func writeIndentedJSON(t *testing.T, path string, v any) {
	text, err := json.MarshalIndent(v, "", "\t")
	check(t, err)
	check(t, os.WriteFile(path, append(text, '\n'), 0o600))
}
