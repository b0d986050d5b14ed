package console_test

import (
	"math"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/api/apitest"
)

// pageTarget is how long a page may take.
const pageTarget = 200 * time.Millisecond

// A measuredPage is an address, and texts that show the answer to be the real page. With a form, it is posted.
type measuredPage struct {
	name, address string
	form          url.Values
	texts         []string
}

// BenchmarkPages asks a large store for every page, and fails if any one answer misses the target.
func BenchmarkPages(b *testing.B) {
	s := startLarge(b)
	admin := signedIn(b, s, s.Admin.Token)
	for _, p := range slices.Concat(adminPages(), recordPages(b, s), casePages(admin), runPages(admin)) {
		b.Run(p.name, func(b *testing.B) {
			v := &visitor{t: b, base: admin.base, Client: admin.Client}
			ask := func() shown { return v.get(p.address) }
			if p.form != nil {
				ask = func() shown { return v.post(p.address, p.form) }
			}
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				page := ask()
				times = append(times, time.Since(began))
				page.at(p.address).want(http.StatusOK).reads(p.texts...)
			}
			slices.Sort(times)
			median, slowest := times[len(times)/2], times[len(times)-1]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(math.Round(median.Seconds()*1000), "median-ms")
			b.ReportMetric(math.Round(slowest.Seconds()*1000), "slowest-ms")
			if slowest >= pageTarget {
				b.Errorf("%s took up to %v, with a median of %v; the target is under %v", p.address, slowest, median, pageTarget)
			}
		})
	}
}

func measured(name, address string, texts ...string) measuredPage {
	return measuredPage{name: name, address: address, texts: texts}
}

func adminPages() []measuredPage {
	return []measuredPage{
		measured("overview/day", "/console/", "50,000 open cases", "100,001&#43; owed"),
		measured("overview/hour", "/console/?last=hour", "50,000 open cases"),
		measured("model", "/console/model/contact", "employer"),
		measured("tokens/list", "/console/tokens", "steward"),
		measured("tokens/new", "/console/tokens/new", "New token"),
		measured("audit/all", "/console/audit", "robot", "Older"),
		measured("audit/actor", "/console/audit?actor=robot&action=edit", "robot api edit contact"),
		measured("audit/rare", "/console/audit?action=erase", "No such entry so far", "Older"),
		measured("audit/since", "/console/audit?since=2999-01-01", "No such entry"),
	}
}

func recordPages(b *testing.B, s *apitest.Site) []measuredPage {
	b.Helper()
	find := func(domain, row string) string {
		var rec struct{ ID string }
		s.Admin.Get("/v1/domains/" + domain + "/records/" + row).Want(http.StatusOK).Into(&rec)
		return "/console/records/" + domain + "/" + rec.ID
	}
	const list = "/console/records/contact"
	contact, other, company := find("contact", "crm:500001"), find("contact", "crm:500002"), find("company", "crm:1")
	filter := func(field, op, value string) string {
		return list + "?" + url.Values{"field": {field}, "op": {op}, "value": {value}}.Encode()
	}
	return []measuredPage{
		measured("records/all", list, "1,000,000 records", "c1@example.com"),
		measured("records/search-rare", list+"?q=c500001", "1 record", "c500001@example.com"),
		measured("records/search-common", list+"?q=given", "records Export these", "c1@example.com"),
		measured("records/sort", list+"?sort=-name", "1,000,000 records", "Given996"),
		measured("records/sort-changed", list+"?sort=-@updated", "1,000,000 records", "@example.com"),
		measured("records/filter-equal", filter("email", "=", "c500001@example.com"), "1 record", "Town"),
		measured("records/filter-unindexed", filter("credit", ">=", "99000"), "records Export these", "@example.com"),
		measured("records/filter-contains", filter("email", "contains", "99999"), "c99999@example.com", "c999999@example.com"),
		measured("records/search-filter-sort", filter("city", "=", "Town 17")+"&q=given1&sort=name", "Export these", "Town 17 "),
		measured("records/ended", list+"?life=ended", "No record matches"),
		measured("record/plain", contact, "c500001@example.com", "Timeline"),
		measured("record/versions-and-referrers", company, "Version 2001", "take 2000", "contact · employer"),
		measured("record/earlier-version", company+"?at=1000", "take 999"),
		measured("steward/edit", contact+"/edit", "Edit contact", "employer"),
		measured("steward/edit-versions", company+"/edit", "Edit company", "take 2000"),
		measured("steward/end", company+"/end", "End company"),
		measured("steward/restore", contact+"/restore", "Restore contact"),
		measured("steward/unlink", contact+"/unlink", "Unlink contact", "500001"),
		measured("steward/merge-find", contact+"/merge", "Merge contact"),
		measured("steward/merge-pick", contact+"/merge?other="+path.Base(other), "c500001@example.com", "c500002@example.com"),
		measured("steward/split", company+"/split", "Split company"),
		measured("steward/erase", contact+"/erase", "Erase contact"),
	}
}

func casePages(admin *visitor) []measuredPage {
	const inbox = "/console/cases"
	first := func(cause string) string {
		return admin.get(inbox + "?cause=" + cause).capture(`class="what"><a href="([^"]+)"`)
	}
	duplicate := first("duplicate")
	invalid, _, _ := strings.Cut(first("invalid"), "?")
	record := admin.get(duplicate).capture(`href="/console/records/contact/(\w+)"`)
	return []measuredPage{
		measured("cases/all", inbox, "All 50,000"),
		measured("cases/next-page", admin.get(inbox).nextLink(), "All 50,000", "First page"),
		measured("cases/cause", inbox+"?cause=duplicate", "All 10,000"),
		measured("cases/domain-and-source", inbox+"?domain=contact&source=crm", "All 50,000"),
		measured("cases/none", inbox+"?source=erp", "No open case fits"),
		measured("cases/record", inbox+"?record="+record, "All 1 "),
		measured("cases/closed", inbox+"?state=closed", "What has been decided"),
		{"cases/confirm-all", inbox + "?cause=invalid", url.Values{"all": {""}, "action": {"dismiss"}}, []string{"Dismiss: 4,000 cases", "about the others afterwards"}},
		measured("case/duplicate", duplicate, "c1@example.com", " II"),
		measured("case/invalid", invalid, "not an e-mail address"),
		measured("case/edit", invalid+"/edit", "Edit and retry"),
	}
}

func runPages(admin *visitor) []measuredPage {
	const list = "/console/runs"
	huge := admin.get(list + "?source=crm/contact").runLink("Read of crm/contact")
	parents, edit := admin.get(list+"?source=crm/company").runLink("Read of crm/company"), admin.get(list).runLink("Steward")
	return []measuredPage{
		measured("runs/all", list, "Steward", "Older"),
		measured("runs/source", list+"?source=crm", "Read of crm/contact", "1,000,000"),
		measured("runs/none", list+"?source=erp", "No runs of erp so far", "Older"),
		measured("run/small", edit, "take 2000"),
		measured("run/huge", huge, "1,000,000 changes", "first 500 events", "Cases opened", "c1@example.com"),
		measured("run/huge-next-page", admin.get(huge).nextLink(), "1,000,000 changes", "c55@example.com"),
		measured("undo/small", edit+"/undo", "1 value put back"),
		measured("undo/huge", huge+"/undo", "all of its 1,000,000 changes", "records ended"),
		measured("undo/referred-to", parents+"/undo", "all of its 1,000 changes", "Kept as it is"),
	}
}
