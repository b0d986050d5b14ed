package main

import (
	"context"
	_ "embed"
	"errors"
	"os"

	"github.com/syncline/syncline/internal/dbtest"
)

//go:embed peers.yaml
var peersConfig string

const contactTable = `CREATE TABLE contact (id bigint PRIMARY KEY, first_name text, last_name text, email text,
	phone text, company text, street text, city text, postcode text, country text)`

// A serverPair is two servers whose tables of contacts are to be kept alike.
type serverPair struct {
	source, target server
	rows           int
}

func startServerPair(rows int) (*serverPair, error) {
	source, err := dbtest.StartCluster()
	if err != nil {
		return nil, err
	}
	target, err := dbtest.StartCluster()
	if err != nil {
		return nil, errors.Join(err, source.Close())
	}
	return &serverPair{source: server{Cluster: source}, target: server{Cluster: target}, rows: rows}, nil
}

func (pair *serverPair) close() error { return errors.Join(pair.source.Close(), pair.target.Close()) }

// open makes a database on each server, with an empty table.
func (pair *serverPair) open(ctx context.Context) error {
	if err := errors.Join(pair.source.open(ctx), pair.target.open(ctx)); err != nil {
		return err
	}
	return errors.Join(pair.source.exec(ctx, contactTable), pair.target.exec(ctx, contactTable))
}

func (pair *serverPair) drop(ctx context.Context) error {
	return errors.Join(pair.source.drop(ctx), pair.target.drop(ctx))
}

// config is that of a hub between the two. The options are added to the address of the store and of each source.
func (pair *serverPair) config(store, options string) string {
	places := map[string]string{"STORE": store, "SOURCE": pair.source.URL(database), "TARGET": pair.target.URL(database)}
	return os.Expand(peersConfig, func(name string) string { return places[name] + options })
}

// createStore returns the address of an empty store. It is on the source's server, where Bucardo keeps its own database.
func (pair *serverPair) createStore(ctx context.Context) (string, error) {
	return pair.source.URL("hub"), pair.source.administer(ctx, "CREATE DATABASE hub")
}

func (pair *serverPair) dropStore(ctx context.Context) error {
	return pair.source.administer(ctx, "DROP DATABASE hub WITH (FORCE)")
}
