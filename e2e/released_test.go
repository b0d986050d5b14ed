package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/syncline/syncline/internal/broker/brokertest"
	"github.com/syncline/syncline/internal/store"
)

const released = "testdata/released"

func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	for _, from := range releases(t) {
		for _, kind := range []string{"sqlite", "postgres"} {
			t.Run(filepath.Base(from)+"/"+kind, func(t *testing.T) {
				t.Parallel()
				s := newReleaseSite(t, from, kind)
				s.takeOver(filepath.Join(from, kind))
				s.auditWrites()
				s.wantNoNewLoad()
				equal(t, "the city before the undo has gone on", s.get("branch", "shop:1").Fields["city"], "Oops")
				fingerprints := s.loadedFingerprints()
				s.wantAnswers(func(string) bool { return true })
				s.wantToGoOn()
				equal(t, "the fingerprints of the mappings", s.loadedFingerprints(), fingerprints)
				s.wantPartsToGoOn()
				s.wantBranchesToGoOn()
				s.wantCarriersToGoOn()
				s.wantPlaceholdersKnown()

				// A load voids the stream's positions, a channel's batch and the sessions.
				s.run(0, "backup", "load", "hub.backup", "--yes")
				s.wantAnswers(func(q string) bool { return !strings.Contains(q, " /") })
			})
		}
	}
}

// releases returns the folders, among which each format must have one.
func releases(t *testing.T) []string {
	folders, err := filepath.Glob(filepath.Join(released, "[0-9]*"))
	check(t, err)
	for format := 1; format <= store.Format; format++ {
		if !slices.Contains(folders, filepath.Join(released, fmt.Sprint(format))) {
			t.Fatalf("format %d has no store: see %s/README.md", format, released)
		}
	}
	return folders
}

// A releaseSite is a folder with the config of a release, and a store of one kind.
type releaseSite struct {
	channelSite
	erp, warehouse *database
	bus            *brokertest.Server
	// store is nil for SQLite.
	store *database
	// tokens also has the secret of a session.
	tokens map[string]string

	// down is for the webhooks, and for the service of a step.
	down           atomic.Bool
	alerts         atomic.Int32
	events, legacy messageIDs
}

// messageIDs are those that a webhook has been sent. A message comes again if serve is stopped before it has the reply.
type messageIDs struct{ seen sync.Map }

func (m *messageIDs) add(r *http.Request) { m.seen.Store(r.Header.Get("Webhook-Id"), true) }

func (m *messageIDs) count() (n int) {
	for range m.seen.Range {
		n++
	}
	return n
}

func newReleaseSite(t *testing.T, from, kind string) *releaseSite {
	h := newHub(t, readFile(t, filepath.Join(from, "syncline.yaml")))
	s := &releaseSite{tokens: map[string]string{}, erp: openSQLite(t, filepath.Join(h.dir, "erp.db"))}
	s.channelSite = channelSite{hub: h, crm: openSQLite(t, filepath.Join(h.dir, "crm.db")), address: freeAddress(t)}
	s.write(filepath.Join(h.dir, "remote.yaml"), readFile(t, filepath.Join(from, "remote.yaml")))
	s.warehouse = openSQLite(t, filepath.Join(h.dir, "warehouse.db"))
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/lookup":
			fmt.Fprint(w, `{"fields": {"city": "Bergen"}}`)
		case r.URL.Path == "/events":
			s.events.add(r)
		case r.URL.Path == "/legacy":
			s.legacy.add(r)
		default:
			s.alerts.Add(1)
		}
	}))
	t.Cleanup(hook.Close)
	location := "hub.db"
	if kind == "postgres" {
		s.store = newPostgres(t)
		location = s.store.dsn
	}
	h.env = append(h.env, "STORE="+location, "HOOK_URL="+hook.URL, "HOOK_SECRET=whsec_"+strings.Repeat("test", 11))
	return s
}

// startBus starts a NATS server on the site's folder "bus".
func (s *releaseSite) startBus() {
	s.bus = brokertest.NATS(s.t, func(o *server.Options) { o.StoreDir = filepath.Join(s.dir, "bus") })
	s.env = append(s.env, "BUS_URL="+s.bus.URL)
}

func (s *releaseSite) write(path, content string) {
	check(s.t, os.WriteFile(path, []byte(content), 0o600))
}

// serveAPI starts serve, and returns what stops it cleanly.
func (s *releaseSite) serveAPI() (stop func()) {
	cmd := s.command(s.t.Context(), "serve", "--listen", s.address)
	check(s.t, cmd.Start())
	await(func() bool { return s.call("", http.MethodGet, "/readyz", "", nil) == nil })
	return func() {
		check(s.t, cmd.Process.Signal(os.Interrupt))
		check(s.t, cmd.Wait())
	}
}

// syncRemoteFlow needs the API to be served.
func (s *releaseSite) syncRemoteFlow() {
	s.env = append(s.env, "HUB_URL=http://"+s.address, "HUB_TOKEN="+s.tokens["remote"])
	s.run(0, "sync", "-c", "remote.yaml")
}

func (s *releaseSite) takeOver(from string) {
	check(s.t, os.CopyFS(s.dir, os.DirFS(from)))
	if s.store != nil {
		s.store.exec(readFile(s.t, filepath.Join(from, "hub.sql")))
	}
	s.decode(readFile(s.t, filepath.Join(from, "tokens.json")), &s.tokens)
	s.startBus()
}

// wantNoNewLoad checks that today's program takes each mapping for the one that the release has loaded.
func (s *releaseSite) wantNoNewLoad() {
	if status, _ := s.run(exitIncomplete, "status"); strings.Contains(status, "loading") {
		s.t.Errorf("a mapping is loaded anew:\n%s", status)
	}
}

// loadedFingerprints includes those of channels, for which no status shows a change.
func (s *releaseSite) loadedFingerprints() (all []uint64) {
	db, schema := s.storeDatabase()
	for _, id := range db.rows("SELECT id FROM " + schema + "mappings") {
		var state store.MappingState
		s.decode(db.rows("SELECT body FROM " + schema + "mappings WHERE id = " + id)[0], &state)
		if state.Loaded != 0 {
			all = append(all, state.Loaded)
		}
	}
	return all
}

// auditWrites must come before anything runs, so that it shows what is written again.
func (s *releaseSite) auditWrites() {
	s.crm.audit("contact", "account", "part", "forwarder")
	s.erp.audit("customer", "company", "vendor", "article", "shipper")
	s.warehouse.audit("supplier")
}

// wantToGoOn checks what no answer shows: what the links remember, and the work that was left.
func (s *releaseSite) wantToGoOn() {
	s.run(0, "resume", "--all")
	s.run(0, "cases", "reject", "--cause", "brake", "--yes")
	s.sync()
	s.wantTheSameHashes()
	s.crm.wantWrites()
	s.erp.wantWrites("UPDATE|1")
	s.warehouse.wantWrites()
	s.erp.want("SELECT name FROM customer WHERE mail = 'cleo@example.test' AND name LIKE 'C%'", "Cleopatra")
	s.run(0, "verify")
	if s.alerts.Load() == 0 {
		s.t.Error("the alert that was queued has not arrived")
	}
	equal(s.t, "the events that the stream had left to send", s.events.count(), 1)
	equal(s.t, "the events that the stream of XML had left to send", s.legacy.count(), 1)

	// An approval, a pin, a row that the match index must find, one that the weights must, and one that an erasure must keep out.
	s.run(0, "cases", "approve", "--cause", "approval", "--yes")
	s.crm.exec("UPDATE contact SET city = 'Lund' WHERE id = 4", "INSERT INTO contact (id, name, email) VALUES (20, 'Åsa', 'asa.berg@example.test')")
	people := readFile(s.t, filepath.Join(s.dir, "people.csv"))
	s.write(filepath.Join(s.dir, "people.csv"), people+"99"+strings.Split(people, "\n")[1]+"x\n")
	s.sync()
	s.crm.want("SELECT credit + 0 FROM contact WHERE id = 1", "9900")
	s.crm.want("SELECT city FROM contact WHERE id = 4", "Uppsala")
	s.run(0, "refresh", "fair")
	s.sync()
	erased := strings.Split(strings.Split(people, "\n")[70], ",")
	equal(s.t, "the people with the erased one's values", slices.DeleteFunc(list[record](s.hub, "export", "person"), func(r record) bool {
		return r.Fields["surname"] != erased[2] || r.Fields["born"] != erased[3]
	}), []record{})
	equal(s.t, "the new duplicate", list[openCase](s.hub, "cases", "--cause", "duplicate")[0].Key, "20")
	equal(s.t, "the record of a mistyped person", s.get("person", "fair:991").ID, s.get("person", "fair:1").ID)
	s.warehouse.want("SELECT credit + 0 FROM contact WHERE email = 'asa.berg@example.test'", "9900")
}

// wantTheSameHashes has every record indexed anew. Under a hash that is new, today's program would have looked in vain.
// Those of a placeholder may go.
func (s *releaseSite) wantTheSameHashes() {
	db, schema := s.storeDatabase()
	hashes := fmt.Sprintf("SELECT 'match key', record, hash FROM %smatch_keys UNION ALL SELECT 'target', record, target FROM %[1]srefs", schema)
	before := db.rows(hashes)
	db.exec(fmt.Sprintf("INSERT INTO %sjobs (kind, subject, done, run) VALUES (%d, 0, 0, 0)", schema, store.RevisitDomain))
	s.sync()
	db.want("SELECT kind FROM " + schema + "jobs")
	equal(s.t, "the hashes that the release had not stored", slices.DeleteFunc(db.rows(hashes), func(h string) bool { return slices.Contains(before, h) }), []string{})
}

// wantPartsToGoOn checks denormalised rows, a field that follows, a write that awaits approval, a provisional record, and the broker.
func (s *releaseSite) wantPartsToGoOn() {
	s.run(0, "cases", "approve", "--cause", "send_approval", "--yes")
	s.crm.exec("UPDATE part SET phone = '300', changed = datetime() WHERE id = 1",
		"INSERT INTO part (id, code, supplier_no, changed) VALUES (5, 'P5', 'S1', datetime())",
		"UPDATE account SET name = 'Accepted Ltd' WHERE id = 2")
	s.erp.exec(`UPDATE article SET sizes = '[{"size": "M6"}, {"size": "M10"}]' WHERE id = 1`)
	s.run(0, "sync", "--quick")
	s.erp.want("SELECT id, name, phone, vat FROM vendor", "70|Nordbolt|300|SE01")
	s.erp.want("SELECT code, price, vendor_id, hotline FROM article WHERE id IN (1, 2)", "P1|12|70|300", "P2|null|70|555")
	s.crm.want("SELECT id, supplier, phone FROM part WHERE id IN (2, 5)", "2|Nordbolt|300", "5|Nordbolt|300")
	s.crm.want("SELECT sizes ->> '$[1].size' FROM part WHERE id = 1", "M10")
	s.crm.want("SELECT erp_no FROM account WHERE id = 2", s.erp.rows("SELECT id FROM company WHERE name = 'Accepted Ltd'")...)

	s.sync() // The flow may have looked before the stream had published.
	s.warehouse.want("SELECT name, phone FROM supplier", "Nordbolt|300")
}

// wantBranchesToGoOn checks the undo that was cut off, the row that waits for its service, and the history in the warehouse.
func (s *releaseSite) wantBranchesToGoOn() {
	s.run(0, "cases", "retry", "--cause", "step_failed", "--yes")
	s.sync()
	s.warehouse.want("SELECT code, record_version, city, safe FROM branch",
		"B1|1|Oslo|0451", "B1|2|Oops|0451", "B1|3|Oslo|0451", "B2|1|Bergen|null")
}

// wantCarriersToGoOn checks what each source has said, the cases of review, a row that leaves, a cleanup, and the flow from outside.
func (s *releaseSite) wantCarriersToGoOn() {
	// The CRM's row has been overwritten with the best of these values, so only its link knows the second best.
	s.erp.exec("UPDATE truck SET rating = 5, since = '2005-01-01', fleet = 5")
	s.sync()
	// With the vote that the third source has cast before, that is two against one.
	s.erp.exec("UPDATE shipper SET city = 'Lund' WHERE id = 1")
	s.crm.exec("UPDATE forwarder SET fleet = 0 WHERE id = 2", "UPDATE forwarder SET rating = 3 WHERE id = 3", "INSERT INTO forwarder (id, code) VALUES (99, 'C99')")
	s.sync()
	s.crm.want("SELECT city, rating, since || '', fleet FROM forwarder WHERE id = 1", "Lund|4|2001-01-01|10")
	s.erp.want("SELECT code, status, rating, parent_no, hub_ref FROM shipper",
		"C1|A|4|null|null", "C2|D|null|1|null", "C3|A|3|null|null", "C4|A|null|99|null", "C5|A|null|null|null")

	defer s.serveAPI()()
	s.syncRemoteFlow()
	// A flow that had lost its position would load the last version, and miss the one between.
	s.warehouse.want("SELECT city, rating FROM carrier WHERE code = 'C1'", "Lund|4", "Oslo|2", "Oslo|4")
	var batch struct{ Requests []struct{ Op, Key string } }
	check(s.t, s.call(s.tokens["shop"], http.MethodGet, carriers+"/requests", "", &batch))
	if !slices.Contains(batch.Requests, struct{ Op, Key string }{"cleanup", "C1"}) {
		s.t.Errorf("the cleanup that was owed is not among the requests %v", batch.Requests)
	}
}

// wantPlaceholdersKnown checks what the census has found: rows that share such values are not the same lead.
func (s *releaseSite) wantPlaceholdersKnown() {
	before := len(list[record](s.hub, "export", "lead"))
	s.erp.exec("INSERT INTO lead (id, name, email) VALUES (20, 'Not Known', 'none@example.test'), (21, 'Not Known', 'none@example.test')")
	s.run(0, "sync", "--quick")
	equal(s.t, "the new leads", len(list[record](s.hub, "export", "lead"))-before, 2)
}
