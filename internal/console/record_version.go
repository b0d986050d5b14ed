package console

import (
	"cmp"
	"fmt"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// A versionPage sets a record as it was against what it is now.
type versionPage struct {
	Then, Now  query.Record
	Path, List string
	Lines      []versionLine
	// Older and Newer are the addresses of the versions beside it, if there are any.
	Older, Newer string
}

type versionLine struct {
	Name      string
	Then, Now query.Value
	Changed   bool
}

func versionPath(rec query.Record, v golden.Version) string {
	return fmt.Sprintf("%s?at=%d", recordPath(rec.Domain, rec.ID), v)
}

func showVersion(v *visit, q *query.Reader, d *model.Domain, id, at string) error {
	moment, err := query.ParseMoment(at)
	if err != nil {
		return err
	}
	page := versionPage{Path: recordPath(d.Name, id), List: listPath(d.Name)}
	if page.Then, err = q.Record(v.ctx, d.Name, id, moment); err != nil {
		return err
	}
	if page.Now, err = q.Record(v.ctx, d.Name, id, query.Moment{}); err != nil {
		return err
	}
	if page.Now.Erased {
		return v.redirect(page.Path)
	}
	if err := q.Entitle(v.ctx, append(page.Then.Fields.Values(), page.Now.Fields.Values()...)...); err != nil {
		return err
	}
	for _, f := range d.Own() {
		then, now := page.Then.Fields.Get(f.Name), page.Now.Fields.Get(f.Name)
		page.Lines = append(page.Lines, versionLine{f.Name, then, now, then.String() != now.String()})
	}
	if page.Then.Version > 1 {
		page.Older = versionPath(page.Now, page.Then.Version-1)
	}
	if page.Then.Version < page.Now.Version {
		page.Newer = versionPath(page.Now, page.Then.Version+1)
	}
	return v.render("record_version", fmt.Sprintf("%s, version %d", cmp.Or(page.Then.Title, id), page.Then.Version), page)
}
