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
	if err := o.settle(ctx); err != nil {
		return next, err
	}
	return o.port.EachMapping(ctx, func(ctx context.Context, v engine.View, m *model.Mapping) (time.Time, error) {
		// Requests in flight are those of a process that has ended, and a read may have to look for their rows.
		if !v.Mappings[m.ID].HasFlights && (awaitsReads(v) || awaitsChecks(v, m, o.port.Now())) {
			return time.Time{}, nil
		}
		return o.attend(ctx, v, m)
	})
}

// awaitsReads reports whether a source has yet to have its say. A row that was created before that would
// keep what `on_create` or `send_when` made of a value that then lost. Nobody waits for a source that fails.
func awaitsReads(v engine.View) bool {
	return slices.ContainsFunc(v.Model.Mappings(), func(m *model.Mapping) bool {
		return v.Asked(m) && v.Mappings[m.ID].ReadFailure == nil
	})
}

// awaitsChecks reports whether a mapping has rows to read again, and one before it in the config has too.
// They may be new rows of one record, of which the first decides the conflicts.
func awaitsChecks(v engine.View, m *model.Mapping, now time.Time) bool {
	before := m.Domain.Mappings[:slices.Index(m.Domain.Mappings, m)]
	return v.Mappings[m.ID].HasRereads && slices.ContainsFunc(before, func(other *model.Mapping) bool {
		s := v.Mappings[other.ID]
		return s.HasRereads && v.MayCheck(other) && s.WriteFailure == nil && !v.NotBefore(other.Source, nil, now).After(now)
	})
}
