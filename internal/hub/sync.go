package hub

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/ingest"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

const (
	// progressEvery is how often a sync counts what is left.
	progressEvery = 200 * time.Millisecond
	// stalledAfter is how long nothing may happen before a sync says what it waits for.
	stalledAfter = 10 * time.Second
)

// SyncOptions are the settings of one sync.
type SyncOptions struct {
	// Quick skips the full comparison of mappings that can tell what changed.
	Quick bool
	// Progress, if set, is called a few times a second, from the goroutine that called Sync.
	Progress func(Progress)
}

// Progress is how far a sync has got.
type Progress struct {
	// Read counts the rows that this process has read.
	Read int
	// Written counts the applied requests, and Owed the records that still wait for one.
	Written, Owed int
	// Stalled lists the mappings that the sync waits for, if nothing has happened for some seconds.
	Stalled []*model.Mapping
}

// A SyncReport is what a sync did.
type SyncReport struct {
	// Mappings are in config order.
	Mappings []Synced
	// AlertTrouble says why alerts are left in the queue, if any are.
	AlertTrouble string
}

// A Synced is what a sync did with one mapping.
type Synced struct {
	Mapping *model.Mapping
	// Read counts the rows of the mapping's last read, if that caught up.
	Read int
	store.Written
}

// Serve keeps all sources in step until ctx ends, which is no error.
// It shares the sources with other processes by lease.
func (h *Hub) Serve(ctx context.Context) error {
	v, err := h.engine.View(ctx)
	if err != nil {
		return ignoreStop(ctx, err)
	}
	// Reads that are asked for run in config order, as first loads must.
	if err := h.engine.Ask(ctx, func(m *model.Mapping) engine.Depth {
		if v.Loaded(m) {
			return engine.NoRead
		}
		return engine.Compare
	}); err != nil {
		return ignoreStop(ctx, err)
	}
	untrained, err := h.trainMissing(ctx)
	if err != nil {
		return ignoreStop(ctx, err)
	}
	ctx, stop := context.WithCancel(ctx)
	var training sync.WaitGroup
	defer training.Wait()
	defer stop()
	if untrained {
		training.Go(func() { h.keepTraining(ctx) })
	}
	return h.newRunner(ingest.Options{Polls: true, Log: h.log}).run(ctx)
}

// Sync reads every source and delivers until all is settled. Where another process holds a source's
// lease, that one does the work, and Sync waits for it. A source that fails is no error: the status tells.
// Nor is a webhook that takes no alerts, of which the report tells.
func (h *Hub) Sync(ctx context.Context, opts SyncOptions) (SyncReport, error) {
	return h.sync(ctx, opts, func(*model.Mapping) bool { return !opts.Quick })
}

func (h *Hub) sync(ctx context.Context, opts SyncOptions, compare func(*model.Mapping) bool) (SyncReport, error) {
	if _, err := h.trainMissing(ctx); err != nil {
		return SyncReport{}, err
	}
	before, err := h.engine.View(ctx)
	if err != nil {
		return SyncReport{}, err
	}
	if err := h.engine.Ask(ctx, func(m *model.Mapping) engine.Depth {
		if compare(m) {
			return engine.Compare
		}
		return engine.Poll
	}); err != nil {
		return SyncReport{}, err
	}
	if err := h.engine.HurryAlerts(ctx); err != nil {
		return SyncReport{}, err
	}

	meter := &meter{before: before, report: opts.Progress, read: map[model.MappingID]int{}}
	running, stop := context.WithCancel(ctx)
	failed := make(chan error, 1)
	go func() {
		defer stop()
		failed <- h.newRunner(ingest.Options{Log: h.log, Progress: meter.noteRead}).run(running)
	}()
	var trouble string
	after, err := h.awaitSettled(running, meter)
	if err == nil {
		trouble, err = h.awaitAlerts(running, store.AlertID(after.Head.NextID))
	}
	stop()
	if runErr := <-failed; runErr != nil {
		return SyncReport{}, runErr
	}
	if err != nil {
		return SyncReport{}, errors.Join(ctx.Err(), ignoreStop(running, err))
	}
	return SyncReport{Mappings: synced(before, after), AlertTrouble: trouble}, nil
}

func (h *Hub) awaitSettled(ctx context.Context, meter *meter) (engine.View, error) {
	for {
		changed := h.store.Changed()
		v, err := h.engine.View(ctx)
		if err != nil || v.Settled(h.engine.Now()) {
			return v, err
		}
		if err := meter.update(ctx, h.store.Reader, v); err != nil {
			return v, err
		}
		wait(ctx, changed, time.Now().Add(progressEvery))
	}
}

func synced(before, after engine.View) []Synced {
	var all []Synced
	for _, m := range after.Model.Mappings() {
		was, is := before.Mappings[m.ID], after.Mappings[m.ID]
		s := Synced{Mapping: m, Written: store.Written{
			Created: is.Written.Created - was.Written.Created,
			Updated: is.Written.Updated - was.Written.Updated,
			Deleted: is.Written.Deleted - was.Written.Deleted,
		}}
		if is.ReadAt.After(was.ReadAt) {
			s.Read = is.Rows
		}
		all = append(all, s)
	}
	return all
}

// A meter gathers the progress of a sync.
type meter struct {
	before engine.View
	report func(Progress)
	last   time.Time
	// moved is when the store or the count of rows read last changed, to tick and rows.
	moved time.Time
	tick  golden.Tick
	rows  int

	mu   sync.Mutex
	read map[model.MappingID]int
}

func (m *meter) noteRead(mapping *model.Mapping, rows int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.read[mapping.ID] = rows
}

func (m *meter) update(ctx context.Context, r store.Reader, v engine.View) error {
	if m.report == nil || time.Since(m.last) < progressEvery {
		return nil
	}
	marks, err := r.CountMarks(ctx)
	if err != nil {
		return err
	}
	var p Progress
	m.mu.Lock()
	for _, s := range synced(m.before, v) {
		p.Read += m.read[s.Mapping.ID]
		p.Written += s.Created + s.Updated + s.Deleted
		for _, state := range []golden.MarkState{golden.Trailing, golden.Due, golden.Writing, golden.Creating} {
			p.Owed += marks[golden.Mark{Mapping: s.Mapping.ID, State: state}]
		}
	}
	m.mu.Unlock()
	m.last = time.Now()
	if m.tick != v.Head.Tick || m.rows != p.Read {
		m.moved, m.tick, m.rows = m.last, v.Head.Tick, p.Read
	} else if m.last.Sub(m.moved) > stalledAfter {
		p.Stalled = v.Busy(m.last)
	}
	m.report(p)
	return nil
}
