package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A CaseKind is all that cases are filtered by. Kinds are few, and one index has the cases of each in order.
// So any filter is a merge of some ranges, and never steps over a case that it does not pick.
type CaseKind struct {
	Cause   golden.Cause
	Domain  model.DomainID
	Mapping model.MappingID
	Open    bool
}

// KindOf returns that of a case.
func KindOf(c *golden.Case) CaseKind { return CaseKind{c.Cause, c.Domain, c.Mapping, c.Outcome == ""} }

// A CaseSearch picks the cases of some kinds, and only those that name Record, unless that is zero.
type CaseSearch struct {
	Picks  func(CaseKind) bool
	Record model.RecordID
	// Past is the last case of the page before, or zero. Backward puts the newest first.
	Past     model.CaseID
	Backward bool
}

// FindCases returns the next cases of a search. One that is being closed meanwhile may be among them, or not.
func (r Reader) FindCases(ctx context.Context, s CaseSearch, limit int) ([]*golden.Case, error) {
	kinds, err := r.caseKinds(ctx, s.Picks)
	if err != nil {
		return nil, err
	}
	low, high := s.Past, model.CaseID(math.MaxInt64)
	far, direction, order := &high, "", cmp.Compare[model.CaseID]
	if s.Backward {
		low, high = 0, cmp.Or(s.Past, high)
		far, direction, order = &low, " DESC", func(a, b model.CaseID) int { return cmp.Compare(b, a) }
	}
	var ids []model.CaseID
	for _, k := range kinds {
		id, from, args := k.rows(s.Record)
		sql := fmt.Sprintf("SELECT %[1]s%[2]s AND %[1]s > ? AND %[1]s < ? ORDER BY %[1]s%[3]s LIMIT ?", id, from, direction)
		some, err := integers[model.CaseID](ctx, r, sql, append(args, int64(low), int64(high), limit)...)
		if err != nil {
			return nil, err
		}
		// Once the page is full, the other kinds can only add what comes before its end.
		if ids = slices.Compact(slices.SortedFunc(slices.Values(append(ids, some...)), order)); len(ids) >= limit {
			ids, *far = ids[:limit], ids[limit-1]
		}
	}

	var page []*golden.Case
	err = r.queryBatch(ctx, "SELECT id, body FROM cases WHERE id IN ({rows})", nil, batchOf(ids),
		scanCase(func(c *golden.Case) { page = append(page, c) }))
	slices.SortFunc(page, func(a, b *golden.Case) int { return order(a.ID, b.ID) })
	return page, err
}

// A CaseTally is the number of cases of a kind.
type CaseTally struct {
	CaseKind
	Cases int
}

// TallyCases counts the cases of some kinds, and only those that name a record, unless that is zero.
func (r Reader) TallyCases(ctx context.Context, record model.RecordID, picks func(CaseKind) bool) ([]CaseTally, error) {
	kinds, err := r.caseKinds(ctx, picks)
	if err != nil {
		return nil, err
	}
	var tallies []CaseTally
	for _, k := range kinds {
		_, from, args := k.rows(record)
		n, err := r.count(ctx, "SELECT count(*)"+from, args...)
		if err != nil {
			return nil, err
		}
		if n > 0 {
			tallies = append(tallies, CaseTally{k, n})
		}
	}
	return tallies, nil
}

// rows returns the FROM and WHERE of the cases of a kind, and the column that has their ids in the order of an index.
func (k CaseKind) rows(record model.RecordID) (id, from string, args []any) {
	const ofKind = "cause = ? AND domain = ? AND mapping = ? AND is_open = ?"
	args = []any{[]byte(k.Cause), int64(k.Domain), int64(k.Mapping), bit(k.Open)}
	if record == 0 {
		return "id", " FROM cases WHERE " + ofKind, args
	}
	// Given a join, PostgreSQL may start from all the cases of the kind.
	from = " FROM " + recordsOfCases(k.Open).String() + " WHERE (SELECT 1 FROM cases WHERE id = case_id AND " + ofKind + ") = 1 AND record = ?"
	return "case_id", from, append(args, int64(record))
}

// caseKinds returns some of those that the store has cases of. It leaps through the index from each to the next.
func (r Reader) caseKinds(ctx context.Context, picks func(CaseKind) bool) ([]CaseKind, error) {
	const columns = "cause, domain, mapping, is_open"
	var kinds []CaseKind
	cause, domain, mapping, open := []byte{}, int64(0), int64(0), int64(0)
	for found := true; found; open++ {
		found = false
		if err := r.query(ctx, "SELECT "+columns+" FROM cases WHERE ("+columns+") >= (?, ?, ?, ?) ORDER BY "+columns+" LIMIT 1",
			[]any{cause, domain, mapping, open}, func(scan Scan) error {
				found = true
				return scan(&cause, &domain, &mapping, &open)
			}); err != nil {
			return nil, err
		}
		if k := (CaseKind{golden.Cause(cause), model.DomainID(domain), model.MappingID(mapping), open == 1}); found && picks(k) {
			kinds = append(kinds, k)
		}
	}
	return kinds, nil
}
