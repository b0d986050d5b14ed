package search

import (
	"context"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// maxPostings ends a segment early whose records have long texts or many items. It bounds the memory of a draft.
const maxPostings = 1 << 20

// A draft is a segment that is not stored yet.
type draft struct {
	store.Segment
	ids    []model.RecordID
	blocks []store.Block

	// schema is nil for a domain that the config lacks. Its segments are bare, and so ready for its return.
	schema   *schema
	lists    []map[key][]ordinal
	postings int
}

// build returns new segments that have some records, whose ids are in order.
func (f *Feeder) build(ctx context.Context, ids []model.RecordID) ([]*draft, error) {
	head, err := f.store.ReadHead(ctx)
	if err != nil {
		return nil, err
	}
	var drafts []*draft
	open := map[model.DomainID]*draft{}
	for ids := range slices.Chunk(ids, loadSize) {
		records, err := f.store.Skim(ctx, ids)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			rec := records[id]
			if rec == nil {
				continue
			}
			d := open[rec.Domain]
			if d == nil {
				d = newDraft(rec.Domain, f.schemas[rec.Domain], head.NextPosition-1)
				open[rec.Domain], drafts = d, append(drafts, d)
			}
			if d.add(rec); d.postings >= maxPostings {
				d.seal()
				delete(open, rec.Domain)
			}
		}
	}
	for _, d := range open {
		d.seal()
	}
	return drafts, nil
}

func newDraft(domain model.DomainID, s *schema, asOf golden.Position) *draft {
	d := &draft{Segment: store.Segment{Domain: domain, AsOf: asOf}, schema: s}
	if s != nil {
		d.Layout = s.layout
		for range s.indexed {
			d.lists = append(d.lists, map[key][]ordinal{})
		}
	}
	return d
}

func (d *draft) add(rec *golden.Record) {
	o := ordinal(len(d.ids))
	d.ids = append(d.ids, rec.ID)
	for i, list := range d.lists {
		c := d.schema.indexed[i]
		for k := range c.cells(subject{Record: rec}) {
			k = c.cut(k)
			if has := list[k]; len(has) == 0 || has[len(has)-1] != o {
				list[k] = append(has, o)
				d.postings++
			}
		}
	}
}

func (d *draft) seal() {
	d.First, d.Last, d.Size = d.ids[0], d.ids[len(d.ids)-1], len(d.ids)
	d.Current = newBitset(d.Size)
	for o := range ordinal(d.Size) {
		bitset(d.Current).add(o)
	}
	for i, list := range d.lists {
		d.blocks = append(d.blocks, encodeList(d.schema.indexed[i].list, list)...)
	}
	for _, b := range d.blocks {
		d.Bytes += len(b.Body)
	}
	d.lists = nil
}
