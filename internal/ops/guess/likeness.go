package guess

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/syncline/syncline/internal/model"
)

// A pair is two columns of different systems that may hold the same.
type pair struct {
	a, b *column
	verdict
	// objected says that the pair is weak for what speaks against it, and not for lack of evidence.
	objected bool
	// caveat warns that a sync would give b the spelling of a.
	caveat string
}

// pairColumns returns every pair of two tables that is not unrelated, the best first.
func pairColumns(a, b *table, o overlap) []pair {
	var pairs []pair
	for _, x := range a.columns {
		for _, y := range b.columns {
			if p := judgeColumns(x, y, o); p.certainty != unrelated {
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q pair) int { return bestFirst(p.verdict, q.verdict) })
	return pairs
}

func judgeColumns(a, b *column, o overlap) pair {
	switch {
	case a.role == roleReference || b.role == roleReference:
		return pair{a: a, b: b, verdict: judgeReferences(a, b)}
	case a.role != roleData || b.role != roleData || a.parts != nil && b.parts != nil:
		return pair{}
	}
	names, ag := compareNames(a.meaning, b.meaning), o.agreement(a, b)
	if names == opposed || names == kindred && (a.parts != nil || b.parts != nil) && ag.agreed == 0 {
		return pair{}
	}
	p := pair{a: a, b: b, verdict: weighEvidence(a, b, names, ag)}
	if p.certainty == unrelated {
		return pair{}
	}
	p.score = float64(names) + 2*ag.rate()
	against := objection(a, b, ag)
	t, typed := commonType([]*column{a, b})
	if !typed {
		against = "hold values that no one type takes"
	} else if slices.Contains(o.clashes, [2]*column{a, b}) {
		against = "share values, but in rows that differ otherwise"
	}
	switch {
	case against == "":
		if n := o.respelt(a, b, t); n > 0 && n*5 >= ag.compared {
			p.caveat = respelling(a, t, n, ag.compared)
		}
		return p
	case names == strangers:
		return pair{}
	default:
		p.certainty, p.objected, p.why = weak, true, fmt.Sprintf("%s and %s %s", a, b, against)
		return p
	}
}

func respelling(winner *column, t model.Type, n, of int) string {
	how, remedy := "case, accents or notation", "name the better source first, or keep each spelling with `in` and `out`"
	if t == model.TypeDateTime {
		how, remedy = "the time of day", "see that each source has its `timezone`"
	}
	return fmt.Sprintf("%d of %d rows that match differ from %s in %s, and are overwritten here: %s", n, of, winner, how, remedy)
}

// weighEvidence says what speaks for a pair.
func weighEvidence(a, b *column, names kinship, ag agreement) verdict {
	both := fmt.Sprintf("%s and %s", a, b)
	agree := fmt.Sprintf("agree in %d of %d rows that match", ag.agreed, ag.compared)
	bothOnly := func(t model.Type) bool { return a.isOnlyOf(t) && b.isOnlyOf(t) }
	shaped := bothOnly(model.TypeEmail) || bothOnly(model.TypePhone) || bothOnly(model.TypeURL)
	// A billing address is mostly the address, until the day it is not.
	narrower := saysWhose(a.meaning) != saysWhose(b.meaning)
	switch agreeing := ag.rate() >= 0.8; {
	case names == equal && ag.compared >= 3 && ag.rate() < 0.6, names == equal && ag.compared > 0 && ag.agreed == 0 && !shaped:
		return verdict{certainty: unsure, why: both + " only " + agree}
	case names == equal && agreeing:
		return verdict{certainty: sure}
	case agreeing && ag.isTelling() && !narrower && (names == kindred || ag.distinct >= 5):
		return verdict{certainty: sure, why: both + " " + agree}
	case names == equal && saysLocal(a.meaning) && a.sharedWith(b) == 0:
		return verdict{certainty: weak, why: both + " have one name, but each system may have its own list of values: see `codes`"}
	case names == equal:
		return verdict{certainty: sure}
	case agreeing && (ag.isTelling() || names == kindred && !a.repeats() || shaped), ag.rate() >= 0.6 && ag.isTelling():
		return verdict{certainty: unsure, why: both + " have different names, but " + agree}
	case bothOnly(model.TypeEmail) && !narrower:
		return verdict{certainty: unsure, why: both + " have different names, but no other column holds e-mail addresses"}
	case shaped:
		return verdict{certainty: weak, why: both + " have different names, but values of one shape"}
	case names == kindred:
		return verdict{certainty: weak, why: both + " have names that are only alike"}
	case ag.compared == 0 && a.holds == model.TypeText && len(a.counts) >= 5 && len(b.counts) >= 5 &&
		share(a.sharedWith(b), min(len(a.counts), len(b.counts))) >= 0.6 && !a.fits(model.TypeDecimal):
		return verdict{certainty: weak, why: both + " have different names, but many of the same values"}
	default:
		return verdict{}
	}
}

// isOnlyOf reports whether c is its table's one column of type t.
func (c *column) isOnlyOf(t model.Type) bool {
	return c.suggests(t) && all(c.table.columns, func(o *column) bool { return o == c || !o.suggests(t) || o.role != roleData })
}

// objection says why to sync a pair as it is would damage one side, or returns "".
func objection(a, b *column, ag agreement) string {
	const codeLength = 3
	shaped := func(c *column) bool { return c.holds == model.TypeEmail || c.holds == model.TypeURL }
	isCode := func(c *column) bool {
		return len(c.values) >= 2 && c.longest <= codeLength || c.MaxLength > 0 && c.MaxLength <= codeLength
	}
	isSpeltOut := func(c *column) bool { return c.holds == model.TypeText && c.longest > 2*codeLength-1 }
	switch numeric := isNumeric(a.holds) && isNumeric(b.holds); {
	case ag.compared >= 5 && ag.rate() < 0.4, ag.compared >= 3 && ag.agreed == 0:
		return fmt.Sprintf("differ in %d of %d rows that match, so a sync would overwrite one with the other", ag.compared-ag.agreed, ag.compared)
	case ag.rate() >= 0.8, a.holds == model.TypeBoolean || b.holds == model.TypeBoolean:
		return ""
	case a.holds != "" && b.holds != "" && a.holds != b.holds && (shaped(a) || shaped(b)):
		return "hold values of different shapes"
	case isCode(a) && isSpeltOut(b), isCode(b) && isSpeltOut(a):
		return "seem to hold codes on one side and words on the other: see `codes`"
	case numeric && math.Abs(a.magnitude()-b.magnitude()) >= 1.7:
		return "hold numbers of very different sizes, perhaps in different units: see `in` and `out`"
	case !numeric && a.repeats() && b.repeats() && a.sharedWith(b) == 0:
		return "each repeat a few values, and have none in common: see `codes`"
	default:
		return ""
	}
}

// magnitude returns the decimal logarithm of a typical value, or NaN if there is none.
func (c *column) magnitude() float64 {
	var sizes []float64
	for _, v := range c.values {
		if x, err := strconv.ParseFloat(v.Text(), 64); err == nil && x != 0 {
			sizes = append(sizes, math.Log10(math.Abs(x)))
		}
	}
	if len(sizes) == 0 {
		return math.NaN()
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}
