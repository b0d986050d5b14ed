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

// An idleSetup is one way to run a hub in which nothing changes.
type idleSetup struct {
	store, capture string
}

// An idleResult has the share of a core that serve takes in each setup.
type idleResult map[idleSetup]float64

func idleSetups() []idleSetup {
	return []idleSetup{{"SQLite", "poll"}, {"SQLite", "replication"}, {"PostgreSQL", "poll"}, {"PostgreSQL", "replication"}}
}

// idleFigures allows each setup 1% of a core.
func idleFigures() (all []figure[idleResult]) {
	const minute = float64(time.Minute / time.Millisecond)
	for _, at := range idleSetups() {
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
	results, err := repeat(runs, func(run int) (idleResult, error) {
		r := idleResult{}
		for _, at := range idleSetups() {
			share, err := t.runIdle(ctx, at)
			if err != nil {
				return nil, fmt.Errorf("%v: %w", at, err)
			}
			fmt.Fprintf(os.Stderr, "run %d, %v: %.2f%% of a core\n", run, at, 100*share)
			r[at] = share
		}
		return r, nil
	})
	if err != nil {
		return err
	}
	return tabulate(out, t.rows, idleFigures(), results)
}

func (t trial) runIdle(ctx context.Context, at idleSetup) (share float64, err error) {
	cluster, err := dbtest.StartCluster()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, cluster.Close(), os.RemoveAll(t.dir)) }()
	s := &server{Cluster: cluster}
	if err := t.prepareIdle(ctx, s, at); err != nil {
		return 0, err
	}
	if _, err := t.sync(ctx); err != nil {
		return 0, err
	}
	_, err = t.whileServing(ctx, func(ctx context.Context, n *node) (err error) {
		if share, err = shareOfCore(ctx, n); err != nil {
			return err
		}
		return checkAwake(ctx, s)
	})
	return share, err
}

func shareOfCore(ctx context.Context, n *node) (float64, error) {
	time.Sleep(settleFor)
	before, errBefore := processTime(n.Pid)
	time.Sleep(idleFor)
	after, errAfter := processTime(n.Pid)
	return (after - before).Seconds() / idleFor.Seconds(), errors.Join(errBefore, errAfter, ctx.Err())
}

// checkAwake edits each source, and waits for that to reach the next.
func checkAwake(ctx context.Context, s *server) error {
	for n := range idleSources {
		edit := fmt.Sprintf("UPDATE contact SET name = 'Awake %d', changed_at = now() WHERE id = 1", n)
		if err := s.within(ctx, sourceName(n), func(source *server) error { return source.exec(ctx, edit) }); err != nil {
			return err
		}
		if err := s.within(ctx, sourceName((n+1)%idleSources), func(source *server) error {
			return source.await(ctx, bulkPoll, fmt.Sprintf("name = 'Awake %d' FROM contact WHERE id = 1", n))
		}); err != nil {
			return err
		}
	}
	return nil
}

func sourceName(n int) string { return fmt.Sprint("source", n) }

// prepareIdle makes the config, and sources that agree already.
func (t trial) prepareIdle(ctx context.Context, s *server, at idleSetup) error {
	store := "hub.db"
	if at.store == "PostgreSQL" {
		store = s.URL("hub")
	}
	var config strings.Builder
	fmt.Fprintf(&config, idleDomain, store)
	for n := range idleSources {
		name := sourceName(n)
		fmt.Fprintf(&config, idleSource, name, s.URL(name), at.capture)
		if err := s.administer(ctx, "CREATE DATABASE "+name); err != nil {
			return err
		}
		if err := s.within(ctx, name, func(source *server) error {
			return source.exec(ctx, fmt.Sprintf(`CREATE TABLE contact (id int PRIMARY KEY, name text, email text, changed_at timestamptz);
				INSERT INTO contact SELECT i, 'Name ' || i, i || '@example.test', now() - interval '1 day' FROM generate_series(1, %d) AS i;
				CREATE INDEX ON contact (changed_at); ANALYZE contact`, t.rows))
		}); err != nil {
			return err
		}
	}
	return errors.Join(s.administer(ctx, "CREATE DATABASE hub"), t.configure(config.String()))
}
