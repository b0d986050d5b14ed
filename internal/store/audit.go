package store

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store/codec"
)

// auditPage is how many rows an audit reads at a time.
const auditPage = 1000

// Audited counts what an audit has read.
type Audited struct {
	Records, Cases, Entries int
}

// An audit is one check of a whole store.
type audit struct {
	Reader
	read  Audited
	found func(Fault)

	// trails has the log of each record that has not been read yet, summed up.
	trails  map[model.RecordID]trail
	merged  map[model.RecordID]model.RecordID
	retyped map[model.FieldID]bool
	// claims are those of the milestones whose entries have not been read yet.
	claims map[golden.Position][]claim
	// calledFor counts the stored rows of each lookup that their owners call for, and keys those of row_keys.
	// A table that has no more need not be gone through.
	calledFor [endOfLookups]int
	keys      int
	touched   golden.Tick
}

// Audit checks the store as it is at one moment, and calls found for each fault. It goes on past damage as far
// as the database lets it. It changes nothing, and holds up no writer.
func (s *Store) Audit(ctx context.Context, found func(Fault)) (Audited, error) {
	var complaints []string
	if checker, ok := s.backend.(FileChecker); ok {
		var err error
		if complaints, err = checker.CheckFile(ctx); err != nil {
			return Audited{}, err
		}
	}
	for _, complaint := range complaints {
		found(Fault{Kind: Damaged, Table: WholeFile, What: complaint})
	}
	a := &audit{
		found: found, trails: map[model.RecordID]trail{}, merged: map[model.RecordID]model.RecordID{},
		retyped: map[model.FieldID]bool{}, claims: map[golden.Position][]claim{},
	}
	err := s.Snapshot(ctx, func(ctx context.Context, r Reader) error {
		a.Reader = r
		for _, check := range []func(context.Context) error{
			a.noteRetyped, a.noteMilestones, a.checkLog, a.checkStrayMilestones, a.checkBulletins,
			a.checkRecords, a.checkCases, a.checkStrayRows, a.checkStrayKeys, a.checkHead,
		} {
			if err := check(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return a.read, err
	case len(complaints) > 0:
		a.fault(Damaged, WholeFile, 0, "the rest of the store cannot be read")
	case errors.Is(err, codec.ErrDamaged):
		a.fault(Damaged, "head", 0, "the head row is missing") // All other damage has been passed over.
	default:
		return a.read, err
	}
	return a.read, nil
}

func (a *audit) fault(kind FaultKind, table string, id model.RecordID, format string, args ...any) {
	a.found(Fault{Kind: kind, Table: table, Record: id, What: fmt.Sprintf(format, args...)})
}

// A blobRow is a row of records, cases or the log.
type blobRow struct {
	id      int64
	columns [3]int64
	cause   []byte
	key     []byte
	body    []byte
}

// eachBlobPage goes through a table by a query for the rows after an id, up to a limit.
func (a *audit) eachBlobPage(ctx context.Context, sql string, into func(*blobRow) []any, do func([]blobRow) error) error {
	for after := int64(math.MinInt64); ; {
		var page []blobRow
		if err := a.query(ctx, sql, []any{after, auditPage}, func(scan Scan) error {
			page = append(page, blobRow{})
			return scan(into(&page[len(page)-1])...)
		}); err != nil {
			return err
		}
		if err := do(page); err != nil || len(page) < auditPage {
			return err
		}
		after = page[len(page)-1].id
	}
}

func (a *audit) checkCases(ctx context.Context) error {
	const sql = "SELECT id, is_open, domain, mapping, cause, row_key, body FROM cases WHERE id > ? ORDER BY id LIMIT ?"
	into := func(r *blobRow) []any {
		return []any{&r.id, &r.columns[0], &r.columns[1], &r.columns[2], &r.cause, &r.key, &r.body}
	}
	return a.eachBlobPage(ctx, sql, into, func(page []blobRow) error {
		var rows []lookupRow
		var pointers []pointer
		for _, r := range page {
			a.read.Cases++
			c, err := codec.DecodeCase(model.CaseID(r.id), r.body)
			if err != nil {
				a.fault(Damaged, "cases", 0, "case %s: %v", c.ID, err)
				continue
			}
			if r.columns != [3]int64{bit(c.Outcome == ""), int64(c.Domain), int64(c.Mapping)} || string(r.cause) != string(c.Cause) ||
				c.Outcome == "" && string(r.key) != string(caseKey(c)) {
				a.found(Fault{Kind: WrongColumns, Table: "cases", What: fmt.Sprintf("the columns of case %s contradict its body", c.ID), owner: r.id})
			}
			rows = append(rows, rowsOfCase(c)...)
			for _, id := range c.Records() {
				if c.Outcome == "" {
					pointers = append(pointers, pointer{table: "cases", what: "case " + c.ID.String() + " names", to: id})
				}
			}
		}
		return errors.Join(a.checkRows(ctx, rows), a.checkPointers(ctx, pointers))
	})
}

// checkHead checks the counters, and the catalog and states without which no worker runs.
func (a *audit) checkHead(ctx context.Context) error {
	head, err := a.ReadHead(ctx)
	if err != nil {
		return err
	}
	switch _, revision, err := a.Catalog(ctx); {
	case errors.Is(err, codec.ErrDamaged), err == nil && revision != head.Catalog:
		a.fault(Damaged, "catalog", 0, "the catalog is not the one that was saved")
	case err != nil:
		return err
	}
	switch _, err := a.Overview(ctx); {
	case errors.Is(err, codec.ErrDamaged):
		a.fault(Damaged, "mappings", 0, "the state of a mapping cannot be read")
	case err != nil:
		return err
	}
	least, err := a.leastHead(ctx)
	if err != nil {
		return err
	}
	for _, c := range []struct {
		name      string
		is, least int64
	}{
		{"next_id", head.NextID, least.NextID},
		{"next_position", int64(head.NextPosition), int64(least.NextPosition)},
		{"tick", int64(head.Tick), int64(max(least.Tick, a.touched))},
	} {
		if c.is < c.least {
			a.found(Fault{Kind: HeadBehind, Table: "head", What: fmt.Sprintf("%s is %d, and must be at least %d", c.name, c.is, c.least), tick: a.touched})
		}
	}
	return nil
}

// leastHead returns the lowest counters that are past all that the columns of the store show to be given out.
func (r Reader) leastHead(ctx context.Context) (h Head, err error) {
	const sql = `SELECT coalesce((SELECT max(tick) FROM rereads), 0), coalesce((SELECT max(position) FROM log), 0) + 1,
		(SELECT coalesce(max(id), 0) + 1 FROM (SELECT max(id) AS id FROM records UNION ALL SELECT max(id) FROM cases
			UNION ALL SELECT max(id) FROM runs UNION ALL SELECT max(id) FROM alerts) AS ids)`
	var tick, position int64
	err = r.query(ctx, sql, nil, func(scan Scan) error { return scan(&tick, &position, &h.NextID) })
	h.Tick, h.NextPosition = golden.Tick(tick), golden.Position(position)
	return h, err
}
