package dbtest

import (
	"crypto/rand"
	"database/sql"
	"testing"
)

// A Database is one test's own database on a Server.
type Database struct {
	Name string
	// DSN is a URL, as a user would write it in the config, of an account that has every right.
	// It has no query, so that a test can add one.
	DSN string
	// DB is connected with the same account, and is closed when the test ends.
	DB *sql.DB

	server *Server
}

// A User is an account on a Server.
type User struct {
	Name, Password string
	// DSN leads to the database that made the user.
	DSN string
}

// NewDatabase makes an empty database.
func (s *Server) NewDatabase(t testing.TB) *Database {
	t.Helper()
	name := s.newName("db")
	_, err := s.admin.ExecContext(t.Context(), "CREATE DATABASE "+name)
	require(t, err)
	db, err := s.product.open(s, name)
	require(t, err)
	t.Cleanup(func() { require(t, db.Close()) })
	return &Database{Name: name, DSN: s.product.dsn(s, adminUser, s.password, name), DB: db, server: s}
}

// Exec runs statements in order, and ends the test at the first that fails.
func (d *Database) Exec(t testing.TB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := d.DB.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

// NewUser makes an account that has been granted nothing.
func (d *Database) NewUser(t testing.TB) User {
	t.Helper()
	s := d.server
	u := User{Name: s.newName("user"), Password: rand.Text()}
	u.DSN = s.product.dsn(s, u.Name, u.Password, d.Name)
	d.Exec(t, s.product.createUser(u.Name, u.Password))
	return u
}
