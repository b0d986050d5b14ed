package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/syncline/syncline/connector"
)

// SQLite connects a database file, whose path is the setting "dsn".
func SQLite(spec connector.SourceSpec) (connector.Source, error) {
	var settings struct {
		DSN string `yaml:"dsn"`
	}
	if err := spec.Settings.Decode(&settings); err != nil {
		return nil, err
	}
	if settings.DSN == "" {
		return nil, badDSN("the source names no database file", "crm.db")
	}
	path := settings.DSN
	if !filepath.IsAbs(path) {
		path = filepath.Join(spec.Dir, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", sqliteURI(path))
	if err != nil {
		return nil, err
	}
	// The file is opened anew for each use. An idle connection would go on reading a file that was
	// deleted or replaced, and would keep its write-ahead log lying beside the new one.
	pool.SetMaxIdleConns(0)
	return newSource(&sqliteDialect{path: path, pool: pool, syntax: grammar{
		// SQLite takes an unknown name in double quotes for a string. In backticks it is an error.
		quote:     "`",
		foldsCase: true,
		rowValues: true,
		// An expression has no declared type, which keeps the driver from parsing text as a time.
		readPrefix: "+",
		noValues:   "DEFAULT VALUES",
		begin:      "BEGIN IMMEDIATE",
		snapshot:   []string{"BEGIN"},
	}}, spec), nil
}

// sqliteURI opens the file at path without ever creating it, and sets nothing that is stored in it.
func sqliteURI(path string) string {
	uri := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{
			"mode":    {"rw"},
			"_pragma": {fmt.Sprintf("busy_timeout(%d)", lockTimeout.Milliseconds()), "foreign_keys(1)"},
		}.Encode(),
	}
	return uri.String()
}

type sqliteDialect struct {
	path   string
	pool   *sql.DB
	syntax grammar
}

func (d *sqliteDialect) grammar() *grammar { return &d.syntax }

func (d *sqliteDialect) connect(ctx context.Context) (*sql.Conn, error) { return d.pool.Conn(ctx) }

func (d *sqliteDialect) close() error { return d.pool.Close() }

func (*sqliteDialect) run(ctx context.Context, conn *sql.Conn, statements []statement) ([]result, error) {
	return runInSequence(ctx, conn, statements, func(*sql.Rows) (decoder, error) { return decodeSQLite, nil })
}

func (*sqliteDialect) blame(err error) fault {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_TOOBIG:
		return faultData
	case sqlite3.SQLITE_ERROR:
		// These come from functions in a check, index or trigger, and have no code of their own.
		if text := err.Error(); strings.Contains(text, "malformed JSON") || strings.Contains(text, "integer overflow") {
			return faultData
		}
		return faultState
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL:
		return faultState
	default:
		return faultUnclear
	}
}

func (d *sqliteDialect) explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_CANTOPEN:
		return d.cannotOpen()
	case sqlite3.SQLITE_NOTADB:
		return d.problem("is not a SQLite database, or is encrypted", "correct the path in dsn")
	case sqlite3.SQLITE_CORRUPT:
		return d.problem("is damaged", "restore it from a backup; PRAGMA integrity_check says what is wrong")
	case sqlite3.SQLITE_READONLY:
		return d.problem("cannot be written", "let this user write the file and its folder, or set direction: read")
	case sqlite3.SQLITE_BUSY:
		return fmt.Errorf("%s is locked by another program: %w", d.path, err)
	default:
		return err
	}
}

func (d *sqliteDialect) cannotOpen() *connector.Problem {
	switch info, err := os.Stat(d.path); {
	case errors.Is(err, fs.ErrNotExist):
		return d.problem("does not exist", "correct the path in dsn, which starts at the config file's folder; the hub never creates a source")
	case err == nil && info.IsDir():
		return d.problem("is a folder", "name the database file in dsn")
	default:
		return d.problem("cannot be opened", "let this user read and write the file and its folder")
	}
}

func (d *sqliteDialect) problem(what, remedy string) *connector.Problem {
	return &connector.Problem{Setting: "dsn", What: d.path + " " + what, Remedy: remedy}
}

// sqliteCode returns the primary result code in err, or zero.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}
