package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/query"
)

// A surveyTable is a record's fields against its rows.
type surveyTable struct {
	Columns []surveyColumn
	Lines   []surveyLine
	// Differing counts the fields in which some row does not agree.
	Differing int
}

type surveyColumn struct {
	query.Link
	Differing int
}

type surveyLine struct {
	query.FieldSurvey
	// Heading is the name of a group that starts here. Member is the field's name within its group, if it is in one.
	Heading, Member string
	Cells           []surveyCell
}

type surveyCell struct {
	query.Stance
	Row     query.Link
	Tone    tone
	Differs bool
	Why     string
}

func newSurveyTable(s query.Survey) surveyTable {
	var t surveyTable
	for _, row := range s.Rows {
		t.Columns = append(t.Columns, surveyColumn{Link: row})
	}
	var open string
	for _, f := range s.Fields {
		line := surveyLine{FieldSurvey: f}
		group, member, grouped := strings.Cut(f.Name, ".")
		if line.Member = member; grouped && group != open {
			line.Heading = group
		}
		open = group
		for i, stance := range f.Stances {
			cell := newSurveyCell(s.Rows[i], stance)
			if line.Cells = append(line.Cells, cell); cell.Differs {
				t.Columns[i].Differing++
			}
		}
		if t.Lines = append(t.Lines, line); slices.ContainsFunc(line.Cells, func(c surveyCell) bool { return c.Differs }) {
			t.Differing++
		}
	}
	return t
}

// newSurveyCell colours a difference by whether it is meant, will pass, or needs somebody.
func newSurveyCell(row query.Link, s query.Stance) surveyCell {
	c := surveyCell{Stance: s, Row: row, Differs: true}
	switch s.Verdict {
	case query.Agreeing, query.NotMapped:
		c.Differs = false
	case query.Cut:
		c.Tone, c.Why = neutral, "the source keeps only the beginning"
	case query.Altered:
		c.Tone, c.Why = neutral, "this is the source's own form of the value"
	case query.Deaf:
		c.Tone, c.Why = neutral, "the hub reads this field here, and never writes it"
	case query.Loose:
		c.Tone, c.Why = neutral, "the column may keep a value of its own"
	case query.Withheld:
		c.Tone = neutral
	case query.Owing, query.Differing:
		c.Tone = warning
	case query.Waiting:
		c.Tone, c.Why = warning, "an edit made here is not judged yet"
	case query.Refusing:
		c.Tone = bad
	case query.Invalid:
		c.Tone, c.Why = bad, "the hub has not taken this value"
	}
	c.Why = cmp.Or(s.Reason, c.Why)
	return c
}

func surveyValues(s query.Survey) []query.Value {
	values := s.Record.Fields.Values()
	for _, f := range s.Fields {
		values = append(values, f.Value)
		for _, stance := range f.Stances {
			if stance.Lost != nil {
				values = append(values, stance.Lost.Value)
			}
		}
	}
	return values
}
