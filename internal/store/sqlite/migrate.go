package sqlite

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/syncline/syncline/internal/store"
)

//go:embed migrations
var migrations embed.FS

// applicationID is what the first migration sets.
const applicationID = 0x53594e43

// migrate brings the file to a format. It changes no file that is not a store.
func (db *DB) migrate(ctx context.Context, to int) error {
	if format, err := db.format(ctx); err != nil || format >= to {
		return err
	}
	if db.path != "" {
		lock, err := db.lockFile("migration")
		if err != nil {
			return err
		}
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return err
		}
		defer func() { _ = lock.Close() }() // The process's end frees it at the latest.
	}
	if _, err := db.writer.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.writer.db, files,
		goose.WithTableName(store.MigrationsTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.UpTo(ctx, int64(to))
	return err
}

// format returns the number of the last migration that the file has had.
func (db *DB) format(ctx context.Context) (int, error) {
	var id, foreignTables, format int
	err := db.writer.db.QueryRowContext(ctx, `SELECT (SELECT application_id FROM pragma_application_id),
		(SELECT count(*) FROM sqlite_schema WHERE tbl_name NOT IN (?, 'sqlite_sequence'))`, store.MigrationsTable).Scan(&id, &foreignTables)
	switch {
	case err != nil:
		return 0, err
	case id != applicationID && (id != 0 || foreignTables > 0):
		return 0, errors.New("it is some other database\n  set `store` in the config to a file of the hub's own")
	case id != applicationID:
		return 0, nil
	}
	if err := db.writer.db.QueryRowContext(ctx, "SELECT max(version_id) FROM "+store.MigrationsTable).Scan(&format); err != nil {
		return 0, err
	}
	return format, store.CheckFormat(format)
}
