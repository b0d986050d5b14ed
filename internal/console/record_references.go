package console

import (
	"slices"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/query"
)

// A referenceList is a page of the records at the other end of references, each with the fields that have those.
type referenceList struct {
	Records []query.Referrer
	recordPager
}

// listTargets takes a record whose values have been entitled.
func listTargets(v *visit, rec query.Record) (referenceList, error) {
	start, err := placeIn[uint32](v, "targets")
	if err != nil {
		return referenceList{}, err
	}
	var all []query.Referrer
	places := map[string]int{}
	for _, f := range rec.Fields {
		for _, target := range f.Value.Targets() {
			if _, known := places[target.ID]; !known {
				places[target.ID], all = len(all), append(all, query.Referrer{Label: *target})
			}
			if known := &all[places[target.ID]]; !slices.Contains(known.Fields, f.Name) {
				known.Fields = append(known.Fields, f.Name)
			}
		}
	}
	var next string
	end := min(int(start)+referencesPageSize, len(all))
	if end < len(all) {
		next, err = api.NewCursor("targets", end)
	}
	return referenceList{all[min(int(start), end):end], newRecordPager(v, "targets", next)}, err
}

func listReferrers(v *visit, q *query.Reader, rec query.Record) (referenceList, error) {
	start, err := placeIn[query.Place](v, "referrers")
	if err != nil {
		return referenceList{}, err
	}
	page, end, err := q.Referrers(v.ctx, rec.Domain, rec.ID, start, referencesPageSize)
	var next string
	if end != (query.Place{}) {
		next, err = api.NewCursor("referrers", end)
	}
	return referenceList{page, newRecordPager(v, "referrers", next)}, err
}
