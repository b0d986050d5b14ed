package console

import "github.com/syncline/syncline/internal/api"

// An olderPager leads through a list that starts with the newest. The template "older" shows it.
type olderPager struct {
	// Newest and Older are the addresses of other pages, if there are any.
	Newest, Older string
	// Short says that the page has stopped looking before it was full.
	Short bool
}

// pageOlder takes the place of the next page in a list, which is zero at the end.
func pageOlder[P comparable](v *visit, list string, next P, hasRoom bool) (p olderPager, _ error) {
	path, q := v.Request.URL.Path, v.Request.URL.Query()
	if q.Has("cursor") {
		q.Del("cursor")
		p.Newest = path + "?" + q.Encode()
	}
	var end P
	if next == end {
		return p, nil
	}
	cursor, err := api.NewCursor(list, next)
	q.Set("cursor", cursor)
	p.Older, p.Short = path+"?"+q.Encode(), hasRoom
	return p, err
}
