package query

import (
	"context"
	"slices"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// surveyDepth is how many of a record's newest log entries are searched for who set a value, and why another lost.
const surveyDepth = 200

// A Survey sets each field of a record against what each of its rows holds.
type Survey struct {
	Record Record
	// Rows are those that the record has now, in the order of the mappings.
	Rows   []Link
	Fields []FieldSurvey
	// Absent has the mappings in which it has none.
	Absent []Absence
	// Owed has what the sources lack of whole rows. What they lack of a field is in its stances.
	Owed []Debt
	// Cases are the open ones that name the record.
	Cases []Case
}

// A FieldSurvey is one field, with a stance for each of [Survey.Rows].
type FieldSurvey struct {
	Name   string
	Value  Value
	Pinned bool
	// SetBy is nil if nobody has given the field a value, or if that was long ago.
	SetBy   *Origin
	Stances []Stance
}

// An Absence is a mapping in which a record has no row.
type Absence struct {
	MappingName
	// Was is deleted or unlinked, if it has had one.
	Was string
}

// Survey returns that of a record, or of the one that it was merged into. Its cost does not grow with the history.
func (r *Reader) Survey(ctx context.Context, domain, name string) (Survey, error) {
	found, err := r.find(ctx, domain, name)
	if err != nil {
		return Survey{}, err
	}
	d := r.view.Model.DomainByID(found.Domain)
	// The record is read again with its cases, and its history follows from it, so all are of one moment.
	facts := golden.NewFacts()
	s := surveyor{voices: map[*model.Field][]golden.Voice{}}
	if err := r.suppose(ctx, facts, func(set *golden.Set, _ *golden.Facts) {
		s.owed = set.Debts(found.ID)
		for _, f := range d.Own() {
			s.voices[f] = set.Voices(found.ID, f)
		}
	}); err != nil {
		return Survey{}, err
	}
	s.past, s.records = past{Reader: r, rec: facts.Records[found.ID]}, facts.Records
	s.cases = slices.DeleteFunc(casesByRecord(facts)[found.ID], func(c *golden.Case) bool { return c.Outcome != "" })
	if s.entries, err = r.store.RecentEntries(ctx, s.rec.LastEntry, surveyDepth); err != nil {
		return Survey{}, err
	}
	return s.survey(d), nil
}

// A surveyor has what is known of one record, of whose history it has only the end.
type surveyor struct {
	past
	records map[model.RecordID]*golden.Record
	cases   []*golden.Case
	owed    []golden.Debt
	voices  map[*model.Field][]golden.Voice
}

func (s surveyor) survey(d *model.Domain) Survey {
	shown := Survey{Record: s.record(s.rec), Owed: s.debtsWhere(func(d golden.Debt) bool { return d.Field == nil })}
	for _, c := range s.cases {
		shown.Cases = append(shown.Cases, s.ShowCase(c))
	}
	if s.rec.Erased {
		return shown
	}
	var links []*golden.Link
	for _, m := range d.Mappings {
		absence, before := Absence{MappingName: NameOf(m)}, len(links)
		for _, l := range s.rec.Links {
			switch {
			case l.Mapping != m.ID, l.State == golden.Pending:
			case l.State != golden.Linked:
				absence.Was = linkState(l.State)
			case l.Key != "" || !m.IsImplied:
				links = append(links, l)
				shown.Rows = append(shown.Rows, Link{MappingName: NameOf(m), Key: s.key(m.ID, l.Key), InRowsOf: inRowsOf(m)})
			}
		}
		if len(links) == before && !m.IsImplied {
			shown.Absent = append(shown.Absent, absence)
		}
	}
	for _, f := range d.Own() {
		shown.Fields = append(shown.Fields, s.fieldSurvey(f, links))
	}
	return shown
}

func (s surveyor) fieldSurvey(f *model.Field, links []*golden.Link) FieldSurvey {
	shown := FieldSurvey{Name: f.Name, Value: s.value(f, s.rec.Field(f.ID).Value), Pinned: isPinned(s.rec, f), Stances: make([]Stance, len(links))}
	var since golden.Position
	shown.SetBy, since = s.origin(f, s.voices[f])
	for i, l := range links {
		shown.Stances[i].Verdict = NotMapped
		if at := slices.IndexFunc(s.voices[f], func(v golden.Voice) bool { return v.Link.No == l.No }); at >= 0 {
			shown.Stances[i] = s.stance(f, s.voices[f][at], since)
		}
	}
	return shown
}

func (s surveyor) debtsWhere(is func(golden.Debt) bool) []Debt {
	return s.debts(s.rec.ID, s.records, s.cases, slices.DeleteFunc(slices.Clone(s.owed), func(d golden.Debt) bool { return !is(d) }))
}
