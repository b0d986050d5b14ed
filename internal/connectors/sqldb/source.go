// Package sqldb connects tables in SQLite, PostgreSQL and MySQL or MariaDB.
//
// It needs no trigger and no change to the schema. How rows are paged, polled and written is said
// once, for all three. What differs is behind the dialect interface, in the files named for each.
//
// Nothing is remembered between calls but idle connections and their prepared statements: each call asks the catalog what the table
// looks like now, so there is no cache to go stale when its owner alters it. What replication must
// remember is in package pglog.
package sqldb

import (
	"cmp"
	"slices"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/connectors/pglog"
)

// A source is one database.
type source struct {
	dialect dialect
	// zone is that of times which the database keeps without one.
	zone *time.Location
	// slot is nil unless the database is PostgreSQL.
	slot *pglog.Slot
}

func newSource(d dialect, spec connector.SourceSpec) *source {
	return &source{dialect: d, zone: cmp.Or(spec.Zone, time.UTC)}
}

// Table implements [connector.Source].
func (src *source) Table(spec connector.TableSpec) (connector.Table, error) {
	var settings struct {
		Table string `yaml:"table"`
	}
	if err := spec.Settings.Decode(&settings); err != nil {
		return nil, err
	}
	t, err := src.table(settings.Table, spec)
	if err != nil {
		return nil, err
	}
	return t.polled(), nil
}

func (src *source) table(setting string, spec connector.TableSpec) (*table, error) {
	name, err := parseTableName(setting)
	if err != nil {
		return nil, err
	}
	if len(spec.Key) == 0 {
		return nil, &connector.Problem{
			Setting: "key",
			What:    "the mapping has no key",
			Remedy:  "name the column that identifies a row, as in key: id",
		}
	}
	cleanup, err := parseCleanup(spec.Cleanup, src.dialect.grammar())
	if err != nil {
		return nil, err
	}
	children, err := src.children(spec)
	if err != nil {
		return nil, err
	}
	spec.Columns = withoutChildren(spec.Columns, children)
	return &table{source: src, name: name, spec: spec, cleanup: cleanup, children: children}, nil
}

// polled returns the table with a feed, if its stamps allow one.
func (t *table) polled() connector.Table {
	// A feed would hide the edits to a child without a stamp until the next full comparison.
	if t.spec.ChangedAt != "" && !slices.ContainsFunc(t.children, func(c *child) bool { return c.spec.ChangedAt == "" }) {
		return stampedTable{t}
	}
	return t
}

// Close implements [connector.Source].
func (src *source) Close() error { return src.dialect.Close() }
