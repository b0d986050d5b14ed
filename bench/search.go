package main

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// searches are the queries that are timed. The last three use a field that is not indexed.
func searches() []url.Values {
	return []url.Values{
		{},
		{"search": {"crm:777"}},
		{"search": {"muller fran"}},
		{"search": {"okafor777"}},
		{"search": {"m"}, "count": {"true"}},
		{"filter": {"credit_limit between 100 and 100.99"}},
		{"filter": {"last_name starts_with lind and credit_limit > 49000"}, "count": {"true"}},
		{"filter": {"email contains 777@"}, "count": {"true"}},
		{"sort": {"-@updated"}},
		{"sort": {"email"}, "search": {"priya"}},
		{"sort": {"last_name,-credit_limit"}},
		{"filter": {"city = Lyon"}},
		{"filter": {"city = Atlantis"}},
		{"sort": {"born"}},
	}
}

// measureSearch syncs the customers with four of their fields in the index, builds that again, and times searches over HTTP.
func measureSearch(ctx context.Context, out io.Writer, t trial) error {
	indexed := strings.NewReplacer("    fields:\n", "    title: [first_name, last_name]\n    fields:\n",
		"credit_limit: decimal", "credit_limit: {type: decimal, search: true}").Replace(syncConfig)
	if err := t.prepareSync(ctx, indexed); err != nil {
		return err
	}
	first, err := t.sync(ctx)
	if err != nil {
		return err
	}
	unchanged, err := t.sync(ctx)
	if err != nil {
		return err
	}
	size, err := t.dropIndex(ctx)
	if err != nil {
		return err
	}
	rebuild, err := t.sync(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%d records\nfirst sync, with the index: %s\nunchanged sync: %s\nthe same, building the index: %s, %d MB at most\nindex: %d bytes a record\n\n",
		t.rows, first, unchanged, rebuild, rebuild.peakRSS/1e6, size/int64(t.rows))
	return errors.Join(t.serveSearches(ctx, out), t.checkSources(ctx))
}

// dropIndex returns how many bytes of the store's file that frees.
func (t trial) dropIndex(ctx context.Context) (size int64, err error) {
	db, err := sql.Open("sqlite", t.path("hub.db"))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if _, err := db.ExecContext(ctx, "VACUUM; DELETE FROM search_head; DELETE FROM search_segments; DELETE FROM search_blocks"); err != nil {
		return 0, err
	}
	err = db.QueryRowContext(ctx, "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size").Scan(&size)
	return size, err
}

// serveSearches pauses the sources, so that the searches have serve to themselves.
func (t trial) serveSearches(ctx context.Context, out io.Writer) error {
	token, err := t.createToken(ctx, "bench", "reader")
	if err := cmp.Or(err, runToEnd(t.command(ctx, "pause", "--all"))); err != nil {
		return err
	}
	_, err = t.whileServing(ctx, func(ctx context.Context, n *node) error {
		return timeSearches(ctx, out, caller{n.url, token, http.DefaultClient})
	})
	return err
}

func timeSearches(ctx context.Context, out io.Writer, c caller) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "median of 7\ton the page\ttotal\tquery")
	for _, q := range searches() {
		var page struct {
			Records []struct{}
			Total   json.RawMessage
		}
		times := make([]time.Duration, 7)
		for i := range times {
			began := time.Now()
			if err := c.call(ctx, "GET", "/v1/domains/customer/records?"+q.Encode(), nil, &page); err != nil {
				return err
			}
			times[i] = time.Since(began)
		}
		slices.Sort(times)
		fmt.Fprintf(w, "%.1f ms\t%d\t%s\t%v\n", times[len(times)/2].Seconds()*1e3, len(page.Records), page.Total, q)
	}
	return w.Flush()
}
