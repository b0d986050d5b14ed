package console

import (
	"net/url"
	"strings"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/query"
)

const casesPath = home + "cases"

func (c *console) caseRoutes() {
	c.page(casesPath, readers(), showInbox)
	c.form(casesPath, deciders(), decideMany)
	c.page(casesPath+"/{case}", readers(), showCase)
	c.form(casesPath+"/{case}", deciders(), decideCase)
	c.page(casesPath+"/{case}/edit", deciders(), showCaseEditor)
	c.form(casesPath+"/{case}/edit", deciders(), editCase)
}

func deciders() api.Rule { return api.Stewards().Narrowing() }

// A tray is the part of the inbox that a steward works through. Every page of a case keeps it in its query,
// so that a decision leads on to the next case of the same tray.
type tray struct {
	Domain, Source, Cause, Record string
	Closed                        bool
}

func trayOf(v *visit) (tray, error) {
	q := v.Request.URL.Query()
	state := q.Get("state")
	if state != "" && state != "open" && state != "closed" {
		return tray{}, api.Invalid("state", "it is neither open nor closed", "open Cases above, and pick one there")
	}
	return tray{q.Get("domain"), q.Get("source"), q.Get("cause"), strings.TrimSpace(q.Get("record")), state == "closed"}, nil
}

func (t tray) filter() query.CaseFilter {
	f := query.CaseFilter{Domain: t.Domain, Source: t.Source, Cause: t.Cause, Record: t.Record}
	if t.Closed {
		f.State = query.ClosedCases
	}
	return f
}

// IsFiltered reports whether the tray leaves out some of the open cases, or of the closed ones.
func (t tray) IsFiltered() bool { return t != tray{Closed: t.Closed} }

// Path returns that of the tray's first page.
func (t tray) Path() string { return t.address(casesPath, url.Values{}) }

// CasePath returns that of a case's page.
func (t tray) CasePath(id string) string { return t.address(casesPath+"/"+id, url.Values{}) }

// EditPath returns that of the form which edits and retries a case.
func (t tray) EditPath(id string) string { return t.CasePath(id + "/edit") }

// address adds the tray to a query.
func (t tray) address(path string, q url.Values) string {
	for name, value := range map[string]string{"domain": t.Domain, "source": t.Source, "cause": t.Cause, "record": t.Record} {
		if value != "" {
			q.Set(name, value)
		}
	}
	if t.Closed {
		q.Set("state", "closed")
	}
	if len(q) == 0 {
		return path
	}
	return path + "?" + q.Encode()
}
