// Package corpus provides rows of which it is known which are the same thing, to test and measure matching.
//
// It reads public sets and generates others. Only tests and benchmarks import it.
package corpus

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A Set is rows from one source or more.
type Set struct {
	Fields []string
	Rows   []Row
	// Distinct is true if no source holds a thing twice.
	Distinct bool
}

// A Row describes a thing.
type Row struct {
	// Source counts from 1.
	Source int
	// Thing is the same for the rows that match.
	Thing int
	// Values has a text for each field, which is empty if the value is missing.
	Values []string
}

// Shuffled returns s with the rows of each source in an order that gives nothing away.
func (s Set) Shuffled(seed uint64) Set {
	s.Rows = slices.Clone(s.Rows)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(s.Rows), func(i, j int) { s.Rows[i], s.Rows[j] = s.Rows[j], s.Rows[i] })
	slices.SortStableFunc(s.Rows, func(a, b Row) int { return cmp.Compare(a.Source, b.Source) })
	return s
}

// Only returns s with the named fields alone.
func (s Set) Only(fields ...string) Set {
	only := Set{Fields: fields, Distinct: s.Distinct}
	for _, r := range s.Rows {
		values := make([]string, len(fields))
		for i, name := range fields {
			values[i] = r.Values[slices.Index(s.Fields, name)]
		}
		only.Rows = append(only.Rows, Row{r.Source, r.Thing, values})
	}
	return only
}

// A Grade counts pairs of rows.
type Grade struct {
	// True pairs are the same thing, Found pairs were put together, and Right pairs are both.
	True, Found, Right int
}

// Grade compares the truth with the record that each row was given. Zero stands for none.
func (s Set) Grade(records []int) Grade {
	var g Grade
	things, found, right := map[int]int{}, map[int]int{}, map[[2]int]int{}
	for i, r := range s.Rows {
		g.True += things[r.Thing]
		things[r.Thing]++
		if record := records[i]; record != 0 {
			g.Found += found[record]
			g.Right += right[[2]int{record, r.Thing}]
			found[record]++
			right[[2]int{record, r.Thing}]++
		}
	}
	return g
}

// Precision is the share of the found pairs that are right.
func (g Grade) Precision() float64 { return share(g.Right, g.Found) }

// Recall is the share of the true pairs that were found.
func (g Grade) Recall() float64 { return share(g.Right, g.True) }

// F1 is the harmonic mean of precision and recall.
func (g Grade) F1() float64 { return share(2*g.Right, g.True+g.Found) }

func share(part, whole int) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}
