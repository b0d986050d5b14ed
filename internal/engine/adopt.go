package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// Adopted reports whether the store's config is the engine's.
func (e *Engine) Adopted(ctx context.Context) (bool, error) {
	head, err := e.store.ReadHead(ctx)
	return head.Config == e.config, err
}

// Adopt makes the engine's config that of the store, and queues the work that brings the records in
// line with it. Every process with another config fails at its next write.
func (e *Engine) Adopt(ctx context.Context) error {
	return e.store.Update(ctx, func(ctx context.Context, tx *store.Tx) error {
		if tx.Head.Config == e.config {
			return nil
		}
		b, err := e.binding(ctx, tx.Reader, tx.Head.Catalog)
		if err != nil {
			return err
		}
		for i := range b.catalog.Mappings {
			if err := adoptMapping(ctx, tx, model.MappingID(i+1), b); err != nil {
				return err
			}
		}
		if !e.alerts {
			if err := tx.ClearAlerts(ctx); err != nil {
				return err
			}
		}
		// A webhook that comes or goes means nothing to the records.
		if tx.Head.Config != 0 && tx.Head.Config != e.config^alertsBit {
			if err := tx.PutJob(ctx, store.Job{Kind: store.RevisitDomain}); err != nil {
				return err
			}
		}
		tx.Head.Config = e.config
		return tx.SaveCatalog(ctx, b.catalog.WithRows(b.model))
	})
}

func adoptMapping(ctx context.Context, tx *store.Tx, id model.MappingID, b *binding) error {
	if m := b.model.MappingByID(id); m != nil {
		if m.Rows() != b.catalog.Mapping(id).Rows {
			if err := refuseIfKnown(ctx, tx, m); err != nil {
				return err
			}
		}
		return tx.ChangeState(ctx, id, func(*store.MappingState) {})
	}
	if err := tx.ChangeState(ctx, id, func(s *store.MappingState) { *s = store.MappingState{} }); err != nil {
		return err
	}
	return tx.PutJob(ctx, store.Job{Kind: store.ForgetMapping, Subject: int64(id)})
}

// refuseIfKnown keeps the keys of one table from being taken for those of another.
func refuseIfKnown(ctx context.Context, tx *store.Tx, m *model.Mapping) error {
	for from := (golden.RowKey{Mapping: m.ID}); ; {
		page, err := tx.KeyPage(ctx, from, BatchSize)
		if slices.ContainsFunc(page, func(k golden.KeyChange) bool { return k.Record != 0 }) {
			return fmt.Errorf("mapping %s has rows linked under another table or key, whose keys would be misread\n"+
				"  change it back; or give the mapping a new name and `domain: %s`, to have its rows matched afresh", m, m.Domain.Name)
		}
		if err != nil || len(page) < BatchSize {
			return err
		}
		from.Key = page[len(page)-1].Key + "\x00"
	}
}
