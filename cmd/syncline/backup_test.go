package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/syncline/syncline/internal/dbtest"
)

func TestMoveBetweenKindsOfStore(t *testing.T) {
	db := dbtest.Postgres(t).NewDatabase(t)
	params := scripts("move")
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("STORE_URL", db.DSN)
		return setUp(env)
	}
	testscript.Run(t, params)
}
