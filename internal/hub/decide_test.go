package hub_test

import (
	"cmp"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/connectors/sqldb"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

// The tests of the binary cover each action. These cover what happens while a steward is being asked.

func TestADecisionKeepsToTheCasesThatWereOpen(t *testing.T) {
	f := newFixture(t)
	f.edit("UPDATE crm SET visits = 10 WHERE id <= 3")
	plan := must(f.PlanDecisionByFilter(t.Context(), query.CaseFilter{}, hub.Order{Action: golden.Approve}))

	f.decide(must(f.PlanDecisionByFilter(t.Context(), query.CaseFilter{Key: "1"}, hub.Order{Action: golden.Reject})), "bo")
	f.edit("UPDATE crm SET visits = 99 WHERE id IN (2, 4)")
	f.want(f.decide(plan, "ada"), "1: already decided (reject by bo)", "2: already decided (superseded)", "3: approve by ada")
	f.want(f.open(), "approval 2", "approval 4", "send_approval 3")
}

func TestAnApprovalDoesNotCoverWhatItSetsOff(t *testing.T) {
	f := newFixture(t)
	f.edit("UPDATE crm SET name = 'Ann', visits = 10 WHERE id = 1")
	f.want(f.open(), "approval 1", "send_approval 1")

	// The steward has seen that the ERP is to get the name, but not that it is to get the visits.
	plan := must(f.PlanDecisionByFilter(t.Context(), query.CaseFilter{}, hub.Order{Action: golden.Approve}))
	f.want(f.decide(plan, "ada"), "1: approve by ada", "1: already decided (superseded)")
	f.want(f.open(), "send_approval 1")
}

func TestACaseThatRefusesAValueHoldsUpNoOther(t *testing.T) {
	f := newFixture(t)
	f.edit("UPDATE crm SET visits = 10 WHERE id <= 3")
	order := hub.Order{Action: golden.EditAndRetry, Values: []hub.Assignment{{Field: "visits", Value: "200"}}}
	plan := must(f.PlanDecisionByFilter(t.Context(), query.CaseFilter{}, order))
	f.want(f.decide(plan, "ada"), "1: edit by ada", "2: visits is against the check of visits: value < 100 || name != 'b'", "3: edit by ada")
	f.want(f.open(), "approval 2", "send_approval 1", "send_approval 3")
}

func TestAnEditDoesNotReplaceAValueThatWasNotShown(t *testing.T) {
	f := newFixture(t)
	act := must(f.PlanEdit(t.Context(), "contact", "crm:1", hub.Edit{Values: []hub.Assignment{{Field: "name", Value: "Ann"}}}))
	f.edit("UPDATE crm SET name = 'Anna' WHERE id = 1")
	if _, err := f.Act(t.Context(), act, "ada"); err == nil || !strings.Contains(err.Error(), "has changed meanwhile") {
		t.Errorf("got %v, want the edit refused", err)
	}
}

const guarded = `
version: 1
domains:
  contact:
    fields: {name: text, visits: {type: integer, check: "value < 100 || name != 'b'"}}
    match: [{exact: [name]}]
sources:
  crm:
    connector: sqlite
    dsn: rows.db
    mappings: {contact: {table: crm, key: id, approve: {update: [visits]}}}
  erp:
    connector: sqlite
    dsn: rows.db
    mappings: {contact: {table: erp, key: id, approve_sends: {update: true}}}
`

// A fixture is a hub whose two sources have the same four rows.
type fixture struct {
	*hub.Hub
	t  *testing.T
	db *sql.DB
}

func newFixture(t *testing.T) fixture {
	dir := t.TempDir()
	path := filepath.Join(dir, "syncline.yaml")
	must(0, os.WriteFile(path, []byte(guarded), 0o666))
	f := fixture{t: t, db: must(sql.Open("sqlite", filepath.Join(dir, "rows.db")))}
	must(f.db.ExecContext(t.Context(), `CREATE TABLE crm (id INTEGER PRIMARY KEY, name TEXT, visits INTEGER);
		CREATE TABLE erp (id INTEGER PRIMARY KEY, name TEXT, visits INTEGER);
		INSERT INTO crm VALUES (1, 'a', 1), (2, 'b', 1), (3, 'c', 1), (4, 'd', 1)`))
	cfg := must(config.Load(path, config.Parts{Connectors: map[string]connector.Connector{"sqlite": sqldb.SQLite}}, os.LookupEnv))
	f.Hub = must(hub.Open(t.Context(), cfg, hub.ToWrite, slog.New(slog.DiscardHandler)))
	t.Cleanup(func() { must(0, errors.Join(f.Close(), cfg.Close(), f.db.Close())) })
	f.edit("INSERT INTO erp SELECT * FROM crm")
	return f
}

func (f fixture) edit(statement string) {
	must(f.db.ExecContext(f.t.Context(), statement))
	must(f.Sync(f.t.Context(), hub.SyncOptions{}))
}

// decide returns the key and the outcome of each case.
func (f fixture) decide(d hub.Decision, by string) (outcomes []string) {
	for o, err := range f.Decide(f.t.Context(), d, by) {
		outcomes = append(outcomes, string(must(o, err).Key)+": "+cmp.Or(o.Skipped, o.Ending()))
	}
	return outcomes
}

// open returns the cause and the key of each open case, sorted.
func (f fixture) open() (cases []string) {
	for c, err := range must(f.Query(f.t.Context())).Cases(f.t.Context(), query.CaseFilter{}) {
		cases = append(cases, string(must(c, err).Cause)+" "+string(c.Key))
	}
	slices.Sort(cases)
	return cases
}

func (f fixture) want(got []string, want ...string) {
	f.t.Helper()
	if !slices.Equal(got, want) {
		f.t.Fatalf("got %q\nwant %q", got, want)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
