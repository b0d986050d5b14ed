package hub

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// bind reads the order's record or values, which only mean something in one domain.
func (p *planner) bind(ctx context.Context, c query.Case) error {
	domain, first := c.Domain, p.domain == ""
	if !first && p.domain != domain {
		return &query.Error{
			What:   fmt.Sprintf("the cases are of both %s and %s, and one %s cannot fit both", p.domain, domain, p.order.Action),
			Remedy: "decide those of one domain at a time",
		}
	}
	d, err := p.q.Domain(domain)
	if err != nil {
		return err
	}
	switch p.domain = domain; {
	case p.order.Action != golden.LinkTo:
		return p.bindValues(ctx, d, c, first)
	case first:
		return p.bindCandidate(ctx, d)
	}
	return nil
}

func (p *planner) bindCandidate(ctx context.Context, d *model.Domain) (err error) {
	if p.verdict.Record, err = p.q.RecordID(ctx, d.Name, p.order.Record); err != nil {
		return err
	}
	for _, pick := range p.order.Picks {
		fields, err := reading{q: p.q}.editable(d, pick.Field)
		if err != nil {
			return err
		}
		side := &p.verdict.Keep
		if pick.FromOther {
			side = &p.verdict.Take
		}
		for _, f := range fields {
			*side = append(*side, f.ID)
		}
	}
	return nil
}

// bindValues reads a collection anew for each case, since it is made from the items that the record has.
func (p *planner) bindValues(ctx context.Context, d *model.Domain, c query.Case, first bool) (err error) {
	hasItems := slices.ContainsFunc(p.order.Values, func(a Assignment) bool {
		return a.Value != "" && d.Field(a.Field) != nil && d.Field(a.Field).Type == model.TypeCollection
	})
	if !first && !hasItems {
		return nil
	}
	r := reading{q: p.q}
	if hasItems && c.Record != "" {
		if r.rec, err = p.q.Stored(ctx, d.Name, c.Record); err != nil {
			return err
		}
		p.bases = append(p.bases, r.rec)
	}
	values, err := r.statements(ctx, d, p.order.Values)
	if err != nil {
		return err
	}
	if !first && !slices.EqualFunc(values, p.verdict.Values, func(a, b golden.Statement) bool { return a.Value.Identical(b.Value) }) {
		return &query.Error{What: "these items make a different collection in the record of each case", Remedy: "decide the cases one at a time"}
	}
	p.verdict.Values = values
	return nil
}
