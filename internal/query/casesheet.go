package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
)

// A CaseSheet is a case with its data in the terms of its domain.
type CaseSheet struct {
	Case
	Lines []CaseLine
	// Sequel is the open case of the same row that has followed a closed one.
	Sequel string
}

// A CaseLine is the data of a case for one field.
type CaseLine struct {
	Field string
	// New is what the source holds or is to be sent, in its own form. Old is what it held before, if IsChange.
	Old, New Value
	IsChange bool
	// Meaning is New as a value of the field, or what a steward has already put in its place, if IsCorrected.
	// If it cannot be read, it is New itself. Fault says what is wrong with it.
	Meaning     Value
	IsCorrected bool
	Fault       string
}

// CaseSheet returns that of a case, open or closed.
func (r *Reader) CaseSheet(ctx context.Context, name string) (CaseSheet, error) {
	c, err := r.storedCase(ctx, name)
	if err != nil {
		return CaseSheet{}, err
	}
	sheet := CaseSheet{Case: r.ShowCase(c)}
	if m := r.view.Model.MappingByID(c.Mapping); m != nil && c.Cause != golden.Brake {
		if err := r.suppose(ctx, golden.NewFacts(), func(s *golden.Set, _ *golden.Facts) {
			sheet.Lines = r.caseLines(m, c, s.CaseValues(m, c))
		}); err != nil {
			return CaseSheet{}, err
		}
	}
	if c.Outcome != "" && c.Mapping != 0 {
		sheet.Sequel, err = r.sequel(ctx, c)
	}
	return sheet, err
}

func (r *Reader) caseLines(m *model.Mapping, c *golden.Case, meaning model.Lookup) (lines []CaseLine) {
	for _, e := range m.Entries {
		content, was := contentIn(c, e)
		if content.IsAbsent() {
			continue
		}
		f := e.Field
		line := CaseLine{Field: f.Name, Old: r.content(m.ID, f, was), New: r.content(m.ID, f, content), IsChange: !was.IsAbsent()}
		line.IsCorrected = c.Waiver != nil && slices.ContainsFunc(c.Waiver.Values, func(s golden.Statement) bool { return s.Field == f.ID })
		if line.Meaning = line.New; c.Cause != golden.SendApproval && e.Direction.Reads() {
			r.interpret(&line, m, e, content, meaning(f))
		}
		lines = append(lines, line)
	}
	return lines
}

// interpret gives a line its Meaning and Fault.
func (r *Reader) interpret(line *CaseLine, m *model.Mapping, e *model.Entry, content connector.Value, v model.Value) {
	f := e.Field
	var err error
	if !line.IsCorrected {
		_, err = e.In(content)
	}
	if err == nil && !r.hidesContent(m.ID, f) {
		line.Meaning = r.value(f, v)
	}
	if err = cmp.Or(err, f.Bounds(v)); err != nil {
		line.Fault = r.refusalReason(m.Domain.ID, m.ID, f, golden.Invalid, err.Error())
	} else if f.Required && v.IsEmpty() {
		line.Fault = "required"
	}
}

// contentIn returns what the data of a case has for an entry, and what that was before.
func contentIn(c *golden.Case, e *model.Entry) (content, was connector.Value) {
	cell := func(col *model.Column) golden.Cell {
		if i := slices.IndexFunc(c.Data, func(cell golden.Cell) bool { return cell.Column == col.Name }); i >= 0 {
			return c.Data[i]
		}
		return golden.Cell{}
	}
	return e.Content(func(col *model.Column) connector.Value { return cell(col).Value }),
		e.Content(func(col *model.Column) connector.Value { return cell(col).Was })
}

func (r *Reader) sequel(ctx context.Context, c *golden.Case) (_ string, err error) {
	var open []*golden.Case
	if c.Key == "" && c.Record != 0 {
		picks := func(k store.CaseKind) bool { return k.Open && k.Mapping == c.Mapping }
		open, err = r.store.FindCases(ctx, store.CaseSearch{Record: c.Record, Picks: picks}, pageSize)
	} else {
		open, err = r.store.OpenCasesOf(ctx, golden.RowKey{Mapping: c.Mapping, Key: c.Key})
	}
	for _, next := range open {
		if next.ID > c.ID && !next.Opened.Before(c.Closed) && (c.Key != "" || next.Cause == c.Cause) {
			return next.ID.String(), err
		}
	}
	return "", err
}

// ForeseeLink returns the values that a candidate would have with the row of a case linked to it. Nothing is saved.
// If the link would be refused, they are its present ones.
func (r *Reader) ForeseeLink(ctx context.Context, name string, candidate Record) (RecordFields, error) {
	c, err := r.storedCase(ctx, name)
	if err != nil {
		return nil, err
	}
	id, _ := model.ParseRecordID(candidate.ID)
	var refusal error
	decision, err := r.decide(ctx, golden.NewFacts(), func(s *golden.Set) { refusal = s.Resolve(c, golden.Verdict{Action: golden.LinkTo, Record: id}) })
	if i := slices.IndexFunc(decision.Records, func(x golden.Revision) bool { return x.After.ID == id }); i >= 0 && refusal == nil {
		return r.record(decision.Records[i].After).Fields, err
	}
	return candidate.Fields, err
}
