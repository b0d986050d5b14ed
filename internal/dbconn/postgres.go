package dbconn

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/syncline/syncline/connector"
)

// PostgresConfig reads a URL, or a list of key=value pairs.
func PostgresConfig(dsn string) (*pgx.ConnConfig, error) {
	const example = "postgres://USER:PASSWORD@HOST:5432/DATABASE"
	if dsn == "" {
		return nil, badDSN("there is no dsn", example)
	}
	if err := checkURL(dsn); err != nil {
		return nil, err
	}
	if hasAtInLogin(dsn) {
		return nil, unescapedPassword()
	}
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		return nil, badDSN("the dsn is not a PostgreSQL URL or list of key=value pairs, or has a wrong option", example)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)

	milliseconds := func(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
	params := map[string]string{
		"application_name":  "syncline",
		"lock_timeout":      milliseconds(LockTimeout),
		"statement_timeout": milliseconds(StatementTimeout),
		// A hub that hangs or loses its network must not keep users' rows locked.
		"idle_in_transaction_session_timeout": milliseconds(silenceTimeout),
	}
	for name, value := range config.RuntimeParams {
		params[strings.ToLower(name)] = value
	}
	// These fix how values are spelled. The time zone is left as the database has it, so that
	// defaults and triggers stamp the hub's writes as they do everyone's.
	maps.Copy(params, map[string]string{
		"client_encoding":    "UTF8",
		"datestyle":          "ISO",
		"intervalstyle":      "postgres",
		"bytea_output":       "hex",
		"extra_float_digits": "3",
	})
	config.RuntimeParams = params
	return config, nil
}

// Postgres returns the server of a config, and does not connect yet.
func Postgres(config *pgx.ConnConfig, options ...stdlib.OptionOpenDB) *Server {
	return &Server{
		Database: cmp.Or(config.Database, config.User),
		pool:     newPool(stdlib.OpenDB(*config, options...)),
		address:  net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))),
		user:     config.User,
		// Each further host has its own time to answer.
		patience: config.ConnectTimeout * time.Duration(1+len(config.Fallbacks)),
		refusal:  (*Server).postgresRefusal,
	}
}

// RawPostgres lends use the driver's own connection, which can send many statements in one round trip.
func (srv *Server) RawPostgres(ctx context.Context, conn *sql.Conn, use func(*pgconn.PgConn) error) error {
	return conn.Raw(func(driverConn any) error {
		c, ok := driverConn.(*stdlib.Conn)
		if !ok {
			return fmt.Errorf("the PostgreSQL driver has a connection of type %T", driverConn)
		}
		defer Unblock(ctx, c.Conn().PgConn(), silenceTimeout, func(ctx context.Context, sql string) error {
			_, err := srv.pool.ExecContext(ctx, sql)
			return err
		})()
		return use(c.Conn().PgConn())
	})
}

func (srv *Server) postgresRefusal(err error) *connector.Problem {
	e, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
		return nil
	case strings.HasPrefix(e.Code, "28"):
		return srv.loginRefused(e.Message)
	case e.Code == "3D000":
		return srv.unknownDatabase()
	case e.Code == "42501" && isUnreachable(err):
		problem := MissingGrant("CONNECT", "DATABASE "+Quote(`"`, srv.Database), Quote(`"`, srv.user))
		problem.Setting = "dsn"
		return &problem
	case e.Code == "42501":
		return rightDenied(e.Message)
	default:
		return nil
	}
}
