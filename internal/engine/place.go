package engine

import (
	"context"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// NotePlace stores whether the linked rows of some mappings were found where those now point.
func (p *Port) NotePlace(ctx context.Context, found bool, mappings ...*model.Mapping) error {
	return p.update(ctx, func(ctx context.Context, t *txn) error {
		catalog := t.catalog
		for _, m := range mappings {
			// Whoever has resumed the mapping so far did not know of this place, or has had their answer.
			if err := t.ChangeState(ctx, m.ID, func(s *store.MappingState) { s.AcceptTypes = false }); err != nil {
				return err
			}
			catalog = catalog.WithPlace(m, found)
		}
		return t.SaveCatalog(ctx, catalog)
	})
}

// AcceptPlace has the mappings that were stopped at what may be an old copy take that for their database, when next read.
func (e *Engine) AcceptPlace(ctx context.Context, ids []model.MappingID) error {
	return e.update(ctx, func(ctx context.Context, t *txn) error {
		for _, id := range ids {
			if err := t.ChangeState(ctx, id, func(s *store.MappingState) { s.AcceptTypes = isStopped(s) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func isStopped(s *store.MappingState) bool { return s.ReadFailure != nil && s.ReadFailure.Stopped }

// RenameColumn has what links remember of one column of a mapping be about another.
func (p *Port) RenameColumn(ctx context.Context, id model.MappingID, old, renamed model.ColumnID) error {
	return p.update(ctx, func(ctx context.Context, t *txn) error {
		// Without their memory, the links seemed to be owed the field.
		if err := t.PutJob(ctx, store.Job{Kind: store.RevisitDomain, Subject: int64(t.model.MappingByID(id).Domain.ID)}); err != nil {
			return err
		}
		return t.SaveCatalog(ctx, t.catalog.WithColumnRenamed(id, old, renamed))
	})
}
