package sqlite_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

var (
	// fullScan is a step through all of a table that grows with the data. Index scans count too.
	fullScan = regexp.MustCompile(`^SCAN (records|row_keys|match_keys|refs|marks|losses|rereads|log|refusals|alerts|runs|cases|case_records)\b`)
	// wholeMapping is a search by a prefix that all the rows of a mapping share.
	wholeMapping = regexp.MustCompile(`\(mapping=\?( AND (state|hazard)=\?| AND tick<\?)?\)`)
)

// What a worker does for each batch must cost the same however large the store is.
func TestNoStepOfABatchScansATable(t *testing.T) {
	p := &planner{Backend: open(t, newPath(t)), plans: map[planned][]string{}}
	s := store.New(p)
	// 73 rows go as chunks of each size.
	check(t, s.Update(t.Context(), func(ctx context.Context, tx *store.Tx) error { return workOn(ctx, tx, 73) }))

	searches := 0
	for stmt, steps := range p.plans {
		for _, step := range steps {
			// The partial index of open cases is only asked whether it is empty.
			peeks := strings.Contains(step, "open_cases") && strings.Contains(stmt.sql, "LIMIT 1")
			if fullScan.MatchString(step) && !peeks || stmt.batch && wholeMapping.MatchString(step) {
				t.Errorf("%s\n\t%s", stmt.sql, step)
			}
			if strings.HasPrefix(step, "SEARCH row_keys") {
				searches++
			}
		}
	}
	if searches == 0 {
		t.Errorf("these plans are not spelled as the test expects: %v", p.plans)
	}
}

// workOn saves, looks up and removes n rows of every kind.
func workOn(ctx context.Context, tx *store.Tx, n int) error {
	var add, remove golden.Decision
	var positions []golden.Position
	var alerts []store.AlertID
	needs := golden.Needs{Creates: []model.MappingID{1}}
	for i := 1; i <= n; i++ {
		id, key := model.RecordID(i), golden.RowKey{Mapping: 1, Key: connector.Key(fmt.Sprint(i))}
		rec := &golden.Record{ID: id, Index: golden.Index{
			Marks: []golden.Mark{{Mapping: 1}}, Matches: []golden.MatchKey{golden.MatchKey(i)},
			Targets: []golden.Target{golden.Target(i)}, Losses: []golden.Loss{{Mapping: 1}},
		}}
		add.Records = append(add.Records, golden.Revision{After: rec})
		add.Keys = append(add.Keys, golden.KeyChange{RowKey: key, KeyState: golden.KeyState{Known: true, Record: id}})
		add.Cases = append(add.Cases, &golden.Case{ID: model.CaseID(i), Record: id})
		add.Targets, add.Rereads = append(add.Targets, rec.Index.Targets...), append(add.Rereads, key)
		add.Log = append(add.Log, golden.Entry{Position: golden.Position(i), Record: id, Refusals: []golden.Refusal{{Notice: true}}})
		positions, alerts = append(positions, golden.Position(i)), append(alerts, store.AlertID(i))
		needs.Keys, needs.Matches = append(needs.Keys, key), append(needs.Matches, rec.Index.Matches...)
		remove.Records = append(remove.Records, golden.Revision{Before: rec, After: &golden.Record{ID: id}})
		remove.Keys = append(remove.Keys, golden.KeyChange{RowKey: key})
		remove.Cases = append(remove.Cases, &golden.Case{ID: model.CaseID(i), Record: id, Outcome: golden.Dismiss})
	}
	return errors.Join(
		tx.Save(ctx, add),
		tx.Load(ctx, golden.NewFacts(), needs),
		errorOf(tx.Overview(ctx)),
		errorOf(tx.Marked(ctx, golden.Mark{}, 0, n)),
		errorOf(tx.Referrers(ctx, 1, 0, n)), errorOf(tx.ReferrersFrom(ctx, 1, 1, n)),
		errorOf(tx.KeyPage(ctx, golden.RowKey{}, n)),
		errorOf(tx.Rereads(ctx, 1, n)),
		errorOf(tx.Losses(ctx, 1, store.Waiting, 0, n)),
		errorOf(tx.History(ctx, &golden.Record{})),
		errorOf(tx.RecentEntries(ctx, 1, 20)),
		errorOf(tx.Refusals(ctx, store.RefusalFilter{Run: 1, Mappings: []model.MappingID{1, 2}}, 50, n)),
		errorOf(tx.Entries(ctx, positions)),
		errorOf(tx.Alerts(ctx, 0, n)),
		tx.NoteAlert(ctx, store.Alert{ID: 1}),
		tx.DropAlerts(ctx, alerts),
		tx.DropRereads(ctx, needs.Keys, tx.Head.Tick),
		tx.Save(ctx, remove),
	)
}

func errorOf[T any](_ T, err error) error { return err }

// A planner keeps the query plan of each statement in a transaction.
type planner struct {
	store.Backend
	plans map[planned][]string
}

type planned struct {
	sql   string
	batch bool
}

type plannedTransaction struct {
	store.Transaction
	plans map[planned][]string
}

func (p *planner) Begin(ctx context.Context) (store.Transaction, error) {
	tx, err := p.Backend.Begin(ctx)
	return plannedTransaction{tx, p.plans}, err
}

func (tx plannedTransaction) Run(ctx context.Context, stmt store.Statement, each func(store.Scan) error) error {
	key, explain := planned{stmt.SQL, stmt.Batch != nil}, stmt
	explain.SQL = "EXPLAIN QUERY PLAN " + stmt.SQL
	err := tx.Transaction.Run(ctx, explain, func(scan store.Scan) error {
		var unused int64
		var step string
		err := scan(&unused, &unused, &unused, &step)
		tx.plans[key] = append(tx.plans[key], step)
		return err
	})
	return errors.Join(err, tx.Transaction.Run(ctx, stmt, each))
}
