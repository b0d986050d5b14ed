package query

import (
	"context"
	"math"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A Referrer is a record that refers to another, and the fields in which it does.
type Referrer struct {
	Label
	Fields []string
}

// referrerStretch is how many of a record's referrers one page looks through.
const referrerStretch = 2000

// Referrers returns a page of the records that refer to one, oldest first, and the place of the next, which is zero
// at the end. It leaves out those that the viewer does not reach, or that do so in a masked field, so a page may be short.
//
// A place is the number of a stretch and the last record that was shown. One that bounded the search by an id would
// let a viewer find the ids of those that are left out.
func (r *Reader) Referrers(ctx context.Context, domain, name string, start Place, limit int) (page []Referrer, next Place, _ error) {
	target, err := r.find(ctx, domain, name)
	if err != nil || !r.seesReferencesTo(domain) {
		return nil, Place{}, err
	}
	stretch, after := min(max(start[0], 0), math.MaxInt32), model.RecordID(start[1])
	ids, err := r.store.ReferrersFrom(ctx, target.Target(), stretch*referrerStretch, referrerStretch+1)
	if err != nil {
		return nil, Place{}, err
	}
	goesOn := len(ids) > referrerStretch
	ids = slices.DeleteFunc(ids[:min(len(ids), referrerStretch)], func(id model.RecordID) bool { return id <= after })
	for some := range slices.Chunk(ids, pageSize) {
		found, err := r.store.Skim(ctx, some)
		if err != nil {
			return nil, Place{}, err
		}
		for _, id := range some {
			shown := r.referrer(found[id], target.ID.String())
			if len(shown.Fields) == 0 {
				continue
			}
			if len(page) == limit {
				return page, Place{stretch, int64(after)}, nil
			}
			page, after = append(page, shown), id
		}
	}
	if goesOn {
		next = Place{stretch + 1, int64(after)}
	}
	return page, next, nil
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
