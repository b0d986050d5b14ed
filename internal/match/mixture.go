package match

import (
	"math"
	"slices"
)

// A mixture divides all pairs of rows into classes, within each of which the fields are taken to be independent.
//
// Fellegi and Sunter have two classes, strangers and matches. Any further ones are kin: different things that
// agree in several fields for one reason, such as the members of a household or the neighbours in a town.
type mixture []class

// The places of the classes in a mixture.
const (
	strangers = iota
	matches
	firstKin
	maxClasses = firstKin + 7
)

// A class is one kind of pair.
type class struct {
	// Rates has, for each stratum, the share of its pairs that are in the class.
	Rates []float64 `json:"rates"`
	// Shares has, for each field, how the pairs of the class agree in it.
	Shares []shares `json:"shares"`
	// Apart is true of the fields in which kin agree by chance only.
	Apart []bool `json:"apart,omitempty"`

	// In training, a class takes no pair that looks less alike than floor, or more than ceiling if that is set.
	floor, ceiling float64
}

func (c *class) admits(likeness float64) bool {
	return likeness >= c.floor && (c.ceiling == 0 || likeness <= c.ceiling)
}

// limitErrors gives up the pairs by which field f differs more often than rate, and returns the share that is kept.
func (c *class) limitErrors(f int, rate float64) (kept float64) {
	s := &c.Shares[f]
	if s.differing() <= rate {
		return 1
	}
	kept = s.agreeing() / (1 - rate)
	agreeing, differing := (1-rate)/s.agreeing(), rate/s.differing()
	for l := range missing {
		if l.agrees() {
			s[l] *= agreeing
		} else {
			s[l] *= differing
		}
	}
	for i := range c.Rates {
		c.Rates[i] *= kept
	}
	return kept
}

// perClass has a number for each class of a mixture.
type perClass [maxClasses]float64

// posterior turns the binary logarithms of the classes' likelihoods into their probabilities.
func (m mixture) posterior(bits perClass) perClass {
	// A class this far behind the best adds nothing to a float64.
	const negligible = -60
	var p perClass
	top, sum := slices.Max(bits[:len(m)]), 0.0
	for k := range m {
		if behind := bits[k] - top; behind > negligible {
			p[k] = math.Exp2(behind)
			sum += p[k]
		}
	}
	for k := range m {
		p[k] /= sum
	}
	return p
}

// odds returns the bits by which matches are ahead of all other classes together.
func (m mixture) odds(bits perClass) float64 {
	rest := bits[strangers]
	for _, kin := range bits[firstKin:len(m)] {
		rest = max(rest, kin) + math.Log2(1+math.Exp2(-math.Abs(rest-kin)))
	}
	return bits[matches] - rest
}

// A sourceList has the sources that were seen in training, in order.
//
// Each pair of them is a stratum with rates of its own, because two lists may overlap almost wholly while
// neither has a duplicate. Stratum 0 is for unknown sources, and has the rates of all pairs together.
type sourceList []int

// place returns the place of a source, counted from 1, or 0 if it is unknown.
func (s sourceList) place(source int) int { return slices.Index(s, source) + 1 }

func (s sourceList) strata() int { return stratum(len(s), len(s)) + 1 }

// stratum numbers the pairs of places.
func stratum(a, b int) int {
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b)*(max(a, b)-1)/2 + min(a, b)
}
