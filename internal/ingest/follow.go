package ingest

import (
	"context"
	"maps"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/store"
)

// follow reads the change feed until it has caught up.
func (p *pass) follow(ctx context.Context) error {
	for {
		began, err := p.port.Tick(ctx)
		if err != nil {
			return err
		}
		page, err := p.feed.Changes(ctx, p.reader.cursor)
		if err != nil {
			return &engine.SourceError{Err: err}
		}
		news, err := p.pageNews(ctx, page, began)
		if err != nil {
			return err
		}
		if err := p.submit(ctx, news, func(s *store.MappingState) { s.Cursor = []byte(page.Next) }); err != nil {
			return err
		}
		p.reader.cursor = page.Next
		p.count(len(page.Rows) + len(page.Touched) + len(page.Gone))
		if len(news) > 0 {
			if err := p.confirm(ctx, page.Next); err != nil {
				return err
			}
		}
		if page.CaughtUp {
			return nil
		}
	}
}

// pageNews gets the rows of keys that the feed only names. That goes for deleted ones too, since
// a feed may be behind and the row may be back.
func (p *pass) pageNews(ctx context.Context, page connector.Page, began golden.Tick) ([]golden.Observation, error) {
	keys := page.Touched
	mergedInto := map[connector.Key]connector.Key{}
	for _, gone := range page.Gone {
		if keys = append(keys, gone.Key); gone.MergedInto != "" {
			mergedInto[gone.Key] = gone.MergedInto
		}
	}
	news, err := p.sift(ctx, page.Rows, keys, began)
	if err != nil {
		return nil, err
	}
	// That a row was merged is news even if something else has already found it gone.
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(mergedInto)), func(key connector.Key) bool {
		return slices.ContainsFunc(news, func(obs golden.Observation) bool { return obs.Key == key })
	})
	again, err := p.get(ctx, known, began)
	news = append(news, again...)
	for i := range news {
		if news[i].Presence != golden.Present && news[i].MergedInto == "" {
			news[i].MergedInto = mergedInto[news[i].Key]
		}
	}
	return news, err
}

// confirm must follow the commit of the cursor: a source discards whatever is confirmed.
func (p *pass) confirm(ctx context.Context, cursor connector.Cursor) error {
	if c, ok := p.table.(connector.Confirmer); ok {
		if err := c.Confirm(ctx, cursor); err != nil {
			return &engine.SourceError{Err: err}
		}
	}
	return nil
}
