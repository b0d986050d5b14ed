package match

import (
	"math"
	"strings"
)

// A profile is what the sample says of a field before any match is known.
type profile struct {
	// seen counts the levels of all pairs.
	seen shares
	// usual is how matches are assumed to agree.
	usual shares
	// information is how surprising an agreement is, in bits.
	information float64
	// isDate and isName are true if most values are dates, or up to three words without digits.
	isDate, isName bool
}

func profileOf(f int, field Field, rows []*Row, pairs []drawnPair) profile {
	var p profile
	for _, pair := range pairs {
		if l := level(pair.levels[f]); l != missing {
			p.seen[l] += pair.weight
		}
	}
	// An agreement that is rarer than one for each row singles out a row no better.
	p.information = math.Log2(min((p.seen.total()+1)/(p.seen.agreeing()+1), float64(len(rows))))

	var bands shares
	var dates, names float64
	for _, r := range rows {
		for _, c := range r.fields[f] {
			bands[c.band]++
			switch {
			case field.Opaque:
			case looksLikeDate(c.spelling):
				dates++
			case len(c.spelling)-len(c.letters) < 3 && !strings.ContainsAny(c.letters, "0123456789"):
				names++
			}
		}
	}
	const most = 0.8
	p.usual = usualShares(field, bands.normalised())
	p.isDate, p.isName = dates > most*bands.total(), names > most*bands.total()
	return p
}

// looksLikeDate is true of eight digits that start with a year, and of three numbers that start or end with one.
func looksLikeDate(spelling string) bool {
	isYear := func(s string) bool { return len(s) == 4 && "1000" <= s && s < "2200" }
	if len(spelling) < 8 || len(spelling) > 10 || strings.Trim(spelling, "0123456789 ") != "" {
		return false
	}
	parts := strings.Fields(spelling)
	if len(parts) == 1 {
		return len(spelling) == 8 && isYear(spelling[:4])
	}
	return len(parts) == 3 && (isYear(parts[0]) || isYear(parts[2]))
}
