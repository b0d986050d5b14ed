package query

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A Referrer is a record that refers to another, and the fields in which it does.
type Referrer struct {
	Label
	Fields []string
}

// Referrers yields the records after an id that refer to one, oldest first.
// It leaves out those that the viewer does not reach, or that do so in a masked field.
func (r *Reader) Referrers(ctx context.Context, domain, name string, after model.RecordID) iter.Seq2[Referrer, error] {
	target, err := r.find(ctx, domain, name)
	return paged(func(last *golden.Record) ([]*golden.Record, error) {
		if err != nil || !r.seesReferencesTo(domain) {
			return nil, err
		}
		from := after
		if last != nil {
			from = last.ID
		}
		ids, err := r.store.Referrers(ctx, target.Target(), from, pageSize)
		if err != nil {
			return nil, err
		}
		found, err := r.store.Skim(ctx, ids)
		return slices.SortedFunc(maps.Values(found), func(a, b *golden.Record) int { return cmp.Compare(a.ID, b.ID) }), err
	}, func(rec *golden.Record) (Referrer, bool) {
		shown := r.referrer(rec, target.ID.String())
		return shown, len(shown.Fields) > 0
	})
}

func (r *Reader) seesReferencesTo(domain string) bool {
	leadsThere := func(f *model.Field) bool { return f.To == domain && r.Sees(f) }
	return slices.ContainsFunc(r.domains(), func(d *model.Domain) bool {
		return slices.ContainsFunc(d.Own(), func(f *model.Field) bool { return leadsThere(f) || slices.ContainsFunc(f.Items, leadsThere) })
	})
}

func (r *Reader) referrer(rec *golden.Record, target string) Referrer {
	d := r.view.Model.DomainByID(rec.Domain)
	if d == nil || !r.viewer.Reaches(d.Name) {
		return Referrer{}
	}
	shown := Referrer{Label: r.label(d, rec)}
	for _, f := range d.Own() {
		if slices.ContainsFunc(r.value(f, rec.Field(f.ID).Value).Targets(), func(l *Label) bool { return l.ID == target }) {
			shown.Fields = append(shown.Fields, f.Name)
		}
	}
	return shown
}
