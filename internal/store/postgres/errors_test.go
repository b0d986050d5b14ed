package postgres_test

import (
	"context"
	"net/url"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/postgres"
)

func TestAWrongURLIsExplainedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	u, err := url.Parse(d.DSN)
	check(t, err)
	password, _ := u.User.Password()
	as := func(password string) string { return "postgres://tester:" + password + "@" + u.Host + u.Path }
	for dsn, want := range map[string]string{
		as("secret"):                 "check the user and password",
		as("12/secret"):              "%2F",
		as("12?secret"):              "%3F",
		as("12#secret"):              "%23",
		as("12@secret"):              "%40",
		as("secret%zz"):              "malformed",
		d.DSN + "x":                  `CREATE DATABASE "` + d.Name + `x" OWNER "tester";`,
		d.DSN + "?sslmode=sometimes": "wrong option",
		d.DSN + "?sslmode=require":   "TLS settings",
		d.DSN + "?schema=a%3Bb":      "cannot be the store's schema",
		d.DSN + "?timeout=30":        "such as 30s",
		d.DSN + "?shema=hub":         `"shema"`,
	} {
		_, err := postgres.Open(t.Context(), dsn)
		wantMessage(t, err, "store", want, "\n  ")
		if text := err.Error(); strings.Contains(text, "secret") || strings.Contains(text, password) {
			t.Errorf("a password is shown: %s", text)
		}
	}
}

func TestTheGrantsThatErrorsPrintAreEnough(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		prepare func(*testing.T, *dbtest.Database)
		grants  []string
	}{
		"an empty database": {
			func(t *testing.T, d *dbtest.Database) { d.Exec(t, "REVOKE CONNECT ON DATABASE "+d.Name+" FROM PUBLIC") },
			[]string{"CONNECT ON DATABASE", "CREATE ON DATABASE"},
		},
		"an empty schema": {
			func(t *testing.T, d *dbtest.Database) { d.Exec(t, "CREATE SCHEMA syncline_store") },
			[]string{"USAGE, CREATE ON SCHEMA"},
		},
		"another user's store": {
			func(t *testing.T, d *dbtest.Database) { open(t, d.DSN) },
			[]string{"ON ALL TABLES"},
		},
	}
	for about, tt := range tests {
		t.Run(about, func(t *testing.T) {
			d := newDatabase(t)
			tt.prepare(t, d)
			user := d.NewUser(t)
			for _, grant := range tt.grants {
				err := postgres.Check(t.Context(), user.DSN)
				wantMessage(t, err, grant)
				wantMessage(t, errorOf(postgres.Open(t.Context(), user.DSN)), err.Error())
				_, statements, _ := strings.Cut(err.Error(), "run: ")
				d.Exec(t, statements)
			}
			db := open(t, user.DSN)
			lease := acquire(t, db, false)
			check(t, store.New(db).Update(t.Context(), func(ctx context.Context, tx *store.Tx) error {
				check(t, tx.CheckLease(ctx, lease))
				return queueJob(ctx, tx)
			}))
		})
	}
}

func TestAReaderNeedsOnlyTheRightToRead(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	open(t, d.DSN)
	user := d.NewUser(t)
	d.Exec(t, "GRANT USAGE ON SCHEMA syncline_store TO "+user.Name, "GRANT SELECT ON ALL TABLES IN SCHEMA syncline_store TO "+user.Name)

	db, err := postgres.OpenExisting(t.Context(), user.DSN)
	check(t, err)
	s := store.New(db)
	defer func() { check(t, s.Close()) }()
	check(t, errorOf(s.Overview(t.Context())))
	wantMessage(t, s.Update(t.Context(), queueJob), "permission denied", "GRANT SELECT, INSERT, UPDATE, DELETE")
	wantMessage(t, postgres.Check(t.Context(), user.DSN), "may not write", "GRANT SELECT, INSERT, UPDATE, DELETE")
}
