package store

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// Load adds to facts what a decision needs, with the records that its keys and lookups lead to and
// the open cases of both.
func (r Reader) Load(ctx context.Context, facts *golden.Facts, needs golden.Needs) error {
	return r.load(ctx, facts, needs, r.KeyStates, r.Records)
}

// Load is like that of a Reader, but may hand out the very records that were given to Save.
func (tx *Tx) Load(ctx context.Context, facts *golden.Facts, needs golden.Needs) error {
	return tx.load(ctx, facts, needs, tx.loadKeys, tx.loadRecords)
}

type finder[K comparable, V any] func(context.Context, []K) (map[K]V, error)

func (r Reader) load(ctx context.Context, facts *golden.Facts, needs golden.Needs,
	findKeys finder[golden.RowKey, golden.KeyState], findRecords finder[model.RecordID, *golden.Record],
) error {
	ids := slices.Clone(needs.Records)
	keys, err := findKeys(ctx, needs.Keys)
	if err != nil {
		return err
	}
	for _, k := range needs.Keys {
		facts.Keys[k] = keys[k]
		ids = append(ids, keys[k].Record)
	}

	matches, err := r.matches(ctx, needs.Matches)
	if err != nil {
		return err
	}
	for _, k := range needs.Matches {
		facts.Matches[k] = matches[k]
		if len(matches[k]) <= match.MaxBlock { // The records of a larger block are seldom looked at.
			ids = append(ids, matches[k]...)
		}
	}

	for _, m := range distinct(needs.Creates) {
		if facts.Creates[m], err = r.openCreates(ctx, m); err != nil {
			return err
		}
		ids = append(ids, facts.Creates[m]...)
	}

	for _, t := range distinct(needs.Blocked) {
		one, err := r.Referrers(ctx, t, 0, 1)
		if err != nil {
			return err
		}
		facts.Blocked[t] = len(one) > 0
	}

	for _, t := range distinct(needs.Referrers) {
		if facts.Referrers[t], err = r.Referrers(ctx, t, 0, golden.MaxReferrers); err != nil {
			return err
		}
	}

	if err := r.loadPasts(ctx, facts, needs); err != nil {
		return err
	}

	ids = slices.DeleteFunc(distinct(ids), func(id model.RecordID) bool {
		_, loaded := facts.Records[id]
		return loaded || id == 0
	})
	records, err := findRecords(ctx, ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		facts.Records[id] = records[id]
	}
	if err := r.loadCases(ctx, facts, needs.Keys, ids); err != nil {
		return err
	}
	// A caller decides again until nothing is needed, which ends only if each round adds a fact.
	if !needs.OnlyCalls() && !facts.MeetAny(needs) {
		return errors.New("a decision needs a fact that cannot be loaded; this is a fault of Syncline, so please report it")
	}
	return r.loadWaitingRows(ctx, facts)
}

func (r Reader) loadPasts(ctx context.Context, facts *golden.Facts, needs golden.Needs) error {
	var last []golden.Position
	for _, id := range distinct(needs.Pasts) {
		if facts.Pasts[id] = (golden.Tail{From: needs.PastFrom}); facts.Records[id] != nil && facts.Records[id].LastEntry >= needs.PastFrom {
			last = append(last, facts.Records[id].LastEntry)
		}
	}
	return r.chains(ctx, last, needs.PastFrom, func(e *golden.Entry) {
		facts.Pasts[e.Record] = golden.Tail{From: needs.PastFrom, Entries: append(facts.Pasts[e.Record].Entries, e)}
	})
}

// loadWaitingRows adds the keys of the loaded cases' rows. A decision that changes a candidate has those read
// again, and would otherwise find that out only at its end, and be made twice.
func (r Reader) loadWaitingRows(ctx context.Context, facts *golden.Facts) error {
	var needs golden.Needs
	for _, c := range facts.Cases {
		k := golden.RowKey{Mapping: c.Mapping, Key: c.Key}
		if _, loaded := facts.Keys[k]; !loaded && c.Record == 0 {
			needs.Keys = append(needs.Keys, k)
		}
	}
	if needs.Empty() {
		return nil
	}
	return r.Load(ctx, facts, needs)
}

func (r Reader) matches(ctx context.Context, keys []golden.MatchKey) (map[golden.MatchKey][]model.RecordID, error) {
	found := map[golden.MatchKey][]model.RecordID{}
	err := r.queryBatch(ctx, "SELECT hash, record FROM match_keys WHERE hash IN ({rows}) ORDER BY hash, record", nil,
		batchOf(distinct(keys)), func(scan Scan) error {
			var hash, record int64
			err := scan(&hash, &record)
			found[golden.MatchKey(hash)] = append(found[golden.MatchKey(hash)], model.RecordID(record))
			return err
		})
	return found, err
}

func (r Reader) loadCases(ctx context.Context, facts *golden.Facts, keys []golden.RowKey, ids []model.RecordID) error {
	if len(keys)+len(ids) == 0 {
		return nil
	}
	// Most of the time there is no case at all, and one look saves a lookup for each key and record.
	if some, err := r.count(ctx, "SELECT count(*) FROM (SELECT 1 FROM cases WHERE is_open = 1 LIMIT 1) AS one"); err != nil || some == 0 {
		return err
	}
	byID := map[model.CaseID]*golden.Case{}
	for _, c := range facts.Cases {
		byID[c.ID] = c
	}
	keep := scanCase(func(c *golden.Case) { byID[c.ID] = c })
	if err := r.queryBatch(ctx, "SELECT id, body FROM cases WHERE is_open = 1 AND (mapping, row_key) IN ({rows})", nil, keyBatch(keys), keep); err != nil {
		return err
	}
	noRecords := slices.DeleteFunc(slices.Clone(ids), func(id model.RecordID) bool { return facts.Records[id] != nil })
	if err := r.queryBatch(ctx, "SELECT id, body FROM cases WHERE id IN ({rows})", nil, batchOf(noRecords), keep); err != nil {
		return err
	}
	err := r.queryBatch(ctx, "SELECT id, body FROM cases WHERE id IN (SELECT case_id FROM case_records WHERE record IN ({rows}))", nil, batchOf(ids), keep)
	facts.Cases = facts.Cases[:0]
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		facts.Cases = append(facts.Cases, byID[id])
	}
	return err
}

// distinct returns a sorted copy of a list without repeats.
func distinct[T ~int64 | ~int](list []T) []T {
	list = slices.Clone(list)
	slices.Sort(list)
	return slices.Compact(list)
}
