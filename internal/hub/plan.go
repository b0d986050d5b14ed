package hub

import (
	"cmp"
	"context"
	"iter"

	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/ops"
	"github.com/syncline/syncline/internal/query"
)

// PlanOptions are the settings of a plan.
type PlanOptions struct {
	// SyncOptions are those of the sync that is planned.
	SyncOptions
	// Samples is how many upshots of each topic the plan keeps at hand.
	Samples int
}

// A Plan is what a sync would do.
type Plan struct {
	// Mappings has those of the config, in its order, and then any other that an upshot concerns.
	Mappings []PlannedMapping
	// Domains are in config order too.
	Domains []PlannedDomain
	// Lessons are those of the learned rules that would be trained.
	Lessons []Lesson
	// Tallies has one for each topic that has any upshot.
	Tallies map[query.Topic]Tally
	// All yields every upshot: the writes mapping by mapping, then record by record, and then the cases.
	All iter.Seq2[query.Upshot, error]
}

// A Tally counts the upshots of a topic, and has the first few.
type Tally struct {
	Count   int
	Samples []query.Upshot
}

// Plan works out what Sync would do, and calls show with the result, which is valid until that returns.
//
// It changes neither the store nor a source, takes no lease and sends no alert, so the hub may be open ToRead,
// under a config that the store has not adopted. It does call the services of steps.
func (h *Hub) Plan(ctx context.Context, opts PlanOptions, show func(Plan) error) error {
	return h.rehearse(ctx, func(r rehearsal) error {
		baseline, err := query.TakeBaseline(ctx, r.store.Reader)
		if err != nil {
			return err
		}
		if err := r.adopt(ctx); err != nil {
			return err
		}
		report, err := r.Sync(ctx, opts.SyncOptions)
		if err := cmp.Or(r.recordingErr(), err); err != nil {
			return err
		}
		q, v, err := r.query(ctx)
		if err != nil {
			return err
		}
		p := Plan{Lessons: report.Lessons, All: r.upshots(ctx, q, v, baseline)}
		topics, err := p.tally(opts.Samples)
		if err != nil {
			return err
		}
		statuses, err := q.Status(ctx, r.engine.Now())
		if err != nil {
			return err
		}
		for i, s := range report.Mappings { // Both are in config order.
			recorder := r.recorders[s.Mapping.String()]
			planned := PlannedMapping{Status: statuses[i], Read: s.Read, Cleanups: recorder.Cleanups(), Warnings: report.Warnings[statuses[i].MappingName]}
			planned.note(ops.CheckWrites(ctx, h.config, s.Mapping, recorder.Ops()))
			p.Mappings = append(p.Mappings, planned)
		}
		for _, d := range v.Model.Domains {
			p.Domains = append(p.Domains, PlannedDomain{Domain: d.Name})
		}
		for _, topic := range topics {
			p.count(topic)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return show(p)
	})
}

func (r rehearsal) upshots(ctx context.Context, q *query.Reader, v engine.View, baseline query.Baseline) iter.Seq2[query.Upshot, error] {
	return func(yield func(query.Upshot, error) bool) {
		for _, m := range v.Model.Mappings() {
			for c, err := range r.recorders[m.String()].Changes() {
				if err := cmp.Or(err, ctx.Err()); err != nil {
					yield(nil, err)
					return
				}
				u := query.ShowWrite(m, c.Before, c.After)
				if u.Placeholder = c.Placeholder; !yield(u, nil) {
					return
				}
			}
		}
		q.Since(ctx, baseline)(yield)
	}
}

// tally fills Tallies, and returns their topics in the order in which they came up.
func (p *Plan) tally(samples int) (topics []query.Topic, _ error) {
	p.Tallies = map[query.Topic]Tally{}
	for u, err := range p.All {
		if err != nil {
			return nil, err
		}
		t := p.Tallies[u.Topic()]
		if t.Count++; t.Count == 1 {
			topics = append(topics, u.Topic())
		}
		if len(t.Samples) < samples {
			t.Samples = append(t.Samples, u)
		}
		p.Tallies[u.Topic()] = t
	}
	return topics, nil
}
