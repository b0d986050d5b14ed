package match

import (
	"math"
	"slices"
)

// The odds, in bits, from which a match is certain (a probability of 0.9) and possible (0.5).
const (
	certainBits  = 3.17
	possibleBits = 0
)

// A Score says how likely a row belongs to a candidate.
type Score struct {
	// Bits is the binary logarithm of the odds.
	Bits float64
	// Best is the place of the candidate's row to show as evidence.
	Best int
	// Certain is enough to link, and Possible to ask a person.
	Certain, Possible bool
}

// Probability returns the odds as a number between 0 and 1.
func (s Score) Probability() float64 { return 1 / (1 + math.Exp2(-s.Bits)) }

// Outweighs reports whether s is still certain, given that its candidate and the rival are different things.
func (s Score) Outweighs(rival Score) bool {
	return s.Certain && s.Bits-rival.Bits >= certainBits
}

// Weigh compares r with the rows that are linked to one golden record.
//
// Each value of r is taken for a copy of what any one of those rows has in its field. So one row may supply the
// birthday and another the address, while a value that is one of many different ones counts for less.
func (w *Weights) Weigh(r *Row, candidate []*Row) Score {
	if len(candidate) == 0 {
		return Score{Bits: math.Inf(-1)}
	}
	var bits perClass
	var room [16]float64
	closeness := append(room[:0], make([]float64, len(candidate))...)
	var fields tally
	for f := range w.Fields {
		fields.add(w.weighField(f, r, candidate, &bits, closeness))
	}
	var s Score
	for i, other := range candidate {
		if closeness[i] > closeness[s.Best] {
			s.Best = i
		}
		for k, c := range w.Classes {
			bits[k] += math.Log2(c.Rates[stratum(r.source, other.source)]) / float64(len(candidate))
		}
	}
	// A thing that has many rows is likelier to get another. The root keeps large records from drawing in strays.
	s.Bits = w.Classes.odds(bits) + math.Log2(float64(len(candidate)))/2
	s.Certain = s.Bits >= certainBits && w.Sampled > 0 && (!w.Cautious || fields.convincing())
	s.Possible = s.Bits >= possibleBits
	return s
}

// Differ reports whether the rows of two golden records speak against their being one: none of the first's is
// as likely to belong to the second as a row of which nothing is known.
func (w *Weights) Differ(some, others []*Row) bool {
	return !slices.ContainsFunc(some, func(r *Row) bool {
		blank := &Row{source: r.source, fields: make([][]cell, len(w.Fields))}
		return w.Weigh(r, others).Bits >= w.Weigh(blank, others).Bits
	})
}

// weighField adds to bits how much better than strangers each class explains field f, and to closeness how
// alike each row of the candidate is. It returns the closest level.
func (w *Weights) weighField(f int, r *Row, candidate []*Row, bits *perClass, closeness []float64) level {
	var ratios perClass
	compared, closest := 0.0, missing
	for i, other := range candidate {
		l, _ := w.compare(f, r, other)
		if l == missing {
			continue
		}
		compared++
		closest = min(closest, l)
		closeness[i] += l.likeness() - faintlyAlike
		for k := matches; k < len(w.Classes); k++ {
			ratios[k] += w.Classes[k].Shares[f][l] / w.Classes[strangers].Shares[f][l]
		}
	}
	for k := matches; k < len(w.Classes) && compared > 0; k++ {
		bits[k] += math.Log2(ratios[k] / compared)
	}
	return closest
}

// Explain returns what each field says of two rows. A field's weight is what it adds to the fields before it,
// so a town counts for little after its postcode.
func (w *Weights) Explain(r, other *Row) []Evidence {
	var bits perClass
	for k, c := range w.Classes {
		bits[k] = math.Log2(c.Rates[stratum(r.source, other.source)])
	}
	evidence := make([]Evidence, len(w.Fields))
	for f := range w.Fields {
		before := w.Classes.odds(bits)
		l, swapped := w.compare(f, r, other)
		for k := 0; k < len(w.Classes) && l != missing; k++ {
			bits[k] += math.Log2(w.Classes[k].Shares[f][l])
		}
		evidence[f] = Evidence{Field: f, Level: l.trait().name, Weight: w.Classes.odds(bits) - before}
		if swapped && l != missing {
			evidence[f].Level += ", in swapped fields"
		}
	}
	return evidence
}
