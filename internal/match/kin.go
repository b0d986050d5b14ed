package match

import (
	"math"
	"slices"
)

// tellingBits is the information from which a field tells things apart. A sex or a state has less.
const tellingBits = 4

// findKin adds a class for each outline that is far more frequent than the classes so far can explain.
// Meanwhile the matches are held at a cautious guess, lest they explain a household as one careless person.
func (e *estimate) findKin() {
	const errorRate, steps, otherClasses = 0.15, 3, 2
	cautious := e.classes[matches]
	kept := 1.0
	for f := range cautious.Shares {
		kept *= cautious.limitErrors(f, errorRate)
	}
	for i := range e.groups {
		e.groups[i].claims[matches] *= kept
	}
	outlines := e.outlines()
	for len(e.classes) < maxClasses-otherClasses {
		o := e.mostSurprising(outlines)
		if o == nil {
			return
		}
		for _, g := range o.groups {
			g.giveTo(len(e.classes))
		}
		e.classes = append(e.classes, class{Apart: e.apart(func(f int) bool { return o.level(f).differs() })})
		for range steps {
			e.maximise()
			e.classes[matches] = cautious
			e.expect()
		}
	}
}

// mostSurprising returns the outline that most needs a class of kin, or nil.
// The more alike its pairs look, the greater the need, since those would be taken for matches.
func (e *estimate) mostSurprising(outlines []*outline) (best *outline) {
	const fewestDrawn, leastExcess = 8, 3
	countPeers(outlines)
	most := 0.0
	for _, o := range outlines {
		if o.drawn < fewestDrawn || !e.mayBeKin(o) {
			continue
		}
		excess := o.weight / o.expected(e.classes)
		if need := float64(o.drawn) * math.Log(excess) * o.likeness * o.likeness; excess > leastExcess && need > most {
			best, most = o, need
		}
	}
	return best
}

// mayBeKin is false of the outlines that need no class, or are better taken for matches however frequent they are.
//
// Counts cannot tell people who share a home from a person who has moved: either agrees in some fields and differs
// in the rest. But kin do not share a date. And one field alone sets them apart only if it is a name or a date,
// or if they do not look alike anyway.
func (e *estimate) mayBeKin(o *outline) bool {
	agreeing, reasons := 0, 0
	for f, p := range e.profiles {
		switch l := o.level(f); {
		case l.agrees() && p.isDate:
			return false
		case l.agrees():
			agreeing++
		case l == missing || p.information < tellingBits:
		case p.isDate || p.isName || o.likeness < halfAlike:
			reasons += 2
		default:
			reasons++
		}
	}
	return reasons >= 2 && (agreeing >= 2 || agreeing == 1 && o.likeness > faintlyAlike)
}

// apart returns the fields in which a class of kin differs: those given, and all dates.
func (e *estimate) apart(differs func(f int) bool) []bool {
	apart := make([]bool, len(e.profiles))
	for f, p := range e.profiles {
		apart[f] = p.isDate || differs != nil && differs(f)
	}
	return apart
}

// addLookalikes adds a class for the pairs that look fairly alike, in no particular way, and are not matches.
// Without it the matches would grow to explain them. Its ceiling keeps it from growing to explain the matches.
func (e *estimate) addLookalikes() {
	k := len(e.classes)
	ceiling := max(fairlyAlike, e.classes[matches].floor)
	e.classes = append(e.classes, class{Apart: e.apart(nil), floor: faintlyAlike, ceiling: ceiling})
	for i := range e.groups {
		if g := &e.groups[i]; g.near && g.likeness >= faintlyAlike {
			g.claims[k], g.claims[strangers] = g.claims[strangers], 0
		}
	}
}

// addSiblings adds a class for things that look much alike, such as a paper and its sequel. It is for sources
// that match each other far more than themselves, so that the close pairs within one show what siblings look like.
func (e *estimate) addSiblings() {
	c := class{Apart: e.apart(nil), floor: halfAlike, ceiling: almostEqual}
	for i := range e.groups {
		if g := &e.groups[i]; g.near && e.within[g.stratum] && c.admits(g.likeness) {
			g.giveTo(len(e.classes))
		}
	}
	e.classes = append(e.classes, c)
}

// restrainMatches limits how often matches differ in a name or date that sets kin apart. Within one source nothing
// else would tell a household from a person whose given name is wrong half of the time.
func (e *estimate) restrainMatches() {
	const errorRate = 0.2
	if e.mostlyBetween() {
		return
	}
	for f, p := range e.profiles {
		if (p.isName || p.isDate) && slices.ContainsFunc(e.classes[firstKin:], func(kin class) bool { return kin.Apart[f] }) {
			e.classes[matches].limitErrors(f, errorRate)
		}
	}
}

// mostlyBetween is true if matches are clearly rarer within a source than among all pairs.
func (e *estimate) mostlyBetween() bool {
	const clearly = 0.7
	rates := e.classes[matches].Rates
	return e.rateWithin(rates) < clearly*rates[0]
}

// dropWeakKin removes the classes that are empty, or whose pairs the matches explain nearly as well, and reports
// whether there were any. They are no kin, but matches whose errors came together.
func (e *estimate) dropWeakKin() (dropped bool) {
	const mostContested = 0.25
	for k := len(e.classes) - 1; k >= firstKin; k-- {
		var own, contested float64
		for i := range e.groups {
			g := &e.groups[i]
			own += g.weight * g.claims[k]
			contested += g.weight * g.claims[k] * g.claims[matches]
		}
		if own <= e.unit || contested >= mostContested*own {
			e.classes, dropped = slices.Delete(e.classes, k, k+1), true
			e.expect()
		}
	}
	return dropped
}
