package console_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/api/apitest"
	"github.com/syncline/syncline/internal/auth"
)

// In this site every masked value has "hush" in it, every value of a firm "yonder", and every text markup.
const guardedConfig = `
version: 1
domains:
  firm: {title: [name], on_invalid: review, match: [{exact: [name]}], fields: {name: {type: text, required: true}, city: text}}
  person:
    title: [name, pass]
    on_invalid: review
    fields:
      name: text
      pass: {type: text, masked: true, max_length: 40}
      mail: {type: email, masked: true}
      firm: {type: ref, to: firm}
      town: {type: text, follows: firm.city}
      cards: {type: collection, key: [kind], fields: {kind: text, number: {type: text, masked: true}, issuer: {type: ref, to: firm}}}
    match:
      - exact: [mail]
sources:
  crm:
    connector: sqlite
    dsn: rows.db
    poll: 1h
    mappings:
      firm: {table: firms, key: id, fields: {name: name, city: city}}
      person:
        table: people
        key: id
        approve: {update: [mail]}
        fields:
          name: name
          pass: pass
          mail: mail
          firm: firm
          cards: {table: cards, parent: person, fields: {kind: kind, number: number, issuer: issuer}}
  erp:
    connector: sqlite
    dsn: rows.db
    poll: 1h
    mappings:
      person: {table: staff, key: id, fields: {name: name, pass: pass, firm.name: company}}
`

const (
	markup     = `"><xmp a=`
	guardedSQL = `
CREATE TABLE firms (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, pass TEXT, mail TEXT, firm INTEGER);
CREATE TABLE cards (id INTEGER PRIMARY KEY, person INTEGER, kind TEXT, number TEXT, issuer INTEGER);
CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, pass TEXT CHECK (length(pass) < 20), company TEXT);
INSERT INTO firms VALUES (1, 'yonder one ~', 'Oslo'), (2, 'yonder two ~', 'Lund');
INSERT INTO people VALUES (1, 'Ann ~', 'hush1 ~', 'hush1@example.test', 1), (2, 'Bo ~', 'hush2 ~', 'hush2@example.test', 2);
INSERT INTO cards VALUES (1, 1, 'visa ~', 'hush3 ~', 2);
`
	// guardedChanges open a duplicate, a bad row in each domain, an approval and a refused write.
	guardedChanges = `
INSERT INTO people VALUES (3, 'Anne ~', 'hush4 ~', 'hush1@example.test', 2), (4, 'Cy ~', NULL, 'hush5 ~', 1);
INSERT INTO firms VALUES (3, NULL, 'yonder three ~');
UPDATE people SET mail = 'hush6@example.test' WHERE id = 2;
UPDATE people SET pass = 'hush7 is much too long ~', firm = 2 WHERE id = 1;
UPDATE cards SET number = 'hush8 ~', issuer = 1;
UPDATE firms SET name = 'yonder four ~' WHERE id = 2;
`
)

// A guest is somebody who is signed in, with what they may not be shown.
type guest struct {
	auth.Identity
	hidden []string
}

func guests() []guest {
	people := []string{"person"}
	return []guest{
		{auth.Identity{Name: "an-admin", Role: auth.Admin}, nil},
		{auth.Identity{Name: "a-steward", Role: auth.Steward}, nil},
		{auth.Identity{Name: "a-reader", Role: auth.Reader}, []string{"hush"}},
		{auth.Identity{Name: "a-steward-of-people", Role: auth.Steward, Domains: people}, []string{"yonder"}},
		{auth.Identity{Name: "a-reader-of-people", Role: auth.Reader, Domains: people}, []string{"hush", "yonder"}},
	}
}

// mayUse says who may use a route, apart from the console's own rules. A new form is for admins until it is listed.
func (g guest) mayUse(method, path string) bool {
	is := func(pattern string) bool { return regexp.MustCompile(`^/console/(` + pattern + `)$`).MatchString(path) }
	switch {
	case g.Role == auth.Admin:
		return true
	case is(`tokens.*|audit`), is(`(records|model)/firm.*`) && g.Domains != nil:
		return false
	case is(`runs/.*/undo`):
		return g.Role == auth.Steward && g.Domains == nil
	case is(`records/\w+/[^/]+/\w+|cases/\w+/edit`), method == http.MethodPost && is(`cases.*`):
		return g.Role == auth.Steward
	}
	return method == http.MethodGet
}

func TestEveryRouteKeepsToRolesDomainsAndMasks(t *testing.T) {
	t.Parallel()
	s := startSite(t, guardedConfig, strings.ReplaceAll(guardedSQL, "~", markup))
	s.Exec(strings.ReplaceAll(guardedChanges, "~", markup))
	s.Sync()
	for _, cause := range []string{"duplicate", "invalid", "approval", "write_refused"} {
		if len(openCases(s, cause)) == 0 {
			t.Fatalf("no case of %s is open", cause)
		}
	}
	pages := crawl(signedIn(t, s, s.Admin.Token))
	for _, g := range guests() {
		v := signedIn(t, s, s.Grant(g.Identity, 0).Token)
		t.Run(g.Name, func(t *testing.T) {
			v.t = t
			for method, path := range everyRoute(s) {
				page := g.check(v.send(method, path, nil, http.Header{"Sec-Fetch-Site": {"same-origin"}}))
				if refused := page.status == http.StatusForbidden; refused == g.mayUse(method, path) {
					t.Errorf("%s %s: status %d", method, path, page.status)
				}
			}
			var all strings.Builder
			for _, address := range pages {
				all.WriteString(g.check(v.get(address)).body)
			}
			for _, word := range []string{"hush", "yonder", "xmp"} {
				if !slices.Contains(g.hidden, word) && !strings.Contains(all.String(), word) {
					t.Errorf("no page has %s", word)
				}
			}
			for _, asked := range []string{"q=hush1", "sort=pass", "field=pass&op=contains&value=hush", "field=cards.number&op=contains&value=hush"} {
				if slices.Contains(g.hidden, "hush") {
					v.get("/console/records/person?" + asked).lacks("Ann")
					v.get("/console/records/person/export?format=csv&" + asked).lacks("Ann")
				}
			}
		})
	}
	t.Run("no session, and another site's form", func(t *testing.T) {
		stranger, admin := newVisitor(t, s).stepwise(), signedIn(t, s, s.Admin.Token)
		for method, path := range everyRoute(s) {
			if method == http.MethodPost {
				stranger.post(path, nil).want(401)
				admin.send(method, path, nil, http.Header{"Sec-Fetch-Site": {"same-site"}}).want(403, "not sent from a page of this console")
			} else if to := stranger.get(path).want(303).header.Get("Location"); !strings.HasPrefix(to, "/console/signin") {
				t.Errorf("%s leads a stranger to %s", path, to)
			}
		}
	})
}

func (g guest) check(page shown) shown {
	page.t.Helper()
	forbidden := g.hidden
	if strings.HasPrefix(page.header.Get("Content-Type"), "text/html") {
		forbidden = append(slices.Clip(forbidden), "<xmp")
	}
	for _, word := range forbidden {
		if i := strings.Index(page.body, word); i >= 0 {
			page.t.Errorf("%s has %s", page.address, page.body[max(i-200, 0):min(i+60, len(page.body))])
		}
	}
	if page.status >= 500 || !strings.Contains(page.header.Get("Content-Security-Policy"), "default-src 'none'") {
		page.t.Errorf("%s: status %d, headers %v", page.address, page.status, page.header)
	}
	return page
}

// everyRoute yields the method and a path of each route behind the sign-in, for each domain.
func everyRoute(s *apitest.Site) func(func(method, path string) bool) {
	type listed struct{ ID, Mapping string }
	var list struct{ Runs []listed }
	s.Admin.Get("/v1/runs").Want(200).Into(&list)
	run := list.Runs[slices.IndexFunc(list.Runs, func(r listed) bool { return r.Mapping == "person" })].ID
	approval := openCases(s, "approval")[0].ID
	return func(yield func(method, path string) bool) {
		for _, route := range s.Routes() {
			method, pattern, _ := strings.Cut(route, " ")
			if rest, ok := strings.CutPrefix(pattern, "/console/"); !ok || strings.HasPrefix(rest, "sign") || strings.HasPrefix(rest, "static/") {
				continue
			}
			pattern = strings.NewReplacer("{$}", "", "{id}", "crm:1", "{case}", approval, "{run}", run, "{name}", "nobody").Replace(pattern)
			for _, path := range slices.Compact([]string{strings.Replace(pattern, "{domain}", "person", 1), strings.Replace(pattern, "{domain}", "firm", 1)}) {
				if !yield(method, path) {
					return
				}
			}
		}
	}
}

// crawl returns the address of each page that links lead to. Of the lists, it leaves out the filters and orders.
func crawl(v *visitor) []string {
	links, skipped := regexp.MustCompile(`href="(/console/[^"#]*)`), regexp.MustCompile(`^/console/static/|[?&](sort|cause|source|life|state|record|span)=|xlsx`)
	found := []string{"/console/", "/console/records/person/crm:1/merge?other=crm:2", "/console/records/person?q=" + url.QueryEscape(markup)}
	for i := 0; i < len(found); i++ {
		for _, m := range links.FindAllStringSubmatch(v.get(found[i]).body, -1) {
			if address := html.UnescapeString(m[1]); !skipped.MatchString(address) && !slices.Contains(found, address) {
				found = append(found, address)
			}
		}
	}
	return found
}
