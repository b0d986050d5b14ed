package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writers makes an edit in each source, has a sync deliver both, and returns who wrote to the CRM and the ERP.
func (h *storedHub) writers(name string) []string {
	h.t.Helper()
	// Not stamped, so that only the comparison which the sync asks for can find it.
	h.crm.exec(fmt.Sprintf("UPDATE contact SET name = 'Bob %s' WHERE email LIKE 'bob%%'", name))
	h.erp.exec(fmt.Sprintf("UPDATE contact SET name = 'Ada %s' WHERE email LIKE 'ada%%'", name))
	h.sync()
	var writers []string
	for _, source := range []*database{h.crm, h.erp} {
		source.want("SELECT name FROM contact", "Ada "+name, "Bob "+name)
		writers = append(writers, strings.Join(source.rows("SELECT node FROM audit WHERE node <> ''"), " and "))
		source.wantWrites("UPDATE|2")
	}
	return writers
}

// otherConfig writes a config with one more field, and returns its name.
func (h *storedHub) otherConfig() string {
	h.t.Helper()
	other := strings.Replace(storeConfig, "email: email}", "email: email, city: text}", 1)
	check(h.t, os.WriteFile(filepath.Join(h.dir, "other.yaml"), []byte(other), 0o600))
	return "other.yaml"
}

func (h *storedHub) wantOtherConfigRefused() {
	h.t.Helper()
	other := h.otherConfig()
	for _, args := range [][]string{{"sync"}, {"serve"}, {"pause", "--all"}} {
		_, stderr := h.run(1, append(args, "-c", other)...)
		wantText(h.t, stderr, "in use with a different config")
	}
	h.run(0, "get", "contact", "crm:1", "-c", other)
	// The lease by which it can tell may be changing hands.
	var stderr string
	await(func() bool {
		_, stderr = h.run(0, "status", "-c", other)
		return stderr != ""
	})
	wantText(h.t, stderr, "in use with a different config")
}

func TestNodesShareTheSourcesAndTakeOverFromEachOther(t *testing.T) {
	t.Parallel()
	h := newStoredHub(t, newPostgres(t))
	for _, source := range []*database{h.crm, h.erp} {
		source.exec("ALTER TABLE audit ADD node text DEFAULT current_setting('application_name')")
	}
	first := h.startServing("first")
	first.wantTaken(2)
	equal(t, "the writers", h.writers("alone"), []string{"first", "first"})

	t.Log("a second node is handed half of the sources")
	second := h.startServing("second")
	second.wantTaken(1)
	equal(t, "the writers", h.writers("shared"), []string{"second", "first"})
	h.wantOtherConfigRefused()

	t.Log("it takes the rest when the first is killed")
	first.kill()
	second.wantTaken(2)
	equal(t, "the writers", h.writers("bereft"), []string{"second", "second"})
	h.wantOtherConfigRefused()
	h.wantNoCases()
}

func TestAnIdleNodeNoticesThatItHasLostALease(t *testing.T) {
	onEachStore(t, func(t *testing.T, h *storedHub) {
		// Paused, the workers wait for good and commit nothing.
		h.run(0, "pause", "--all")
		n := h.startServing("only")
		n.wantTaken(2)
		if h.store == nil {
			check(t, os.Rename(h.storeFile()+"-locks", filepath.Join(h.dir, "moved")))
		} else {
			h.changeStore("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() " +
				"AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')")
		}
		n.wantLogged("lease was lost", 1)
		n.wantTaken(4)
		h.wantOtherConfigRefused()
	})
}

func TestANodeThatSleptThroughAChangeOfConfigSaysSoAndEnds(t *testing.T) {
	t.Parallel()
	h := newStoredHub(t, newPostgres(t))
	h.env = append(h.env, "STORE="+h.store.dsn+"?lease=3s")
	n := h.startServing("old")
	n.wantTaken(2)
	n.freeze()
	h.store.wantSoon("SELECT count(*) FROM pg_locks JOIN pg_database AS d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()", "0")
	h.run(0, "pause", "--all", "-c", h.otherConfig())

	n.thaw()
	n.wantLogged("in use with a different config", 1)
	_ = n.cmd.Wait() // It repeats the status.
	equal(t, "its exit status", n.cmd.ProcessState.ExitCode(), 1)
}
