package query

import "github.com/syncline/syncline/internal/golden"

// Evidence is why a record is a candidate for the row of a case.
type Evidence struct {
	Record string `json:"record"`
	// Probability is set by a learned rule alone, as are the weights.
	Probability *float64 `json:"probability,omitempty"`
	Fields      []Clue   `json:"fields"`
}

// A Clue is what one field says of a row and a candidate.
type Clue struct {
	Field string `json:"field"`
	// Row and Candidate are the values that were compared, and Level says how they agree.
	Row       string `json:"row"`
	Candidate string `json:"candidate"`
	Level     string `json:"level"`
	// Weight is in bits, and above zero if it speaks for a match.
	Weight *float64 `json:"weight,omitempty"`
}

func showEvidence(e golden.Evidence) Evidence {
	ifLearned := func(x float64) *float64 {
		if !e.Learned {
			return nil
		}
		return &x
	}
	shown := Evidence{Record: e.Record.String(), Probability: ifLearned(e.Probability), Fields: make([]Clue, len(e.Clues))}
	for i, c := range e.Clues {
		shown.Fields[i] = Clue{Field: c.Field, Row: c.Row, Candidate: c.Candidate, Level: c.Level, Weight: ifLearned(c.Weight)}
	}
	return shown
}
