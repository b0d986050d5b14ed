package hub

import (
	"context"
	"errors"
	"log/slog"

	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/ops"
	"github.com/syncline/syncline/internal/query"
)

// Query returns a reader of records, their history, cases and runs, for one request.
func (h *Hub) Query(ctx context.Context) (*query.Reader, error) {
	q, _, err := h.query(ctx)
	return q, err
}

func (h *Hub) query(ctx context.Context) (*query.Reader, engine.View, error) {
	v, err := h.engine.View(ctx)
	if err != nil {
		return nil, v, err
	}
	return query.NewReader(h.config, h.store.Reader, v), v, nil
}

// Status returns how each mapping stands, in config order.
func (h *Hub) Status(ctx context.Context) ([]query.Status, error) {
	q, err := h.Query(ctx)
	if err != nil {
		return nil, err
	}
	return q.Status(ctx, h.engine.Now())
}

// Check tells what would stand in the way of a config, and changes nothing. It needs no open Hub,
// since a store that cannot be opened is one of the things that it reports.
func Check(ctx context.Context, cfg *config.Config, log *slog.Logger) (store ops.Checked, rest []ops.Checked, err error) {
	v, storeErr := peek(ctx, cfg, log)
	if storeErr != nil {
		v = engine.View{}
		v.Model, v.Catalog = cfg.Model.Bind(model.Catalog{})
	}
	return ops.CheckStore(cfg, storeErr), append(ops.CheckMappings(ctx, cfg, v), ops.CheckRules(cfg, v)...), ctx.Err()
}

func peek(ctx context.Context, cfg *config.Config, log *slog.Logger) (engine.View, error) {
	if err := checkWritable(ctx, cfg); err != nil {
		return engine.View{}, err
	}
	h, err := Open(ctx, cfg, ToRead, log)
	if err != nil {
		return engine.View{}, err
	}
	v, err := h.engine.View(ctx)
	return v, errors.Join(err, h.Close())
}
