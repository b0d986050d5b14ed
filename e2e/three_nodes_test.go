package e2e_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
)

// threeNodesConfig leaves the store's leases at their default. Only the ERP can refuse a second create.
const threeNodesConfig = `
version: 1
store: ${STORE}
domains:
  contact:
    fields: {email: email, name: text, city: text, note: {type: text, authority: {erp: 10}}}
    match:
      - exact: [email]
  lead:
    fields: {email: email}
    match:
      - exact: [email]
sources:
  crm:
    connector: postgres
    dsn: ${DSN1}?application_name=syncline-${NODE}
    capture: replication
    mappings:
      contact: {table: contact, key: id, brake: &open {share: 1}}
  erp:
    connector: postgres
    dsn: ${DSN2}?application_name=syncline-${NODE}
    poll: 100ms
    overlap: 1s
    compare_every: 3s
    mappings:
      contact: {table: contact, key: id, brake: *open, changed_at: changed, correlate: {by: sync_key, column: token}}
  web:
    connector: channel
    mappings:
      lead: {first_load: none, direction: read}
  app:
    connector: channel
    mappings:
      lead: {first_load: none, direction: read}
  mailer:
    connector: channel
    mappings:
      lead: {first_load: none}
flows:
  dw: {connector: postgres, dsn: "${DSN3}", domains: [contact, lead]}
`

// TestThreeNodesOutlastAKillAFreezeAndARestart has users edit two sources, clients push to every node, and consumers follow,
// while one node is frozen in the middle of a write, one is killed, and the server of the store, the sources and the warehouse crashes.
func TestThreeNodesOutlastAKillAFreezeAndARestart(t *testing.T) {
	t.Parallel()
	server := dbtest.Postgres(t)
	crm, erp, dw, store := newERP(t, server), newERP(t, server), postgresOn(t, server), postgresOn(t, server)
	crm.name = "crm"
	erp.exec("CREATE UNIQUE INDEX ON contact (token)")
	r := &round{
		t: t, seed: *killSeed, dice: rand.New(rand.NewPCG(*killSeed, 0)), tally: tally{}, store: hubStore{t, "postgres", store.dsn},
		sources: []*site{crm, erp}, hub: newHub(t, threeNodesConfig, crm.database, erp.database, dw), takeovers: true,
	}
	r.hub.env = append(r.hub.env, "STORE="+store.dsn, "NODE=command")
	stopUsers := startUsers(t, r.seed, r.sources)
	defer stopUsers()
	f := startFleet(r.hub, "a", "b", "c")
	clients := f.startClients()
	defer clients.stop()
	flows := func() {
		t.Helper()
		r.awaitWrites()
		clients.awaitPush()
	}
	flows()

	t.Log("the node that has the CRM freezes with its slot, and in a transaction there")
	frozen := f.freezeInWrite(crm, erp)
	flows()
	frozen.thaw()
	frozen.wantLogged("lease was lost", 1)
	await(func() bool { return frozen.hasWorkedSince("lease was lost") })
	equal(t, "whether the thawed node has rejoined", frozen.hasWorkedSince("lease was lost"), true)

	t.Log("another is killed")
	f.nodes[slices.IndexFunc(f.nodes, func(n *servingNode) bool { return n != frozen })].kill()
	flows()

	t.Log("PostgreSQL crashes")
	server.Stop(t)
	server.Start(t)
	flows()

	stopUsers()
	clients.stopPushing()
	r.checkPromises(r.settle())
	clients.check(dw, append(r.export(), list[goldenContact](r.hub, "export", "lead")...))
}

// awaitWrites returns once the hub has written to each source, which takes reading the other.
func (r *round) awaitWrites() {
	r.t.Helper()
	for _, s := range r.sources {
		before, err := s.countHubWrites()
		check(r.t, err)
		wrote := func() bool {
			now, err := s.countHubWrites()
			return err == nil && now > before
		}
		await(wrote)
		equal(r.t, "whether the hub writes to "+s.name, wrote(), true)
	}
}

// A fleet is the nodes of a hub, and where they listen.
type fleet struct {
	*hub
	nodes     []*servingNode
	addresses []string
}

func startFleet(h *hub, names ...string) *fleet {
	f := &fleet{hub: h}
	for _, name := range names {
		f.nodes = append(f.nodes, h.startServing(name))
	}
	for _, n := range f.nodes {
		n.wantLogged(" url=", 1)
		n.wantTaken(1)
		_, rest, _ := strings.Cut(n.log(), " url=http://")
		f.addresses = append(f.addresses, strings.Fields(rest)[0])
	}
	return f
}

// freezeInWrite stops the node that writes to a source, while a lock holds up its write. That then goes on without it, and is left uncommitted.
func (f *fleet) freezeInWrite(source, other *site) *servingNode {
	f.t.Helper()
	tx, err := source.db.BeginTx(f.t.Context(), nil)
	check(f.t, err)
	defer func() { check(f.t, tx.Rollback()) }()
	_, err = tx.ExecContext(f.t.Context(), "LOCK TABLE contact IN SHARE MODE")
	check(f.t, err)
	// The users soon wait for that lock too, and so give no cause for a write.
	const email = "late@example.test"
	check(f.t, other.writeAsUser(f.t.Context(), email, "INSERT INTO contact (email, name, city, note) VALUES ('"+email+"', 'Lee', 'Lund', 'late')"))
	var waiting []string
	await(func() bool {
		waiting = source.rows("SELECT application_name FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND application_name LIKE 'syncline-%'")
		return len(waiting) > 0
	})
	i := slices.IndexFunc(f.nodes, func(n *servingNode) bool { return slices.Contains(waiting, "syncline-"+n.name) })
	if i < 0 {
		f.t.Fatal("no node writes to the source")
	}
	f.nodes[i].freeze()
	return f.nodes[i]
}

func (n *servingNode) freeze() {
	n.t.Helper()
	check(n.t, n.cmd.Process.Signal(syscall.SIGSTOP))
	n.t.Cleanup(func() { _ = n.cmd.Process.Signal(syscall.SIGCONT) }) // It may have ended by then.
}

func (n *servingNode) thaw() {
	n.t.Helper()
	check(n.t, n.cmd.Process.Signal(syscall.SIGCONT))
}

// hasWorkedSince reports whether the node has taken a source after it first logged a text.
func (n *servingNode) hasWorkedSince(text string) bool {
	_, after, _ := strings.Cut(n.log(), text)
	return strings.Contains(after, "working on a source")
}
