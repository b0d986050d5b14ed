package hub

import (
	"context"
	"sync"
	"time"

	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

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
