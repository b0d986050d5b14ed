package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// maxPull is the most candidates that are asked for at once, unless a page is larger.
const maxPull = 8192

// A run is a search of one state of the store.
type run struct {
	*Search
	store store.Reader
	// index is nil if the run must do without.
	index *index
	// allowed is how many records may be read to find a page, and again to count.
	allowed int
}

// run calls do with a run, and if the index proves damaged, again with one that does without.
func (s *Search) run(ctx context.Context, r store.Reader, p Paging, do func(*run) error) error {
	run := &run{Search: s, store: r, allowed: cmp.Or(p.Budget, s.budget)}
	if p.Patient {
		run.allowed = math.MaxInt
	}
	var err error
	if run.index, err = s.openIndex(ctx, r); err == nil {
		err = do(run)
	}
	if errors.Is(err, store.ErrIndexDamaged) {
		run.index = nil
		return do(run)
	}
	return err
}

// find returns the next ranks of the answer, and where to go on unless that was all.
func (r *run) find(ctx context.Context, from cursor, limit int) ([]rank, *cursor, error) {
	if len(r.order) == 0 {
		return r.walk(ctx, r.byID, from.after, limit)
	}
	if r.index != nil {
		switch pull, err := r.index.inOrder(ctx, r.store, r.allowed); {
		case err != nil:
			return nil, nil, err
		case pull != nil:
			return r.walk(ctx, pull, from.after, limit)
		}
	}
	return r.sweep(ctx, from, limit)
}

// A puller returns the next n candidates after a rank, in order. It returns fewer only at the end.
type puller func(ctx context.Context, after rank, n int) ([]rank, error)

func (r *run) byID(ctx context.Context, after rank, n int) ([]rank, error) {
	if r.index != nil {
		return r.index.byID(ctx, after, n)
	}
	ids, err := r.store.RecordIDs(ctx, r.schema.domain.ID, after.id(), n)
	ranks := make([]rank, len(ids))
	for i, id := range ids {
		ranks[i] = idRank(id)
	}
	return ranks, err
}

// walk checks candidates that come in the order of the answer. It looks for one more than a page, to know whether that is the last.
func (r *run) walk(ctx context.Context, pull puller, after rank, limit int) ([]rank, *cursor, error) {
	var found []rank
	for left, n := r.allowed, limit+1; left > 0; {
		asked := min(n, left)
		candidates, err := pull(ctx, after, asked)
		if err != nil {
			return nil, nil, err
		}
		for some := range slices.Chunk(candidates, loadSize) {
			if err := r.check(ctx, r.store, idsOf(some), func(s subject) { found = append(found, r.order.rank(s)) }); err != nil {
				return nil, nil, err
			}
			if len(found) > limit {
				return found[:limit], &cursor{after: found[limit-1]}, nil
			}
		}
		if len(candidates) < asked {
			return found, nil, nil
		}
		after, left = candidates[asked-1], left-asked
		// Each pull goes through every part of the index, so the next asks for what a page would take at the yield so far.
		likely := (limit + 1) * (r.allowed - left) / (len(found) + 1)
		n = max(n, min(max(4*n, likely), maxPull))
	}
	return found, &cursor{after: after}, nil
}

// sweep serves an order in which candidates cannot be had. It must see them all before it knows the first,
// so where it may not read that many, it hands the best so far on in the cursor of an empty page.
func (r *run) sweep(ctx context.Context, from cursor, limit int) ([]rank, *cursor, error) {
	best := &shortlist{after: from.after, size: limit + 1, bar: from.bar}
	offer := func(s subject) { best.offer(r.order.rank(s)) }
	if err := r.check(ctx, r.store, from.best, offer); err != nil {
		return nil, nil, err
	}
	swept, done, err := r.each(ctx, from.swept, offer)
	switch found := best.settle(); {
	case err != nil:
		return nil, nil, err
	case !done:
		return nil, &cursor{after: from.after, swept: swept, best: idsOf(found), bar: best.bar}, nil
	case len(found) > limit:
		return found[:limit], &cursor{after: found[limit-1]}, nil
	case best.bar != "":
		// An earlier part of the sweep has let records go, for a smaller page or for ones that have changed since.
		return found, &cursor{after: best.bar}, nil
	default:
		return found, nil, nil
	}
}

// each calls keep for the records of the answer after an id, for as long as it may read. It returns how far it has got.
func (r *run) each(ctx context.Context, after model.RecordID, keep func(subject)) (last model.RecordID, done bool, err error) {
	for left := r.allowed; left > 0; {
		asked := min(maxPull, left)
		candidates, err := r.byID(ctx, idRank(after), asked)
		if err == nil {
			err = r.check(ctx, r.store, idsOf(candidates), keep)
		}
		if err != nil || len(candidates) < asked {
			return after, true, err
		}
		after, left = candidates[asked-1].id(), left-asked
	}
	return after, false, nil
}

func (r *run) count(ctx context.Context) (total *Total, err error) {
	if r.index != nil {
		return r.index.count(ctx, r.store, r.allowed)
	}
	total = &Total{}
	_, total.Exact, err = r.each(ctx, 0, func(subject) { total.Records++ })
	return total, err
}
