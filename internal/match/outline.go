package match

// An outline is all the drawn pairs in which the same fields agree, differ and are missing.
type outline struct {
	groups []*pairGroup
	drawn  int
	weight float64
	// likeness is the mean of its pairs.
	likeness float64
	// peers counts the pairs of each class among all that lack the same fields. Outlines share it.
	peers *perClass
}

// level returns a level at which field f agrees, differs or is missing as it does in all pairs of o.
func (o *outline) level(f int) level { return level(o.groups[0].levels[f]) }

func (e *estimate) outlines() []*outline {
	var all []*outline
	byAgreement, byPresence := map[string]*outline{}, map[string]*perClass{}
	for i := range e.groups {
		g := &e.groups[i]
		agreement := coarsen(g.levels, equalRare)
		o := byAgreement[agreement]
		if o == nil {
			presence := coarsen(g.levels, different)
			if byPresence[presence] == nil {
				byPresence[presence] = new(perClass)
			}
			o = &outline{peers: byPresence[presence]}
			byAgreement[agreement], all = o, append(all, o)
		}
		o.groups, o.drawn, o.weight = append(o.groups, g), o.drawn+g.drawn, o.weight+g.weight
		o.likeness += (g.likeness - o.likeness) * g.weight / o.weight
	}
	return all
}

// coarsen replaces the levels that agree by the given one, and those that differ by different.
func coarsen(levels string, agreeing level) string {
	coarse := []byte(levels)
	for f, l := range coarse {
		if level(l).agrees() {
			coarse[f] = byte(agreeing)
		} else if level(l).differs() {
			coarse[f] = byte(different)
		}
	}
	return string(coarse)
}

// countPeers brings the outlines' peers up to date with the claims.
func countPeers(outlines []*outline) {
	for _, o := range outlines {
		*o.peers = perClass{}
	}
	for _, o := range outlines {
		for _, g := range o.groups {
			for k, claim := range g.claims {
				o.peers[k] += g.weight * claim
			}
		}
	}
}

// expected returns how many pairs of o the classes account for.
func (o *outline) expected(classes mixture) float64 {
	sum := 0.0
	for k, c := range classes {
		n := o.peers[k]
		for f := range c.Shares {
			if l := o.level(f); l.agrees() {
				n *= c.Shares[f].agreeing()
			} else if l.differs() {
				n *= c.Shares[f].differing()
			}
		}
		sum += n
	}
	return sum
}
