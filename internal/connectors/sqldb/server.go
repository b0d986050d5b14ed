package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/syncline/syncline/connector"
)

// idleConnections is enough for a few mappings that are read and written at once.
const idleConnections = 8

// A server is what the dialects that are reached over a network have in common.
type server struct {
	pool *sql.DB
	// address, user and database are for messages.
	address, user, database string
	// patience limits the wait for a connection, with its handshake or its test for life.
	patience time.Duration
}

// An unreachableError is any failure to get a connection.
type unreachableError struct{ error }

func (e unreachableError) Unwrap() error { return e.error }

func newPool(db *sql.DB) *sql.DB {
	db.SetMaxIdleConns(idleConnections)
	db.SetConnMaxIdleTime(idleTimeout)
	return db
}

func (srv *server) connect(ctx context.Context) (*sql.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, srv.patience)
	defer cancel()
	conn, err := srv.pool.Conn(ctx)
	if err != nil {
		return nil, unreachableError{err}
	}
	return conn, nil
}

func (srv *server) close() error { return srv.pool.Close() }

// explainUnreachable returns a Problem if err is a failure to get a connection, and otherwise err.
func (srv *server) explainUnreachable(err error) error {
	if !errors.As(err, new(unreachableError)) {
		return err
	}
	cause := err.Error()
	if netErr, ok := errors.AsType[*net.OpError](err); ok {
		cause = netErr.Err.Error()
	} else if errors.Is(err, context.DeadlineExceeded) {
		cause = "it does not answer"
	}
	return &connector.Problem{
		Setting: "dsn",
		What:    fmt.Sprintf("cannot connect to the server at %s: %s", srv.address, cause),
		Remedy:  "check that it is running, and the host, port and TLS settings in the dsn",
	}
}

func (srv *server) loginRefused(words string) *connector.Problem {
	return &connector.Problem{
		Setting: "dsn",
		What:    fmt.Sprintf("the server at %s does not let user %q in: %s", srv.address, srv.user, words),
		Remedy:  "check the user and password in the dsn, and that the user may connect from this host",
	}
}

func (srv *server) unknownDatabase() *connector.Problem {
	return &connector.Problem{
		Setting: "dsn",
		What:    fmt.Sprintf("the server at %s has no database %q", srv.address, srv.database),
		Remedy:  "correct the name in the dsn, or create the database",
	}
}

func rightDenied(words string) *connector.Problem {
	return &connector.Problem{Setting: "table", What: words, Remedy: "`syncline check` prints the GRANT that is missing"}
}

// checkURL rejects a URL whose password has a bare "/", "?" or "#". A parser would take the pieces
// for a host, a port or a database, and messages would then show them.
func checkURL(dsn string) error {
	_, rest, isURL := strings.Cut(dsn, "://")
	end := strings.IndexAny(rest, "/?#")
	if !isURL || end < 0 {
		return nil
	}
	// An "@" before the end of the host proves nothing, since it may be in the password too.
	between, _, late := strings.Cut(rest[end:], "@")
	if !late {
		return nil
	}
	if _, query, _ := strings.Cut(between, "?"); strings.Contains(query, "=") {
		return nil // The "@" is in an option's value.
	}
	return unescapedPassword()
}

func unescapedPassword() error {
	return &connector.Problem{
		Setting: "dsn",
		What:    "the dsn has a character in its password that a URL does not allow there",
		Remedy:  `write %2F for "/", %3F for "?", %23 for "#" and %40 for "@"`,
	}
}
