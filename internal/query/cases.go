package query

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/suggest"
)

// A Case is something that waits for a steward's decision, or did.
type Case struct {
	ID     string       `json:"id"`
	Cause  golden.Cause `json:"cause"`
	Reason string       `json:"reason"`
	Domain string       `json:"domain"`
	MappingName
	// Key is empty in a case that is about no single row.
	Key    connector.Key `json:"key"`
	Record string        `json:"record,omitempty"`
	Field  string        `json:"field,omitempty"`
	// Candidates are the records that the row may belong to.
	Candidates []string `json:"candidates,omitempty"`
	// Data is what the source held, by column.
	Data     Fields    `json:"data,omitempty"`
	OpenedAt time.Time `json:"opened_at"`

	// An open case has Actions, and a closed one an Outcome.
	Actions  []golden.Action `json:"actions,omitempty"`
	Outcome  golden.Action   `json:"outcome,omitempty"`
	ClosedBy string          `json:"closed_by,omitempty"`
	ClosedAt time.Time       `json:"closed_at,omitzero"`
}

// ActionNames returns Actions as text.
func (c Case) ActionNames() []string {
	return namesOf(c.Actions, func(a golden.Action) string { return string(a) })
}

// Cases yields the open cases, oldest first. With closed, it yields those too.
func (r *Reader) Cases(ctx context.Context, closed bool) iter.Seq2[Case, error] {
	return paged(func(last *golden.Case) ([]*golden.Case, error) {
		var after model.CaseID
		if last != nil {
			after = last.ID
		}
		return r.store.CasePage(ctx, closed, after, pageSize)
	}, func(c *golden.Case) (Case, bool) { return r.showCase(c), true })
}

// Case returns the case of an id, open or closed.
func (r *Reader) Case(ctx context.Context, name string) (Case, error) {
	id, wellFormed := model.ParseCaseID(name)
	if wellFormed {
		c, err := r.store.Case(ctx, id)
		if err != nil {
			return Case{}, err
		}
		if c != nil {
			return r.showCase(c), nil
		}
	}
	open, err := r.store.CasePage(ctx, false, 0, neighbours)
	if err != nil {
		return Case{}, err
	}
	absent := &Error{What: fmt.Sprintf("there is no case %q", name), Remedy: "no case is open", NotFound: wellFormed}
	if len(open) > 0 {
		absent.Remedy = suggest.Remedy(name, namesOf(open, func(c *golden.Case) string { return c.ID.String() }))
	}
	return Case{}, absent
}

func (r *Reader) showCase(c *golden.Case) Case {
	shown := Case{
		ID: c.ID.String(), Cause: c.Cause, Reason: c.Reason, Domain: r.knownDomain(c.Domain).Name,
		MappingName: r.mappingName(c.Mapping), Key: c.Key, Record: optionalID(c.Record), Field: r.field(c.Domain, c.Field).Name,
		Candidates: namesOf(c.Candidates, model.RecordID.String), OpenedAt: c.Opened.UTC(),
	}
	for _, cell := range c.Data {
		if !cell.Value.IsAbsent() {
			shown.Data = append(shown.Data, Field{cell.Column, rawValue(cell.Value)})
		}
	}
	if c.Outcome == "" {
		shown.Actions = c.Actions()
	} else {
		shown.Outcome, shown.ClosedBy, shown.ClosedAt = c.Outcome, c.By, c.Closed.UTC()
	}
	return shown
}
