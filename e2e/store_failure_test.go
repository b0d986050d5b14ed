package e2e_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/store"
)

// servingIdly returns a node that has both sources, and nothing to do.
func (h *storedHub) servingIdly() *servingNode {
	h.t.Helper()
	n := h.startServing("only")
	n.wantTaken(2)
	h.sync()
	return n
}

func TestServeOutlastsAStoreThatIsDown(t *testing.T) {
	t.Parallel()
	server := dbtest.Postgres(t)
	h := newStoredHub(t, postgresOn(t, server))
	n := h.servingIdly()

	server.Stop(t)
	h.editBoth()
	n.wantLogged("cannot connect", 1)
	for _, command := range []string{"sync", "status", "check"} {
		h.wantFailure(nil, command, "cannot connect", "server is running")
	}
	h.wantOnlyTheUsersWrites()

	server.Start(t)
	h.wantEditsToArriveOnce()
	t.Log("serve has its hold on the config again")
	h.wantOtherConfigRefused()
}

func TestServeOutlastsAStoreThatHasBecomeReadOnly(t *testing.T) {
	t.Parallel()
	h := newStoredHub(t, newPostgres(t))
	n := h.servingIdly()

	name := h.store.rows("SELECT current_database()")[0]
	h.changeStore("ALTER DATABASE " + name + " SET default_transaction_read_only = on")
	// As after a failover: the setting holds only for new connections.
	h.changeStore("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'syncline store'")
	n.wantLogged("read-only", 1)
	h.editBoth()
	h.wantFailure(nil, "sync", "read-only", "standby")
	h.wantFailure(nil, "check", "read-only", "standby")
	equal(t, "the name that can still be read", h.get("contact", "crm:2").Fields["name"], "Bob")
	h.wantOnlyTheUsersWrites()

	h.changeStore("BEGIN READ WRITE; ALTER DATABASE " + name + " RESET default_transaction_read_only; COMMIT")
	h.wantEditsToArriveOnce()
}

// fillDisk has the server fail some commits with the error of a full disk. Filling a real one takes a mount.
func (h *storedHub) fillDisk(change, condition string) (free func()) {
	h.changeStore(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
		$$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END $$;
		CREATE CONSTRAINT TRIGGER no_room AFTER ` + change + ` INITIALLY DEFERRED FOR EACH ROW WHEN (` + condition + `) EXECUTE FUNCTION no_room()`)
	return func() {
		h.changeStore("CREATE OR REPLACE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'")
	}
}

func TestServeOutlastsAFullDiskOnTheServer(t *testing.T) {
	t.Parallel()
	h := newStoredHub(t, newPostgres(t))
	n := h.servingIdly()

	free := h.fillDisk("UPDATE ON {store}head", "true")
	const cursors = "SELECT id, body FROM syncline_store.mappings"
	before := h.store.rows(cursors)
	h.editBoth()
	n.wantLogged("disk has room", 2)
	h.wantFailure(nil, "sync", "No space left", "disk has room")
	h.store.want(cursors, before...)
	h.wantOnlyTheUsersWrites()

	free()
	h.wantEditsToArriveOnce()
}

func TestNoWriteGoesOutUnlessItIsStoredAsSent(t *testing.T) {
	t.Parallel()
	h := newStoredHub(t, newPostgres(t))
	free := h.fillDisk("INSERT ON {store}marks", fmt.Sprintf("NEW.state >= %d", golden.Writing))
	h.editBoth()
	n := h.startServing("only")
	for key, name := range map[string]string{"crm:1": "Adele", "crm:2": "Robert"} {
		await(func() bool { return h.get("contact", key).Fields["name"] == name })
		equal(t, "the golden name", h.get("contact", key).Fields["name"], any(name))
	}
	n.wantLogged("disk has room", 2)
	h.wantOnlyTheUsersWrites()

	free()
	h.wantEditsToArriveOnce()
}

func TestServeOutlastsDamagedRecords(t *testing.T) {
	onEachStore(t, func(_ *testing.T, h *storedHub) {
		n := h.servingIdly()
		h.changeStore("CREATE TABLE backup AS SELECT * FROM {store}records; UPDATE {store}records SET body = substr(body, 1, 3)")
		h.editBoth()
		n.wantLogged("is damaged", 2)
		// This sync leaves the work to serve, and must not wait for it for ever.
		h.wantFailure(nil, "sync", "is damaged", "put back a copy")
		h.wantOnlyTheUsersWrites()

		h.changeStore("UPDATE {store}records SET body = (SELECT body FROM backup WHERE backup.id = records.id)")
		h.wantEditsToArriveOnce()
	})
}

func TestADamagedStoreFileIsRefused(t *testing.T) {
	t.Parallel()
	h := newStoredHub(t, nil)
	h.editBoth()
	sound := []byte(readFile(t, h.storeFile()))
	const page = 4096
	for _, damaged := range [][]byte{
		bytes.Repeat([]byte{0xa5}, len(sound)),
		append(bytes.Clone(sound[:page]), bytes.Repeat([]byte{0xa5}, len(sound)-page)...),
		sound[:len(sound)/2],
	} {
		check(t, os.WriteFile(h.storeFile(), damaged, 0o600))
		for _, command := range []string{"sync", "serve", "status", "check"} {
			h.wantFailure(nil, command, "hub.db", "put back a copy")
		}
	}
	h.wantOnlyTheUsersWrites()

	check(t, os.WriteFile(h.storeFile(), sound, 0o600))
	h.sync()
	h.wantEditsToArriveOnce()
}

func TestAStoreFromANewerVersionIsRefused(t *testing.T) {
	onEachStore(t, func(_ *testing.T, h *storedHub) {
		h.changeStore(fmt.Sprintf("INSERT INTO {store}%s (version_id, is_applied) VALUES (%d, true)", store.MigrationsTable, store.Format+1))
		h.editBoth()
		for _, command := range []string{"sync", "serve", "status", "check"} {
			h.wantFailure(nil, command, fmt.Sprintf("it has format %d", store.Format+1), "use the newer Syncline")
		}
		h.wantOnlyTheUsersWrites()

		h.changeStore(fmt.Sprintf("DELETE FROM {store}%s WHERE version_id > %d", store.MigrationsTable, store.Format))
		h.sync()
		h.wantEditsToArriveOnce()
	})
}
