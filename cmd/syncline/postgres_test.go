package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/syncline/syncline/internal/dbtest"
)

// TestPostgres covers what a file cannot show: passwords, rights, and a server that is down.
func TestPostgres(t *testing.T) {
	server := dbtest.Postgres(t)
	db := server.NewDatabase(t)
	db.Exec(t, "CREATE TABLE customer (number int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text, mail text, calls int)")
	user := db.NewUser(t)

	params := scripts("postgres")
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("ERP_URL", user.DSN)
		env.Setenv("PASSWORD", user.Password)
		return setUp(env)
	}
	params.Cmds["psql"] = positive(func(ts *testscript.TestScript, args []string) {
		_, err := db.DB.ExecContext(t.Context(), args[0])
		ts.Check(err)
	})
	params.Cmds["crash"] = positive(func(*testscript.TestScript, []string) { server.Stop(t) })
	testscript.Run(t, params)
}
