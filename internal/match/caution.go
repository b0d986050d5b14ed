package match

import "math"

// foundMatches reports whether the class of matches looks like one.
//
// Where there are few matches or none, the class takes whatever else the strangers explain badly, such as the
// people who share a surname and therefore half of an e-mail address. Such a class has hardly any pairs that agree
// throughout. Neither have two sources that differ in style, but only real matches keep to the pairs between sources.
func (e *estimate) foundMatches() bool {
	const fairShare = 0.5
	var all, plain float64
	var others []*pairGroup
	for i := range e.groups {
		g := &e.groups[i]
		n := g.weight * g.claims[matches]
		all += n
		if g.likeness >= muchAlike || tallyOf(g.levels).differing == 0 {
			plain += n
		} else {
			others = append(others, g)
		}
	}
	return plain >= fairShare*all || e.mostlyBetween() && e.keepBetween(others)
}

// keepBetween is true if pairs like the matches among groups are between sources more often than chance explains.
// Pairs that compare alike count alike, since the claims on them already favour the strata with more matches.
func (e *estimate) keepBetween(groups []*pairGroup) bool {
	const deviations = 4
	claimed, pairs := map[string]float64{}, map[string]float64{}
	for _, g := range groups {
		claimed[g.levels] += g.weight * g.claims[matches]
		pairs[g.levels] += g.weight
	}
	var all, between, share float64
	for _, g := range groups {
		n := g.weight * claimed[g.levels] / pairs[g.levels]
		all += n
		if !e.within[g.stratum] {
			between += n
		}
	}
	for s := 1; s < len(e.pairs); s++ {
		if !e.within[s] {
			share += e.pairs[s] / e.pairs[0]
		}
	}
	return between-share*all > deviations*math.Sqrt(e.unit*all*share*(1-share))
}

// fewMatches is true if the shares of the matches owe much to what was assumed, and to single pairs.
func (e *estimate) fewMatches() bool {
	const enough = 30
	return e.classes[matches].Rates[0]*e.pairs[0] < enough*e.unit
}

// A tally counts the fields in which two rows agree and differ.
type tally struct{ agreeing, differing int }

func tallyOf(levels string) (t tally) {
	for _, l := range []byte(levels) {
		t.add(level(l))
	}
	return t
}

func (t *tally) add(l level) {
	if l.agrees() {
		t.agreeing++
	} else if l.differs() {
		t.differing++
	}
}

// convincing is true if cautious weights may be certain. Two fields can agree for one reason, as a name does
// with an e-mail address, so it takes three to outvote one that differs.
func (t tally) convincing() bool { return t.differing == 0 || t.agreeing >= 3 }
