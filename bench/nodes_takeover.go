package main

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	fleetSize = 3
	// lookEvery is how exactly a takeover is timed.
	lookEvery = 10 * time.Millisecond
	// calmFor lets the nodes share out their work again after one has come back.
	calmFor = 3 * time.Second
)

// A mishap befalls the node that has the target, with its replication slot.
type mishap struct {
	name   string
	signal syscall.Signal
	// lock, if set, is held in a database until that node waits for it, so that it gets the lock once it is frozen.
	lock string
	in   func(*fleet) *server
}

func mishaps() []mishap {
	return []mishap{
		{name: "takeover, frozen", signal: syscall.SIGSTOP},
		{"takeover, frozen with the head's lock", syscall.SIGSTOP, "SELECT FROM syncline_store.head FOR UPDATE", func(f *fleet) *server { return &f.store }},
		{"takeover, frozen with row locks", syscall.SIGSTOP, "SELECT FROM contact FOR UPDATE", func(f *fleet) *server { return &f.target }},
		{name: "takeover, killed", signal: syscall.SIGKILL},
	}
}

// A fleet is nodes that keep two rows in step. The first is edited in the source, and the second in the target.
type fleet struct {
	*serverPair
	store server
	// nodes are by the name that they give the servers.
	nodes map[string]*node
	edits int
}

// timeTakeovers leaves every setting of the store and the sources at its default.
func (t trial) timeTakeovers(ctx context.Context, pair *serverPair, store string) (took []time.Duration, err error) {
	if err := pair.open(ctx); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, pair.drop(ctx)) }()
	f := &fleet{serverPair: pair, store: server{Cluster: pair.source.Cluster}, nodes: map[string]*node{}}
	defer func() { err = errors.Join(err, f.stop(ctx)) }()
	if err := f.start(ctx, t, store); err != nil {
		return nil, err
	}
	for _, m := range mishaps() {
		time.Sleep(calmFor)
		d, err := f.suffer(ctx, m)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.name, err)
		}
		took = append(took, d)
	}
	return took, nil
}

func (f *fleet) start(ctx context.Context, t trial, store string) (err error) {
	if f.store.conn, err = pgx.Connect(ctx, store); err != nil {
		return err
	}
	if err := errors.Join(t.configure(f.config(store, "&application_name=${NODE}")), f.source.exec(ctx, "INSERT INTO contact (id) VALUES (1), (2)")); err != nil {
		return err
	}
	for i := range fleetSize {
		name := fmt.Sprint("syncline", i)
		n, err := t.serve(ctx, "NODE="+name)
		if err != nil {
			return err
		}
		f.nodes[name] = n
	}
	return f.target.await(ctx, lookEvery, "count(*) = 2 FROM contact")
}

func (f *fleet) stop(ctx context.Context) (failed error) {
	for _, n := range f.nodes {
		thawErr := n.Signal(syscall.SIGCONT)
		_, err := n.stop()
		failed = errors.Join(failed, thawErr, err)
	}
	if f.store.conn != nil {
		failed = errors.Join(failed, f.store.conn.Close(ctx))
	}
	return failed
}

// suffer returns how long after a mishap an edit has arrived in each direction.
func (f *fleet) suffer(ctx context.Context, m mishap) (time.Duration, error) {
	var name string
	if err := f.roundTrip(ctx); err != nil {
		return 0, err
	}
	if err := f.target.conn.QueryRow(ctx, "SELECT application_name FROM pg_stat_replication").Scan(&name); err != nil {
		return 0, err
	}
	if m.lock != "" {
		if err := f.holdUp(ctx, m.in(f), m.lock, name); err != nil {
			return 0, err
		}
	}
	victim, began := f.nodes[name], time.Now()
	err := victim.Signal(m.signal)
	if m.lock != "" {
		err = errors.Join(err, m.in(f).exec(ctx, "ROLLBACK"))
	}
	if err := errors.Join(err, f.roundTrip(ctx)); err != nil {
		return 0, err
	}
	took := time.Since(began)
	if m.signal == syscall.SIGKILL {
		delete(f.nodes, name)
		_, _ = victim.stop() // It says that the process was killed.
		return took, nil
	}
	return took, victim.Signal(syscall.SIGCONT)
}

// holdUp takes a lock, gives a node work that needs it, and returns when that waits.
func (f *fleet) holdUp(ctx context.Context, s *server, lock, name string) error {
	if err := errors.Join(s.exec(ctx, "BEGIN; "+lock), f.edit(ctx)); err != nil {
		return err
	}
	return until(ctx, lookEvery, name+" to wait for a lock", func() (waits bool, err error) {
		// A transaction would go on seeing what it has seen first.
		if err := s.exec(ctx, "SELECT pg_stat_clear_snapshot()"); err != nil {
			return false, err
		}
		err = s.conn.QueryRow(ctx, "SELECT count(*) > 0 FROM pg_stat_activity WHERE application_name = $1 AND wait_event_type = 'Lock'", name).Scan(&waits)
		return waits, err
	})
}

func (f *fleet) edit(ctx context.Context) error {
	f.edits++
	return errors.Join(f.source.exec(ctx, "UPDATE contact SET city = $1 WHERE id = 1", f.value()), f.target.exec(ctx, "UPDATE contact SET city = $1 WHERE id = 2", f.value()))
}

func (f *fleet) value() string { return fmt.Sprint("city ", f.edits) }

// roundTrip makes an edit at each end, and waits until both have both.
func (f *fleet) roundTrip(ctx context.Context) error {
	const arrived = "count(*) = 2 AND bool_and(coalesce(city = $1, false)) FROM contact"
	if err := f.edit(ctx); err != nil {
		return err
	}
	return errors.Join(f.source.await(ctx, lookEvery, arrived, f.value()), f.target.await(ctx, lookEvery, arrived, f.value()))
}
