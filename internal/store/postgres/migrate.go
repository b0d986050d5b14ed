package postgres

import (
	"context"
	"embed"
	"errors"
	"io/fs"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/syncline/syncline/internal/store"
)

//go:embed migrations
var migrations embed.FS

// migrate brings the schema to the current format. It changes no schema that is not a store.
func (db *DB) migrate(ctx context.Context) error {
	if s, err := db.surveyForWriting(ctx); err != nil || s.format == store.Format {
		return err
	}
	// Goose's own lock would cover neither the schema nor the table of migrations.
	conn, err := db.connect(ctx)
	if err != nil {
		return err
	}
	defer db.disconnect(conn)
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", db.lockKey("migration")); err != nil {
		return err
	}
	// Another process may have been here meanwhile.
	s, err := db.surveyForWriting(ctx)
	if err != nil {
		return err
	}
	if !s.hasSchema {
		if _, err := conn.Exec(ctx, "CREATE SCHEMA "+quote(db.schema)); err != nil {
			return err
		}
	}
	return db.runMigrations(ctx)
}

func (db *DB) runMigrations(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	handle := stdlib.OpenDBFromPool(db.pool)
	provider, err := goose.NewProvider(goose.DialectPostgres, handle, files,
		goose.WithTableName(store.MigrationsTable), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return errors.Join(err, handle.Close())
}
