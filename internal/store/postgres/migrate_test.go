package postgres_test

import (
	"errors"
	"fmt"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
	"github.com/syncline/syncline/internal/store/sqlite"
)

func TestProcessesThatStartAtOnceMigrateOnce(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	var g errgroup.Group
	for range 6 {
		g.Go(func() error {
			db, err := postgres.Open(t.Context(), d.DSN)
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	check(t, g.Wait())
	wantAnswer(t, d, "SELECT count(*) FROM syncline_store."+store.MigrationsTable+" WHERE version_id > 0", strconv.Itoa(store.Format))
}

func TestBothBackEndsMigrateToTheSameColumns(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	open(t, d.DSN)
	other, err := sqlite.OpenMemory(t.Context())
	check(t, err)
	var columns string
	check(t, errors.Join(other.Run(t.Context(), store.Statement{
		SQL: `SELECT string_agg(t.name || '.' || c.name, ' ' ORDER BY t.name, c.cid) FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
			WHERE t.type = 'table' AND t.name <> 'sqlite_sequence'`,
	}, func(scan store.Scan) error { return scan(&columns) }), other.Close()))

	wantAnswer(t, d, `SELECT string_agg(table_name || '.' || column_name, ' ' ORDER BY table_name, ordinal_position)
		FROM information_schema.columns WHERE table_schema = 'syncline_store'`, columns)
}

func TestLookingAtAnEmptyDatabaseMakesNothing(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	check(t, postgres.Check(t.Context(), d.DSN))
	if _, err := postgres.OpenExisting(t.Context(), d.DSN); !errors.Is(err, postgres.ErrNoStore) {
		t.Errorf("got %v, want no store", err)
	}
	wantAnswer(t, d, "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'syncline%'", "0")
}

func TestANewerStoreIsRefused(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	open(t, d.DSN)
	d.Exec(t, fmt.Sprintf("INSERT INTO syncline_store.%s (version_id, is_applied) VALUES (%d, true)", store.MigrationsTable, store.Format+1))
	for _, err := range []error{
		errorOf(postgres.Open(t.Context(), d.DSN)), errorOf(postgres.OpenExisting(t.Context(), d.DSN)), postgres.Check(t.Context(), d.DSN),
	} {
		wantMessage(t, err, d.Name, "use the newer Syncline")
	}
}

func TestAStoreKeepsToItsSchema(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	d.Exec(t, "CREATE TABLE jobs (title text)", "INSERT INTO jobs VALUES ('cook')")
	first, second := open(t, d.DSN), open(t, d.DSN+"?schema=second")
	check(t, store.New(first).Update(t.Context(), queueJob))
	acquire(t, first, false)
	acquire(t, second, false)
	wantMessage(t, errorOf(postgres.Open(t.Context(), d.DSN+"?schema=public")), "the schema public has other tables", "?schema=NAME")

	wantAnswer(t, d, "SELECT count(*) FROM syncline_store.jobs", "1")
	wantAnswer(t, d, "SELECT count(*) FROM second.jobs", "0")
	wantAnswer(t, d, "SELECT string_agg(title, ',') FROM jobs", "cook")
	wantAnswer(t, d, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'", "1")
}

func TestCommitsAreDurableWhateverTheDatabaseSays(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	d.Exec(t, "ALTER DATABASE "+d.Name+" SET synchronous_commit = off", "ALTER DATABASE "+d.Name+" SET default_transaction_isolation = serializable")
	tx, err := open(t, d.DSN).Begin(t.Context())
	check(t, err)
	defer tx.Rollback(t.Context())
	var durable, isolation string
	check(t, tx.Run(t.Context(), store.Statement{SQL: "SELECT current_setting('synchronous_commit'), current_setting('transaction_isolation')"},
		func(scan store.Scan) error { return scan(&durable, &isolation) }))
	if durable != "on" || isolation != "read committed" {
		t.Errorf("synchronous_commit is %s, and the isolation %s", durable, isolation)
	}
}
