package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestNodesReloadOneAfterTheOther(t *testing.T) {
	t.Parallel()
	h := newStoredHub(t, newPostgres(t))
	h.crm.exec("ALTER TABLE contact ADD city text DEFAULT 'Oslo'")
	h.erp.exec("ALTER TABLE contact ADD city text")
	first := h.startServing("first")
	first.wantTaken(2)
	second := h.startServing("second")
	second.wantTaken(1)

	withCity := strings.Replace(storeConfig, "email: email}", "email: email, city: text}", 1)
	check(t, os.WriteFile(filepath.Join(h.dir, "syncline.yaml"), []byte(withCity), 0o600))
	check(t, first.cmd.Process.Signal(syscall.SIGHUP))
	first.wantLogged("waiting for other processes", 1)

	t.Log("the second does all the work meanwhile")
	second.wantTaken(2)
	check(t, second.cmd.Process.Signal(syscall.SIGHUP))
	first.wantLogged("the config is reloaded", 1)
	second.wantLogged("the config is reloaded", 1)
	h.erp.wantSoon("SELECT city FROM contact", "Oslo", "Oslo")
	h.wantNoCases()
}
