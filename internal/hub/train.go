package hub

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/ingest"
	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// trainAgainAfter is how long serve waits before it looks again whether there is enough data to learn from.
const trainAgainAfter = 10 * time.Minute

// A Lesson is what training has made of one learned rule.
type Lesson struct {
	Domain *model.Domain
	Rule   *model.MatchRule
	// Weights is nil if nothing was learned. Failure then says why, and the rule keeps the weights that it had.
	Weights *match.Weights
	Failure error
	// Unread has the error of each mapping whose rows could not be learned from.
	Unread []error
}

// train learns the weights of a rule from the rows of every source, and stores them.
func (h *Hub) train(ctx context.Context, v engine.View, d *model.Domain, r *model.MatchRule) (Lesson, error) {
	lesson, rows := Lesson{Domain: d, Rule: r}, newReservoir(match.MaxSamples)
	for _, m := range d.Mappings {
		if m.IsImplied || v.ReadsPaused(m) {
			continue
		}
		err := h.sample(ctx, v, m, r, rows)
		if _, ofSource := errors.AsType[*engine.SourceError](err); ofSource {
			lesson.Unread = append(lesson.Unread, fmt.Errorf("%s: %w", m, err))
		} else if err != nil {
			return lesson, err
		}
	}
	if lesson.Weights, lesson.Failure = match.Train(r.Fields(), rows.samples, rows.seen); lesson.Failure != nil {
		return lesson, nil
	}
	return lesson, h.engine.Learn(ctx, d.ID, r, lesson.Weights)
}

func (h *Hub) sample(ctx context.Context, v engine.View, m *model.Mapping, r *model.MatchRule, into *reservoir) error {
	for rows, err := range ingest.Present(ctx, h.config.Tables[m.String()], m) {
		if err != nil {
			return err
		}
		samples, err := h.engine.Samples(ctx, v, m, r, rows)
		if err != nil {
			return err
		}
		for _, s := range samples {
			into.add(s)
		}
	}
	return nil
}

// trainMissing trains each learned rule that has no weights, and reports whether any is left without.
func (h *Hub) trainMissing(ctx context.Context) (left bool, err error) {
	v, err := h.engine.View(ctx)
	if err != nil {
		return false, err
	}
	for _, d := range v.Model.Domains {
		for _, r := range d.Untrained() {
			lesson, err := h.train(ctx, v, d, r)
			if err != nil {
				return false, err
			}
			if left = left || lesson.Failure != nil; lesson.Failure != nil {
				h.log.WarnContext(ctx, "a learned match rule cannot be trained yet, so it links nothing, and rows that look alike get a case",
					"domain", d.Name, "reason", lesson.Failure)
			} else if len(lesson.Unread) > 0 {
				h.log.WarnContext(ctx, "a learned match rule was trained without some sources", "domain", d.Name, "reason", errors.Join(lesson.Unread...),
					"remedy", "run `syncline train "+d.Name+"` once they can be read")
			}
		}
	}
	return left, nil
}

// keepTraining tries until ctx ends, or every learned rule has its weights.
func (h *Hub) keepTraining(ctx context.Context) {
	for ctx.Err() == nil {
		wait(ctx, nil, time.Now().Add(trainAgainAfter))
		if left, err := h.trainMissing(ctx); err == nil && !left {
			return
		}
	}
}

// A reservoir keeps a fair sample of any number of rows. Equal rows give an equal sample.
type reservoir struct {
	samples []match.Sample
	seen    int
	room    int
	dice    *rand.Rand
}

func newReservoir(room int) *reservoir {
	return &reservoir{room: room, dice: rand.New(rand.NewPCG(1, 1))}
}

func (r *reservoir) add(s match.Sample) {
	if !slices.ContainsFunc(s.Values, func(texts []string) bool { return len(texts) > 0 }) {
		return
	}
	if r.seen++; len(r.samples) < r.room {
		r.samples = append(r.samples, s)
	} else if i := r.dice.IntN(r.seen); i < r.room {
		r.samples[i] = s
	}
}
