package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/syncline/syncline/internal/dbtest"
)

const (
	idleSources = 5
	// idleFor takes in several rounds of all that a hub does at rest, but for its hourly comparisons.
	idleFor = 30 * time.Second
	// settleFor lets the first reads of serve pass.
	settleFor = 5 * time.Second

	idleDomain = `version: 1
store: %s
domains:
  contact:
    fields: {id: integer, name: text, email: email}
    match: [{exact: [id]}]
sources:
`
	idleSource = `  %s:
    connector: postgres
    dsn: %s
    capture: %s
    mappings:
      contact: {table: contact, key: id, changed_at: changed_at}
`
)

// A rest is one way to run a hub in which nothing changes.
type rest struct {
	store, capture string
}

// An idleResult has the share of a core that serve takes at each rest.
type idleResult map[rest]float64

func rests() []rest {
	return []rest{{"SQLite", "poll"}, {"SQLite", "replication"}, {"PostgreSQL", "poll"}, {"PostgreSQL", "replication"}}
}

// idleFigures allows each rest 1% of a core.
func idleFigures() (all []figure[idleResult]) {
	const minute = float64(time.Minute / time.Millisecond)
	for _, at := range rests() {
		all = append(all, figure[idleResult]{
			name: fmt.Sprintf("%s store, capture: %s", at.store, at.capture), unit: "ms of CPU a minute", atMost: minute / 100,
			of: func(r idleResult) float64 { return r[at] * minute },
		})
	}
	return all
}

// measureIdle gives each source a tenth of the rows, since their number matters little and they must be loaded each time.
func measureIdle(ctx context.Context, out io.Writer, t trial, runs int) error {
	t.rows = (t.rows + 9) / 10
	results := make([]idleResult, runs)
	for run := range results {
		results[run] = idleResult{}
		for _, at := range rests() {
			share, err := t.idle(ctx, at)
			if err != nil {
				return fmt.Errorf("run %d, %v: %w", run+1, at, err)
			}
			fmt.Fprintf(os.Stderr, "run %d, %v: %.2f%% of a core\n", run+1, at, 100*share)
			results[run][at] = share
		}
	}
	return tabulate(out, t.rows, idleFigures(), results)
}

// idle ends with an edit, which shows that the hub was awake.
func (t trial) idle(ctx context.Context, at rest) (share float64, err error) {
	cluster, err := dbtest.StartCluster()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, cluster.Close(), os.RemoveAll(t.dir)) }()
	server := &end{Cluster: cluster}
	if err := t.prepareIdle(ctx, server, at); err != nil {
		return 0, err
	}
	if _, err := t.sync(ctx); err != nil {
		return 0, err
	}
	cmd := t.serveCommand(ctx)
	_, stop, err := startServing(cmd)
	if err != nil {
		return 0, err
	}
	defer func() {
		_, stopErr := stop()
		err = errors.Join(err, stopErr)
	}()

	time.Sleep(settleFor)
	before, errBefore := processTime(cmd.Process.Pid)
	time.Sleep(idleFor)
	after, errAfter := processTime(cmd.Process.Pid)
	if err := errors.Join(errBefore, errAfter, ctx.Err()); err != nil {
		return 0, err
	}
	for n := range idleSources {
		edit := fmt.Sprintf("UPDATE contact SET name = 'Awake %d', changed_at = now() WHERE id = 1", n)
		if err := server.within(ctx, sourceName(n), func(e *end) error { return e.exec(ctx, edit) }); err != nil {
			return 0, err
		}
		if err := server.within(ctx, sourceName((n+1)%idleSources), func(e *end) error {
			return e.await(ctx, bulkPoll, fmt.Sprintf("name = 'Awake %d' FROM contact WHERE id = 1", n))
		}); err != nil {
			return 0, err
		}
	}
	return (after - before).Seconds() / idleFor.Seconds(), nil
}

func sourceName(n int) string { return fmt.Sprint("source", n) }

// prepareIdle makes the config, and sources that agree already.
func (t trial) prepareIdle(ctx context.Context, server *end, at rest) error {
	store := "hub.db"
	if at.store == "PostgreSQL" {
		store = server.URL("hub")
	}
	var config strings.Builder
	fmt.Fprintf(&config, idleDomain, store)
	for n := range idleSources {
		name := sourceName(n)
		fmt.Fprintf(&config, idleSource, name, server.URL(name), at.capture)
		if err := server.administer(ctx, "CREATE DATABASE "+name); err != nil {
			return err
		}
		if err := server.within(ctx, name, func(e *end) error {
			return e.exec(ctx, fmt.Sprintf(`CREATE TABLE contact (id int PRIMARY KEY, name text, email text, changed_at timestamptz);
				INSERT INTO contact SELECT i, 'Name ' || i, i || '@example.test', now() - interval '1 day' FROM generate_series(1, %d) AS i;
				CREATE INDEX ON contact (changed_at); ANALYZE contact`, t.rows))
		}); err != nil {
			return err
		}
	}
	return errors.Join(server.administer(ctx, "CREATE DATABASE hub"),
		os.Mkdir(t.dir, 0o700), os.WriteFile(t.path("syncline.yaml"), []byte(config.String()), 0o600))
}
