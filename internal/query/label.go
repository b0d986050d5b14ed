package query

import (
	"context"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A Label is what it takes to name a record to a person.
type Label struct {
	// Domain is empty for a record that the viewer does not reach, or that the store does not have.
	Domain, ID, Title string
	Ended             bool
}

// Labels returns one for each of some golden ids, of whichever domains. It does not follow a merge.
func (r *Reader) Labels(ctx context.Context, ids ...string) (map[string]Label, error) {
	labels := make(map[string]Label, len(ids))
	var wanted []model.RecordID
	for _, name := range ids {
		if id, ok := model.ParseRecordID(name); ok && labels[name].ID == "" {
			wanted = append(wanted, id)
		}
		labels[name] = Label{ID: name}
	}
	found, err := r.store.Skim(ctx, wanted)
	for id, rec := range found {
		if d := r.view.Model.DomainByID(rec.Domain); d != nil && r.viewer.Reaches(d.Name) {
			labels[id.String()] = r.label(d, rec)
		}
	}
	return labels, err
}

func (r *Reader) label(d *model.Domain, rec *golden.Record) Label {
	return Label{Domain: d.Name, ID: rec.ID.String(), Title: r.title(d, rec), Ended: rec.Ended}
}

// Entitle completes the [Value.Target] of every reference in some values and their items, with one read.
// Until then, a target has only its domain and id.
func (r *Reader) Entitle(ctx context.Context, values ...Value) error {
	var targets []*Label
	for _, v := range values {
		targets = v.appendTargets(targets)
	}
	labels, err := r.Labels(ctx, namesOf(targets, func(l *Label) string { return l.ID })...)
	for _, target := range targets {
		*target = labels[target.ID]
	}
	return err
}

// Targets returns those of all references in a value and its items.
func (v Value) Targets() []*Label { return v.appendTargets(nil) }

func (v Value) appendTargets(targets []*Label) []*Label {
	if v.target != nil {
		targets = append(targets, v.target)
	}
	for _, item := range v.items {
		targets = item.appendTargets(targets)
	}
	for _, f := range v.fields {
		targets = f.Value.appendTargets(targets)
	}
	return targets
}

// Values returns the value of each field.
func (fs RecordFields) Values() []Value {
	values := make([]Value, len(fs))
	for i, f := range fs {
		values[i] = f.Value
	}
	return values
}

// Values returns the old and new values of the field, or of the items that differ.
func (c Change) Values() []Value {
	if len(c.Items) == 0 {
		return []Value{c.Old, c.New}
	}
	var values []Value
	for _, item := range c.Items {
		values = append(values, item.Key, item.Old, item.New)
	}
	return values
}
