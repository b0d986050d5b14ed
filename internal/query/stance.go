package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// A Stance is how one row stands to the golden value of a field.
type Stance struct {
	Verdict Verdict
	// Holds is in the source's own form, as last seen.
	Holds Value
	// Reason says more than the verdict does, where the hub knows more. Case is the open one that must be decided.
	Reason, Case string
	// Lost is what the row has said, if that has lost to the golden value by a rule.
	Lost *Refusal
}

// A Verdict says in a word whether a row agrees with the golden value, or why it does not.
type Verdict string

// The verdicts.
const (
	Agreeing  Verdict = "agrees"
	NotMapped Verdict = "not mapped"
	// Cut holds the beginning of the value, and Altered whatever else the source has made of it.
	Cut     Verdict = "cut"
	Altered Verdict = "altered"
	// Deaf is a column that the hub never writes, and Withheld one that it does not send this value.
	Deaf     Verdict = "deaf"
	Withheld Verdict = "withheld"
	Loose    Verdict = "loose"
	Owing    Verdict = "owed"
	// Waiting has an edit or a delete that is not judged yet, or a reference whose target is unknown.
	Waiting Verdict = "waiting"
	// Refusing would not take the hub's value, and Invalid holds one that the hub would not take.
	Refusing Verdict = "refused"
	Invalid  Verdict = "bad value"
	// Differing holds another value for none of these reasons, as a row of an ended record may.
	Differing Verdict = "differs"
)

func (s surveyor) stance(f *model.Field, v golden.Voice, since golden.Position) Stance {
	e, voice := v.Mapping.Entry(f.ID), s.voice(f, v, since)
	content := v.Link.Content(e)
	shown := Stance{Holds: s.content(v.Mapping.ID, f, content)}
	if voice.Standing == Lost {
		shown.Lost = &Refusal{Field: f.Name, Value: voice.Said, Rule: voice.Rule, Reason: voice.Reason}
	}
	owed := s.debtsWhere(func(d golden.Debt) bool { return d.Field == f && d.Link != nil && d.Link.No == v.Link.No })
	switch {
	case v.Holding == golden.HoldsNothing:
		shown.Verdict, shown.Reason, shown.Case = Waiting, "the row is gone, and its delete is not judged yet", s.caseOf(v.Link, f)
	case v.Holding == golden.HoldsEdit:
		shown.Verdict, shown.Case = Waiting, s.caseOf(v.Link, f)
	case v.Holding == golden.HoldsBad:
		if shown.Verdict, shown.Case = Invalid, s.caseOf(v.Link, f); voice.LastRefusal != nil {
			shown.Reason = voice.LastRefusal.Reason
		}
	case v.Holding == golden.HoldsLocal:
		shown.Verdict, shown.Lost = Loose, nil
	case len(owed) > 0:
		shown.Verdict, shown.Reason, shown.Case = verdictOf(owed[0]), owed[0].Reason, owed[0].Case
	case v.Holding == golden.HoldsGolden && s.hidesContent(v.Mapping.ID, f):
		shown.Verdict = Agreeing // That it is cut would tell of its length.
	case v.Holding == golden.HoldsGolden:
		shown.Verdict = fidelity(e, content, s.rec.Field(f.ID).Value)
	case voice.Deaf:
		shown.Verdict = Deaf
	default:
		shown.Verdict = Differing
	}
	return shown
}

func verdictOf(d Debt) Verdict {
	switch {
	case d.Op == Resolve:
		return Waiting
	case d.Withheld:
		return Withheld
	case d.Why == string(golden.IsParked):
		return Refusing
	default:
		return Owing
	}
}

// caseOf returns the open case about a field of a row, or about the whole row, if there is one.
func (s surveyor) caseOf(l *golden.Link, f *model.Field) string {
	for _, field := range []model.FieldID{f.ID, 0} {
		for _, c := range s.cases {
			if c.Mapping == l.Mapping && c.Key == l.Key && c.Field == field {
				return c.ID.String()
			}
		}
	}
	return ""
}

// fidelity says how well some content spells the golden value that it stands for.
func fidelity(e *model.Entry, content connector.Value, want model.Value) Verdict {
	if !isReadable(e) {
		return Agreeing
	}
	held, err := e.In(content)
	switch {
	case err != nil && !e.Computed() && e.Blurs(content, want, nil):
		return Cut // What is left of an address, say, is no address.
	case err != nil:
		return Altered
	case held.IsNone(), held.Equal(want.OrEmpty()):
		return Agreeing
	}
	got, wanted := spelling(e, held), spelling(e, want)
	switch {
	case slices.Equal(got, wanted):
		return Agreeing
	case e.Codes == nil && slices.EqualFunc(got, wanted, spelled.begins):
		return Cut
	default:
		return Altered
	}
}

// A spelled value is one that can be compared as text.
type spelled struct {
	text   string
	isText bool
}

func (part spelled) begins(whole spelled) bool {
	return part == whole || whole.isText && part.text != "" && strings.HasPrefix(whole.text, strings.TrimRight(part.text, " "))
}

// isReadable reports whether an entry's columns tell its value. Those of a reference have a source's own key.
func isReadable(e *model.Entry) bool {
	return e.Field.Type != model.TypeRef && (!e.Computed() || e.From != nil)
}

// spelling returns the parts of a value that an entry can read, without the order of items, which a source need not keep.
func spelling(e *model.Entry, v model.Value) []spelled {
	if !isReadable(e) {
		return nil
	}
	if e.Items == nil {
		return []spelled{{v.Text(), v.Kind() == model.KindText}}
	}
	var all []spelled
	for _, part := range e.Items {
		first := len(all)
		for _, item := range v.Items() {
			all = append(all, spelling(part, item.Value(part.Field))...)
		}
		slices.SortFunc(all[first:], func(a, b spelled) int { return cmp.Compare(a.text, b.text) })
	}
	return all
}
