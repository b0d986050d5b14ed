package match

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Weights are what [Train] has learned: a Fellegi-Sunter model, and the keys that find candidates for it.
// They can be stored as JSON, which holds no value of any row, and are safe for concurrent use.
type Weights struct{ learned }

// weightsFormat changes whenever stored weights would be misread: with the levels, the hashes or the keys.
const weightsFormat = 1

// learned is the stored form of [Weights].
type learned struct {
	Format int     `json:"format"`
	Fields []Field `json:"fields"`
	// Rows is how many rows existed, and Sampled how many of them were seen. Untrained weights have none.
	Rows    int `json:"rows"`
	Sampled int `json:"sampled"`
	// Matches is the estimated number of matching pairs among Rows.
	Matches int        `json:"matches"`
	Sources sourceList `json:"sources"`
	Census  census     `json:"census"`
	Classes mixture    `json:"classes"`
	Recipes []recipe   `json:"keys"`
	// Cautious is true if training saw too little of real matches to know how they differ.
	Cautious bool `json:"cautious,omitempty"`
}

// Untrained returns weights for use until there is enough to learn from. They are never certain:
// rows that look much alike are possible matches, and others are different.
func Untrained(fields []Field) *Weights {
	// Without a count of anything, a match is taken to be as rare as one agreement by chance.
	const chance = 0.005
	w := &Weights{learned{Format: weightsFormat, Fields: slices.Clone(fields), Classes: make(mixture, firstKin)}}
	w.Classes[strangers].Rates = []float64{1}
	w.Classes[matches].Rates = []float64{2 * chance}
	for f, field := range fields {
		m, u := usualShares(field, shares{equalRare: 1}), shares{}
		for l := range u {
			u[l] = m[l] * math.Pow(chance, max(2*level(l).likeness()-1, -0.25))
		}
		u[different] = 1
		if field.Opaque {
			// It may be a boolean, for all that is known.
			u[equalRare] = m[equalRare] / 2
		} else {
			w.Recipes = append(w.Recipes, recipe{{f, wholeValue}}, recipe{{f, twoRareWords}})
		}
		w.Classes[matches].Shares = append(w.Classes[matches].Shares, m)
		w.Classes[strangers].Shares = append(w.Classes[strangers].Shares, u.normalised())
	}
	w.Recipes = append(w.Recipes, everyField(len(fields)))
	return w
}

// MarshalJSON implements [json.Marshaler].
func (w Weights) MarshalJSON() ([]byte, error) { return json.Marshal(w.learned) }

// UnmarshalJSON implements [json.Unmarshaler]. It refuses weights that could not be used.
func (w *Weights) UnmarshalJSON(data []byte) error {
	var l learned
	if err := json.Unmarshal(data, &l); err != nil {
		return err
	}
	if l.Format != weightsFormat {
		return fmt.Errorf("the weights have format %d, and this version reads format %d: train again", l.Format, weightsFormat)
	}
	if !l.sound() {
		return errors.New("the weights are damaged: train again")
	}
	w.learned = l
	return nil
}

func (l *learned) sound() bool {
	badClass := func(c class) bool { return len(c.Shares) != len(l.Fields) || len(c.Rates) != l.Sources.strata() }
	badPart := func(p ingredient) bool { return p.Field < 0 || p.Field >= len(l.Fields) || p.Cut >= cuts }
	badRecipe := func(r recipe) bool { return slices.ContainsFunc(r, badPart) }
	return len(l.Classes) >= firstKin && len(l.Classes) <= maxClasses &&
		!slices.ContainsFunc(l.Classes, badClass) && !slices.ContainsFunc(l.Recipes, badRecipe)
}
