package sqldb

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/connectors/pglog"
)

// A postgresSource can follow its tables by logical replication.
type postgresSource struct {
	*source
	// replicates is the default for the mappings.
	replicates bool
}

// A replicatedTable learns from the server's log which rows have changed, and leaves it to the hub to get them.
type replicatedTable struct {
	*table
}

var (
	_ connector.Detacher  = postgresSource{}
	_ connector.Feed      = replicatedTable{}
	_ connector.Confirmer = replicatedTable{}
	_ connector.Watcher   = replicatedTable{}
)

// isReplication reads the setting "capture".
func isReplication(capture string, fallback bool) (bool, error) {
	switch capture {
	case "":
		return fallback, nil
	case "poll", "replication":
		return capture == "replication", nil
	default:
		return false, &connector.Problem{
			Setting: "capture",
			What:    fmt.Sprintf("there is no capture %q", capture),
			Remedy:  "write capture: poll or capture: replication",
		}
	}
}

// Table implements [connector.Source].
func (src postgresSource) Table(spec connector.TableSpec) (connector.Table, error) {
	var settings struct {
		Table   string `yaml:"table"`
		Capture string `yaml:"capture"`
	}
	if err := spec.Settings.Decode(&settings); err != nil {
		return nil, err
	}
	t, err := src.table(settings.Table, spec)
	if err != nil {
		return nil, err
	}
	if replicates, err := isReplication(settings.Capture, src.replicates); err != nil {
		return nil, err
	} else if !replicates {
		return t.polled(), nil
	}
	// No stamp is read, so none needs an index or a partner in each child table.
	t.spec.ChangedAt = ""
	followed := []pglog.Table{{Schema: t.name.schema, Name: t.name.table, Key: spec.Key}}
	for _, c := range t.children {
		c.spec.ChangedAt = ""
		followed = append(followed, pglog.Table{Schema: c.name.schema, Name: c.name.table, Key: c.parent})
	}
	t.feed = src.slot.Follow(followed...)
	return replicatedTable{t}, nil
}

// Close implements [connector.Source].
func (src postgresSource) Close() error {
	src.slot.Close()
	return src.source.Close()
}

// Attachments implements [connector.Detacher].
func (src postgresSource) Attachments(ctx context.Context) ([]connector.Attachment, error) {
	all, err := src.slot.Attachments(ctx)
	return all, src.explain(ctx, err)
}

// Detach implements [connector.Detacher].
func (src postgresSource) Detach(ctx context.Context) error {
	return src.explain(ctx, src.slot.Detach(ctx))
}

// explain is for the errors of the slot, which may be nil.
func (src *source) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return explain(ctx, src.dialect, err)
}

// Check implements [connector.Checker].
func (t replicatedTable) Check(ctx context.Context, ops []connector.Op) ([]connector.Problem, error) {
	problems, err := t.table.Check(ctx, ops)
	if err != nil {
		return nil, err
	}
	more, err := t.feed.Check(ctx)
	// Both tell of a missing table, and the first knows the nearest name.
	more = slices.DeleteFunc(more, func(p connector.Problem) bool {
		return slices.ContainsFunc(problems, func(known connector.Problem) bool { return known.What == p.What })
	})
	return append(problems, more...), t.explain(ctx, err)
}

// Position implements [connector.Feed].
func (t replicatedTable) Position(ctx context.Context) (connector.Cursor, error) {
	cursor, err := t.feed.Position(ctx)
	return cursor, t.explain(ctx, err)
}

// Changes implements [connector.Feed].
func (t replicatedTable) Changes(ctx context.Context, after connector.Cursor) (connector.Page, error) {
	page, err := t.feed.Changes(ctx, after)
	if err != nil {
		return connector.Page{}, t.explain(ctx, err)
	}
	keys := slices.Concat(page.Keys, page.Parents)
	if len(page.Parents) > 0 {
		respelled, err := withSession(ctx, t.dialect, func(s *session) ([]connector.Key, error) { return t.respell(ctx, s, page.Parents) })
		if err != nil {
			return connector.Page{}, err
		}
		keys = append(keys, respelled...)
	}
	slices.Sort(keys)
	return connector.Page{Touched: slices.Compact(keys), Next: page.Next, CaughtUp: page.CaughtUp}, nil
}

// respell returns the keys of the rows that the database takes some keys for. A child may name its parent in
// another case, or with another number of decimals.
func (t replicatedTable) respell(ctx context.Context, s *session, keys []connector.Key) ([]connector.Key, error) {
	l, err := t.layout(ctx, s)
	if err != nil || !slices.ContainsFunc(l.key, func(c *column) bool { return c.Type != connector.TypeInteger }) {
		return nil, err
	}
	l.selectRows = l.selecting(l.key)
	results, err := s.run(ctx, l.lookUp(keys, "").queries...)
	if err != nil && l.dialect.blame(err) == faultData {
		// A child of another type may hold what is no key at all. Such a child is paired by its exact text.
		return nil, nil
	}
	var found []connector.Key
	for _, res := range results {
		found = append(found, each(res.rows, keyOf)...)
	}
	return found, err
}

// leaveOutEchoes spares the feed the changes that the receipts will tell of. Through a rule, a write may have changed another row.
func (tx *transaction) leaveOutEchoes() (takeBack func()) {
	if tx.feed == nil || tx.opaque() {
		return func() {}
	}
	keys := make([]connector.Key, 0, len(tx.steps))
	for _, st := range tx.steps {
		if st.NoEcho && st.Op != connector.Cleanup && st.verdict.Status == connector.Applied && st.result.affected == 1 {
			keys = append(keys, cmp.Or(st.verdict.Row.Key, st.Key))
		}
	}
	return tx.feed.LeaveOut(tx.id, keys)
}

// Confirm implements [connector.Confirmer].
func (t replicatedTable) Confirm(ctx context.Context, upTo connector.Cursor) error {
	return t.feed.Confirm(ctx, upTo)
}

// Watch implements [connector.Watcher].
func (t replicatedTable) Watch(ctx context.Context, wake func()) { t.feed.Watch(ctx, wake) }
