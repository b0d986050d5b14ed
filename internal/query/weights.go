package query

import (
	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

// Weights are what training has found for a learned rule.
type Weights struct {
	// Rows is how many rows there were, and Matches how many pairs of them are estimated to match.
	Rows    int            `json:"rows"`
	Matches int            `json:"matches"`
	Fields  []FieldWeights `json:"fields,omitempty"`
	// Keys has the parts of each blocking key. Two rows are compared only if they agree in all the parts of one.
	Keys [][]KeyPart `json:"keys,omitempty"`
	Kin  []Kin       `json:"kin,omitempty"`
}

// Kin are pairs of rows that agree in several fields and yet are taken for different things, as in one household.
type Kin struct {
	Pairs int `json:"pairs"`
	// Shared names the fields in which most of them agree, and Apart those that tell them apart.
	Shared []string `json:"shared"`
	Apart  []string `json:"apart"`
}

// FieldWeights are the ways in which two values of a field can agree.
type FieldWeights struct {
	Field  string               `json:"field"`
	Levels []match.LevelSummary `json:"levels"`
}

// A KeyPart is what a blocking key takes from one field.
type KeyPart struct {
	Field string `json:"field"`
	How   string `json:"how"`
}

// ShowWeights returns the view of some weights of a rule.
func ShowWeights(rule *model.MatchRule, w *match.Weights) *Weights {
	s, names := w.Summary(), RuleFields(rule)
	shown := &Weights{Rows: s.Rows, Matches: s.Matches}
	for f, levels := range s.Fields {
		shown.Fields = append(shown.Fields, FieldWeights{names[f], append([]match.LevelSummary{}, levels...)})
	}
	for _, key := range s.Keys {
		parts := make([]KeyPart, len(key))
		for i, part := range key {
			parts[i] = KeyPart{names[part.Field], part.How}
		}
		shown.Keys = append(shown.Keys, parts)
	}
	name := func(f int) string { return names[f] }
	for _, k := range s.Kin {
		shown.Kin = append(shown.Kin, Kin{k.Pairs, namesOf(k.Shared, name), namesOf(k.Apart, name)})
	}
	return shown
}

// RuleFields names the fields of a match rule, by which people know it.
func RuleFields(rule *model.MatchRule) []string { return namesOf(rule.Terms, model.MatchTerm.Name) }
