package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/syncline/syncline/internal/dbtest"
)

func (t trial) startWithSQLite(ctx context.Context, pair *serverPair) (func() error, error) {
	return t.startHub(ctx, pair, "hub.db")
}

func (t trial) startWithPostgres(ctx context.Context, pair *serverPair) (func() error, error) {
	store, err := pair.createStore(ctx)
	if err != nil {
		return nil, err
	}
	stop, err := t.startHub(ctx, pair, store)
	return func() error { return errors.Join(stop(), pair.dropStore(ctx)) }, err
}

func (t trial) startHub(ctx context.Context, pair *serverPair, store string) (func() error, error) {
	if err := t.configure(pair.config(store, "")); err != nil {
		return nil, err
	}
	n, err := t.serve(ctx)
	return func() error {
		_, err := n.stop()
		return errors.Join(err, os.RemoveAll(t.dir))
	}, err
}

// subscribe starts PostgreSQL's own logical replication.
func subscribe(ctx context.Context, pair *serverPair) (func() error, error) {
	if err := pair.source.exec(ctx, "CREATE PUBLICATION peers FOR TABLE contact"); err != nil {
		return nil, err
	}
	err := pair.target.exec(ctx, "CREATE SUBSCRIPTION peers CONNECTION '"+pair.source.URL(database)+"' PUBLICATION peers")
	return func() error { return pair.target.exec(ctx, "DROP SUBSCRIPTION peers") }, err
}

// bucardoSchema is where Debian's package puts it.
const bucardoSchema = "/usr/share/bucardo/bucardo.schema"

// purgeBucardo does at once what Bucardo does every few minutes. Until then each of its syncs is slower.
const purgeBucardo = "SELECT bucardo.bucardo_purge_delta('0 seconds')"

// startBucardo starts a two-way sync whose sleeps are cut to 10 ms, which gives it its best delays.
func startBucardo(ctx context.Context, pair *serverPair) (func() error, error) {
	if _, err := os.Stat(bucardoSchema); err != nil {
		return nil, fmt.Errorf("%w\n  install the Debian packages bucardo and postgresql-plperl-VERSION", err)
	}
	if err := pair.target.administer(ctx, "DROP ROLE IF EXISTS bucardo", "CREATE ROLE bucardo SUPERUSER LOGIN"); err != nil {
		return nil, err
	}
	dir, port := pair.source.Dir(), strconv.Itoa(pair.source.Port())
	// Without the first option it would read the system's settings, and so find the system's server.
	bucardo := func(args ...string) *exec.Cmd {
		return pair.source.Command(append([]string{"bucardo", "--no-bucardorc", "-h", "127.0.0.1", "-p", port, "-U", "bucardo", "-d", "bucardo"}, args...)...)
	}
	addDB := func(name string, s server) *exec.Cmd {
		return bucardo("add", "db", name, "dbname="+database, "host=127.0.0.1", "port="+strconv.Itoa(s.Port()), "user=bucardo")
	}
	for _, cmd := range []*exec.Cmd{
		pair.source.Command("psql", "-qX", "-h", "127.0.0.1", "-p", port, "-U", dbtest.ClusterUser, "-d", "postgres", "-f", bucardoSchema),
		bucardo("set", "piddir="+dir, "reason_file="+dir+"/reason", "warning_file="+dir+"/warning", "log_conflict_file="+dir+"/conflict",
			"mcp_loop_sleep=0.01", "ctl_sleep=0.01", "kid_sleep=0.01", "kid_nodeltarows_sleep=0.01"),
		addDB("a", pair.source),
		addDB("b", pair.target),
		bucardo("add", "table", "public.contact", "db=a", "relgroup=contacts"),
		bucardo("add", "dbgroup", "both", "a:source", "b:source"),
		bucardo("add", "sync", "peers", "relgroup=contacts", "dbs=both", "conflict_strategy=bucardo_latest", "autokick=1"),
	} {
		if err := runToEnd(cmd); err != nil {
			return nil, err
		}
	}
	// Its daemon would keep a pipe open, so the output is left to its log.
	if err := bucardo("start", "--log-destination="+dir, "--sendmail=0").Run(); err != nil {
		return nil, fmt.Errorf("bucardo start: %w", err)
	}
	return func() error {
		err := errors.Join(runToEnd(bucardo("stop", "done")), until(ctx, 100*time.Millisecond, "Bucardo to stop", func() (bool, error) {
			running, err := filepath.Glob(filepath.Join(dir, "bucardo.*.pid"))
			return len(running) == 0, err
		}))
		return errors.Join(err, pair.source.administer(ctx, "DROP DATABASE bucardo WITH (FORCE)"))
	}, nil
}
