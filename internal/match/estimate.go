package match

import "math"

// An estimate fits a mixture to drawn pairs by expectation maximisation.
//
// That method finds whatever explains the data best, which need not be the matches. Three things hold it to them:
// it starts from the pairs that look alike, pairs that look nothing alike are barred from being matches, and other
// reasons for agreement get classes of their own.
type estimate struct {
	profiles []profile
	groups   []pairGroup
	rows     float64
	// pairs counts the pairs of each stratum, and within is true of the strata of one source.
	pairs  []float64
	within []bool
	// unit is the weight of one near pair, or 1 if that is more. Assumptions are worth a few such observations.
	unit    float64
	classes mixture
}

// A pairGroup is all the drawn pairs that compare alike.
type pairGroup struct {
	groupKey
	weight float64
	drawn  int
	// likeness is the mean of the fields' likenesses, in which informative fields count for more.
	likeness float64
	// claims has the probability that a pair of the group is in each class.
	claims perClass
}

// giveTo puts all pairs of g into class k.
func (g *pairGroup) giveTo(k int) {
	g.claims = perClass{}
	g.claims[k] = 1
}

// Marks on the scale of likeness. They guide training, and have no part in weighing.
const (
	faintlyAlike = 0.3
	halfAlike    = 0.5
	fairlyAlike  = 0.65
	muchAlike    = 0.75
	almostEqual  = 0.9
)

func newEstimate(w *Weights, rows []*Row, pairs []drawnPair) *estimate {
	e := &estimate{
		rows:   float64(len(rows)),
		pairs:  make([]float64, w.Sources.strata()),
		within: make([]bool, w.Sources.strata()),
		unit:   max(1, float64(len(rows))/maxAnchors/2),
	}
	for f, field := range w.Fields {
		e.profiles = append(e.profiles, profileOf(f, field, rows, pairs))
	}
	sizes := make([]float64, len(w.Sources)+1)
	for _, r := range rows {
		sizes[r.source]++
	}
	for a := 1; a < len(sizes); a++ {
		for b := 1; b < a; b++ {
			e.pairs[stratum(a, b)] = sizes[a] * sizes[b]
		}
		e.pairs[stratum(a, a)], e.within[stratum(a, a)] = sizes[a]*(sizes[a]-1)/2, true
	}
	e.pairs[0] = e.rows * (e.rows - 1) / 2

	places := map[groupKey]int{}
	for _, p := range pairs {
		i, ok := places[p.groupKey]
		if !ok {
			i, places[p.groupKey] = len(e.groups), len(e.groups)
			e.groups = append(e.groups, pairGroup{groupKey: p.groupKey, likeness: e.likeness(p.levels)})
		}
		e.groups[i].weight += p.weight
		e.groups[i].drawn++
	}
	return e
}

func (e *estimate) likeness(levels string) float64 {
	var shared, all float64
	for f, p := range e.profiles {
		if l := level(levels[f]); l != missing {
			shared, all = shared+p.information*l.likeness(), all+p.information
		}
	}
	// A pair in which little can be compared does not look alike, however well that little agrees.
	return shared / max(all, math.Log2(e.rows)*0.8)
}

// fit finds the classes. No pair that looks less alike than floor is taken for a match.
func (e *estimate) fit(floor float64) {
	e.classes = make(mixture, firstKin)
	e.classes[matches].floor = floor
	for i := range e.groups {
		e.groups[i].giveTo(strangers)
	}
	e.seed()
	e.maximise()
	e.findKin()
	e.seed()
	e.addLookalikes()
	e.refine()
	if e.mostlyBetween() {
		e.addSiblings()
		e.refine()
	}
	for e.dropWeakKin() {
		e.refine()
	}
}

// seed makes a first guess at the matches: the pairs that look alike, as far as they are not claimed as kin.
func (e *estimate) seed() {
	for i := range e.groups {
		g := &e.groups[i]
		free := 1.0
		for _, claim := range g.claims[firstKin:] {
			free -= claim
		}
		guess := 0.0
		if g.near && e.classes[matches].admits(g.likeness) {
			guess = min(max((g.likeness-halfAlike)/(muchAlike-halfAlike), 0), 1)
		}
		g.claims[matches], g.claims[strangers] = max(free, 0)*guess, max(free, 0)*(1-guess)
	}
}

// refine takes a few steps. Where the data decide, they do so at once. With few fields many mixtures fit
// equally well, and further steps would only drift away from the first guess.
func (e *estimate) refine() {
	const steps = 6
	for range steps {
		e.maximise()
		e.restrainMatches()
		e.expect()
	}
}

// expect shares each group out among the classes.
func (e *estimate) expect() {
	fieldBits := make([][levels]perClass, len(e.profiles))
	rateBits := make([]perClass, len(e.pairs))
	for k, c := range e.classes {
		for f := range c.Shares {
			for l, share := range c.Shares[f] {
				fieldBits[f][l][k] = math.Log2(share)
			}
		}
		for s, rate := range c.Rates {
			rateBits[s][k] = math.Log2(rate)
		}
	}
	for i := range e.groups {
		g := &e.groups[i]
		bits := rateBits[g.stratum]
		for f := range fieldBits {
			add := &fieldBits[f][g.levels[f]]
			for k := range e.classes {
				bits[k] += add[k]
			}
		}
		for k := range e.classes {
			if !e.classes[k].admits(g.likeness) || k == matches && !g.near {
				bits[k] = math.Inf(-1)
			}
		}
		g.claims = e.classes.posterior(bits)
	}
}

// likelyMatches returns the pairs that are worth finding.
func (e *estimate) likelyMatches(pairs []drawnPair) []drawnPair {
	// A pair that is doubtful alone may be certain once its record has more rows.
	const worthFinding = 0.1
	likely := map[groupKey]bool{}
	for _, g := range e.groups {
		if g.claims[matches] >= worthFinding {
			likely[g.groupKey] = true
		}
	}
	var found []drawnPair
	for _, p := range pairs {
		if likely[p.groupKey] {
			found = append(found, p)
		}
	}
	return found
}
