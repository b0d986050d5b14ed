package e2e_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Both sources are in PostgreSQL, so that nothing which befalls the hub's own files touches them.
const storeConfig = `version: 1
store: ${STORE}
domains:
  contact:
    fields: {name: text, email: email}
sources:
  crm:
    connector: postgres
    dsn: ${DSN1}?application_name=${NODE}
    poll: 50ms
    mappings:
      contact: {table: contact, key: id, changed_at: changed}
  erp:
    connector: postgres
    dsn: ${DSN2}?application_name=${NODE}
    poll: 50ms
    mappings:
      contact: {table: contact, key: id}
`

// A storedHub is a hub between a CRM and an ERP, with a store that the test can get at.
type storedHub struct {
	*hub
	crm, erp *database
	// store is nil for SQLite.
	store *database
}

// newStoredHub returns a hub that has synced Ada and Bob. With no database, its store is the file hub.db.
func newStoredHub(t *testing.T, store *database) *storedHub {
	t.Helper()
	crm := newPostgres(t).exec("CREATE TABLE contact (id {serial}, name TEXT, email TEXT, changed {stamp} DEFAULT now())",
		"INSERT INTO contact (name, email) VALUES ('Ada', 'ada@example.test'), ('Bob', 'bob@example.test')")
	erp := newPostgres(t).exec(plainTable)
	h := &storedHub{newHub(t, storeConfig, crm, erp), crm, erp, store}
	location := "hub.db"
	if store != nil {
		location = store.dsn
	}
	h.env = append(h.env, "STORE="+location, "NODE=command")
	h.sync()
	crm.audit("contact")
	erp.audit("contact")
	return h
}

func (h *storedHub) storeFile() string { return filepath.Join(h.dir, "hub.db") }

// changeStore runs statements on the store, in which {store} stands before the names of its tables.
func (h *storedHub) changeStore(statements string) {
	h.t.Helper()
	if h.store != nil {
		h.store.exec(strings.ReplaceAll(statements, "{store}", "syncline_store."))
		return
	}
	file := openSQLite(h.t, h.storeFile()).exec(strings.ReplaceAll(statements, "{store}", ""))
	check(h.t, file.db.Close())
}

// editBoth has users make an edit in each source, and a new row.
func (h *storedHub) editBoth() {
	h.t.Helper()
	h.crm.exec("UPDATE contact SET name = 'Robert', changed = now() WHERE name = 'Bob'; " + insertCy)
	h.erp.exec("UPDATE contact SET name = 'Adele' WHERE name = 'Ada'")
}

// wantOnlyTheUsersWrites checks that the hub has written nothing since editBoth.
func (h *storedHub) wantOnlyTheUsersWrites() {
	h.t.Helper()
	h.crm.wantWrites("INSERT|1", "UPDATE|1")
	h.erp.wantWrites("UPDATE|1")
}

// wantEditsToArriveOnce follows wantOnlyTheUsersWrites.
func (h *storedHub) wantEditsToArriveOnce() {
	h.t.Helper()
	for _, source := range []*database{h.crm, h.erp} {
		source.wantSoon("SELECT name FROM contact", "Adele", "Robert", "Cy")
	}
	h.sync()
	h.crm.wantWrites("UPDATE|1")
	h.erp.wantWrites("INSERT|1", "UPDATE|1")
	h.wantNoCases()
}

// wantFailure runs a command, which prepare may alter, and wants it to fail with one error and its remedy.
func (h *storedHub) wantFailure(prepare func(*exec.Cmd), command string, parts ...string) {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), patience)
	defer cancel()
	cmd := h.command(ctx, command)
	if prepare != nil {
		prepare(cmd)
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || bytes.Contains(out, []byte("goroutine ")) {
		h.t.Fatalf("syncline %s: got %v, want exit status 1\n%s", command, err, out)
	}
	wantText(h.t, string(out), append(parts, "store ", "\n  ")...)
	if command == "check" {
		wantText(h.t, string(out), "syncline.yaml:2: store ")
	}
}

// A servingNode is a serve process. Its log comes through a pipe, which no full disk can stop.
type servingNode struct {
	t    *testing.T
	name string
	cmd  *exec.Cmd

	mu  sync.Mutex
	out bytes.Buffer
}

// startServing starts a process that gives the sources its name. Unless it is killed, it must last until
// the test ends, and then stop cleanly.
func (h *hub) startServing(name string) *servingNode {
	h.t.Helper()
	cmd := h.command(h.t.Context(), "serve")
	n := &servingNode{t: h.t, name: name, cmd: cmd}
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, "NODE="+name), n, n
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, patience
	check(h.t, cmd.Start())
	h.t.Cleanup(func() {
		if cmd.ProcessState != nil {
			return
		}
		if err := cmd.Wait(); !cmd.ProcessState.Success() || h.t.Failed() {
			h.t.Errorf("%s ended with %s (%v):\n%s", name, cmd.ProcessState, err, n.log())
		}
	})
	return n
}

func (n *servingNode) Write(p []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.out.Write(p)
}

func (n *servingNode) log() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.out.String()
}

// wantLogged waits until the log has a text so many times.
func (n *servingNode) wantLogged(text string, times int) {
	n.t.Helper()
	await(func() bool { return strings.Count(n.log(), text) >= times })
	if got := strings.Count(n.log(), text); got < times {
		n.t.Fatalf("%s has logged %q %d times, want %d", n.name, text, got, times)
	}
}

// wantTaken waits until the node has begun to work on a source so many times.
func (n *servingNode) wantTaken(times int) {
	n.t.Helper()
	n.wantLogged("working on a source", times)
}

func (n *servingNode) kill() {
	n.t.Helper()
	check(n.t, n.cmd.Process.Kill())
	_ = n.cmd.Wait() // It says that the process was killed.
}

func onEachStore(t *testing.T, test func(*testing.T, *storedHub)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, newStoredHub(t, nil)) })
	t.Run("postgres", func(t *testing.T) { test(t, newStoredHub(t, newPostgres(t))) })
}

func TestTheStoreCanShareADatabaseWithASource(t *testing.T) {
	t.Parallel()
	crm, erp := newPostgres(t).exec("CREATE TABLE contact (id {serial}, name TEXT, email TEXT, changed {stamp})", insertCy), newPostgres(t).exec(plainTable)
	h := newHub(t, storeConfig, crm, erp)
	h.env = append(h.env, "STORE="+erp.dsn, "NODE=command")
	const schemas = "SELECT DISTINCT schemaname FROM pg_stat_user_tables"

	t.Log("looking makes no store")
	h.run(0, "check")
	h.run(0, "status")
	equal(t, "the records", list[record](h, "export", "contact"), nil)
	erp.want(schemas, "public")

	h.sync()
	erp.want(allContacts, cy)
	erp.want(schemas, "public", "syncline_store")
	erp.want("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", "contact")
	equal(t, "the name", h.get("contact", "crm:1").Fields["name"], "Cy")
}
