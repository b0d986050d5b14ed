package search

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

const (
	// loadSize is how many records are in memory at a time.
	loadSize = 500
	// streamSize is how many ids All finds at a time. A sort that no index serves reads the domain once for each such part.
	streamSize = 100_000
)

// Page returns one page of the answer. The reader must see one state of the store throughout.
func (s *Search) Page(ctx context.Context, r store.Reader, p Paging) (Page, error) {
	if p.Limit < 0 || p.Limit > MaxLimit {
		return Page{}, &Error{Part: "limit", What: fmt.Sprintf("a page cannot have %d records", p.Limit), Remedy: fmt.Sprintf("ask for 1 to %d", MaxLimit)}
	}
	if p.Limit == 0 {
		p.Limit = DefaultLimit
	}
	from, err := decodeCursor(p.After, s.digest)
	if err != nil {
		return Page{}, err
	}
	var page Page
	err = s.run(ctx, r, p, func(run *run) error {
		found, next, err := run.find(ctx, from, p.Limit)
		if err != nil {
			return err
		}
		if page = (Page{IDs: idsOf(found)}); next != nil {
			page.Next = next.encode(s.digest)
		}
		if p.Count {
			page.Total, err = run.count(ctx)
		}
		return err
	})
	return page, err
}

// All yields the whole answer, some records at a time. It keeps no snapshot open while its caller has them.
func (s *Search) All(ctx context.Context, r store.Reader) iter.Seq2[[]*golden.Record, error] {
	return func(yield func([]*golden.Record, error) bool) {
		for next := new(cursor); next != nil; {
			from := *next
			var found []rank
			if err := r.AtOneMoment(ctx, func(ctx context.Context, r store.Reader) error {
				return s.run(ctx, r, Paging{Patient: true}, func(run *run) (err error) {
					found, next, err = run.find(ctx, from, streamSize)
					return err
				})
			}); err != nil {
				yield(nil, err)
				return
			}
			for ids := range slices.Chunk(idsOf(found), loadSize) {
				var records []*golden.Record
				err := s.check(ctx, r, ids, func(s subject) { records = append(records, s.Record) })
				if !yield(records, err) || err != nil {
					return
				}
			}
		}
	}
}

// check reads records, and calls keep for those that are in the answer, in the order of the ids.
func (s *Search) check(ctx context.Context, r store.Reader, ids []model.RecordID, keep func(subject)) error {
	for ids := range slices.Chunk(ids, loadSize) {
		records, err := r.Skim(ctx, ids)
		if err != nil {
			return err
		}
		var creators map[model.RecordID]model.MappingID
		if s.needsCreator {
			if creators, err = r.Creators(ctx, records); err != nil {
				return err
			}
		}
		for _, id := range ids {
			if it := (subject{records[id], creators[id]}); it.Record != nil && it.Domain == s.schema.domain.ID && s.where.holds(it) {
				keep(it)
			}
		}
	}
	return nil
}
