package deliver

import (
	"context"
	"slices"
	"time"

	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/model"
)

// Orderly is a Worker for a sync, whose outcome must not depend on which source is the quicker: a plan could
// not foretell it. It takes turns with other sources where a Worker would race them.
type Orderly struct{ *Worker }

// Step is like that of a Worker.
func (o Orderly) Step(ctx context.Context) (next time.Time, err error) {
	o.streak = 0 // Whose turn it is may change with each batch.
	if err := o.settle(ctx); err != nil {
		return next, err
	}
	return o.port.EachMapping(ctx, func(ctx context.Context, v engine.View, m *model.Mapping) (time.Time, error) {
		// Requests in flight are those of a process that has ended, and a read may have to look for their rows.
		if !v.Mappings[m.ID].HasFlights && (awaitsReads(v) || awaitsTurn(v, m, o.port.Now())) {
			return time.Time{}, nil
		}
		return o.attend(ctx, v, m)
	})
}

// awaitsReads reports whether a source has yet to have its say. A row that was created before that would
// keep what `on_create` or `send_when` made of a value that then lost. One that has failed is not waited for.
func awaitsReads(v engine.View) bool {
	return slices.ContainsFunc(v.Model.Mappings(), func(m *model.Mapping) bool {
		return v.Asked(m) && v.Mappings[m.ID].ReadFailure == nil
	})
}

// awaitsTurn reports whether a mapping has rows to read again that must wait for another mapping of its domain.
// They may be new rows that a write there is about to let in, and the first of those decides their conflicts.
// So writes come first, and then such reads in config order. Nobody waits for a source that fails.
func awaitsTurn(v engine.View, m *model.Mapping, now time.Time) bool {
	if !v.Mappings[m.ID].HasRereads || !v.MayCheck(m) {
		return false
	}
	own := slices.Index(m.Domain.Mappings, m)
	for i, other := range m.Domain.Mappings {
		s := v.Mappings[other.ID]
		switch checks := s.HasRereads && v.MayCheck(other); {
		case i == own, other.IsChannel(), s.WriteFailure != nil, v.NotBefore(other.Source, nil, now).After(now):
		case s.HasFlights, checks && i < own, !checks && s.HasDue && v.MayWrite(other) && !s.HasDoubts:
			return true
		}
	}
	return false
}
