package match

import "math"

// maximise sets each class to what its pairs show, tempered by a few assumptions.
func (e *estimate) maximise() {
	for k := range e.classes {
		c := &e.classes[k]
		c.Rates, c.Shares = make([]float64, len(e.pairs)), make([]shares, len(e.profiles))
	}
	for i := range e.groups {
		g := &e.groups[i]
		for k, c := range e.classes {
			n := g.weight * g.claims[k]
			if n == 0 {
				continue
			}
			c.Rates[0] += n
			c.Rates[g.stratum] += n
			for f := range c.Shares {
				if l := level(g.levels[f]); l != missing {
					c.Shares[f][l] += n
				}
			}
		}
	}
	for f, p := range e.profiles {
		u := e.strangerShares(p, e.classes[strangers].Shares[f])
		e.classes[strangers].Shares[f] = u
		e.classes[matches].Shares[f] = e.smoothed(e.classes[matches].Shares[f], p.usual)
		for _, kin := range e.classes[firstKin:] {
			kin.Shares[f] = e.kinShares(kin.Shares[f], u, kin.Apart[f])
		}
	}
	e.countsToRates()
}

// smoothed returns the shares of counts, drawn towards what was assumed as far as the counts are few.
func (e *estimate) smoothed(counts, assumed shares) shares {
	const observations = 10
	for l := range counts {
		counts[l] += observations * e.unit * assumed[l]
	}
	return counts.normalised()
}

// strangerShares keeps every level possible among strangers. Otherwise a field in which only matches happened
// to agree would outweigh any number of fields that differ.
func (e *estimate) strangerShares(p profile, counts shares) shares {
	const byChance = 1.0 / 32
	for l := range missing {
		// The less alike a level is, the less its absence from the near pairs says about the others.
		unseen := p.seen.total() * 1e-4 * math.Pow(1-l.likeness(), 4)
		counts[l] = max(counts[l], byChance*p.seen[l]) + e.unit/2 + unseen
	}
	if p.seen.total() == 0 {
		return p.usual
	}
	return counts.normalised()
}

// kinShares lets kin agree no more often than strangers do in a field that sets them apart.
func (e *estimate) kinShares(counts, u shares, apart bool) shares {
	s := e.smoothed(counts, u)
	if apart {
		scale := u.differing() / s.differing()
		for l := range missing {
			if s[l] *= scale; l.agrees() {
				s[l] = u[l]
			}
		}
	}
	return s
}

// countsToRates divides the classes' counts by those of all pairs.
func (e *estimate) countsToRates() {
	// A source without duplicates may get one later, which strong evidence should still find.
	const matchesPerRow = 0.002
	for k, c := range e.classes {
		for s, n := range c.Rates {
			if k == matches {
				n = max(n, 0.5, matchesPerRow*math.Sqrt(e.pairs[s]))
			}
			c.Rates[s] = max(n, 0.01) / (e.pairs[s] + 1)
		}
		// Kin are found within a source as well. What occurs only between two is a difference in their style.
		inside := e.rateWithin(c.Rates)
		for s := 1; s < len(c.Rates) && k >= firstKin; s++ {
			if !e.within[s] {
				c.Rates[s] = min(c.Rates[s], inside)
			}
		}
	}
}

// rateWithin returns the mean of rates over the pairs that are from one source.
func (e *estimate) rateWithin(rates []float64) float64 {
	var sum, pairs float64
	for s, rate := range rates {
		if e.within[s] {
			sum, pairs = sum+rate*(e.pairs[s]+1), pairs+e.pairs[s]+1
		}
	}
	return sum / pairs
}
