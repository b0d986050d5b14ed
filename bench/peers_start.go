package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/syncline/syncline/internal/dbtest"
)

//go:embed peers.yaml
var peersConfig string

func (t trial) startWithSQLite(ctx context.Context, k *track) (func() error, error) {
	return t.startHub(ctx, k, "hub.db")
}

// startWithPostgres keeps the store on the source's server, where Bucardo keeps its own database.
func (t trial) startWithPostgres(ctx context.Context, k *track) (func() error, error) {
	if err := k.source.administer(ctx, "CREATE DATABASE hub"); err != nil {
		return nil, err
	}
	stop, err := t.startHub(ctx, k, k.source.URL("hub"))
	return func() error { return errors.Join(stop(), k.source.administer(ctx, "DROP DATABASE hub WITH (FORCE)")) }, err
}

func (t trial) startHub(ctx context.Context, k *track, store string) (func() error, error) {
	places := map[string]string{"STORE": store, "SOURCE": k.source.URL(database), "TARGET": k.target.URL(database)}
	config := os.Expand(peersConfig, func(name string) string { return places[name] })
	if err := errors.Join(os.Mkdir(t.dir, 0o700), os.WriteFile(t.path("syncline.yaml"), []byte(config), 0o600)); err != nil {
		return nil, err
	}
	_, stop, err := t.serve(ctx)
	return func() error {
		_, err := stop()
		return errors.Join(err, os.RemoveAll(t.dir))
	}, err
}

// subscribe starts PostgreSQL's own logical replication.
func subscribe(ctx context.Context, k *track) (func() error, error) {
	if err := k.source.exec(ctx, "CREATE PUBLICATION peers FOR TABLE contact"); err != nil {
		return nil, err
	}
	err := k.target.exec(ctx, "CREATE SUBSCRIPTION peers CONNECTION '"+k.source.URL(database)+"' PUBLICATION peers")
	return func() error { return k.target.exec(ctx, "DROP SUBSCRIPTION peers") }, err
}

// bucardoSchema is where Debian's package puts it.
const bucardoSchema = "/usr/share/bucardo/bucardo.schema"

// purgeBucardo does at once what Bucardo does every few minutes. Until then each of its syncs is slower.
const purgeBucardo = "SELECT bucardo.bucardo_purge_delta('0 seconds')"

// startBucardo starts a two-way sync whose sleeps are cut to 10 ms, which gives it its best delays.
func startBucardo(ctx context.Context, k *track) (func() error, error) {
	if _, err := os.Stat(bucardoSchema); err != nil {
		return nil, fmt.Errorf("%w\n  install the Debian packages bucardo and postgresql-plperl-VERSION", err)
	}
	if err := k.target.administer(ctx, "DROP ROLE IF EXISTS bucardo", "CREATE ROLE bucardo SUPERUSER LOGIN"); err != nil {
		return nil, err
	}
	dir, port := k.source.Dir(), strconv.Itoa(k.source.Port())
	// Without the first option it would read the system's settings, and so find the system's server.
	bucardo := func(args ...string) *exec.Cmd {
		return k.source.Command(append([]string{"bucardo", "--no-bucardorc", "-h", "127.0.0.1", "-p", port, "-U", "bucardo", "-d", "bucardo"}, args...)...)
	}
	addDB := func(name string, e end) *exec.Cmd {
		return bucardo("add", "db", name, "dbname="+database, "host=127.0.0.1", "port="+strconv.Itoa(e.Port()), "user=bucardo")
	}
	for _, cmd := range []*exec.Cmd{
		k.source.Command("psql", "-qX", "-h", "127.0.0.1", "-p", port, "-U", dbtest.ClusterUser, "-d", "postgres", "-f", bucardoSchema),
		bucardo("set", "piddir="+dir, "reason_file="+dir+"/reason", "warning_file="+dir+"/warning", "log_conflict_file="+dir+"/conflict",
			"mcp_loop_sleep=0.01", "ctl_sleep=0.01", "kid_sleep=0.01", "kid_nodeltarows_sleep=0.01"),
		addDB("a", k.source),
		addDB("b", k.target),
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
		return errors.Join(err, k.source.administer(ctx, "DROP DATABASE bucardo WITH (FORCE)"))
	}, nil
}
