package match

import "slices"

// A Rule says when two rows are the same: when all of its terms hold.
// Its methods do not modify it, and take only patterns that it has prepared.
type Rule struct {
	Terms []Term
	// Strict makes case, accents and spacing count.
	Strict bool
	// Swapped lists pairs of terms whose values may have changed places, such as a first and a last name.
	// The two terms of a pair have equal settings, and no term is in two pairs.
	Swapped [][2]int
}

// A Pattern is a row as a [Rule] compares it.
type Pattern struct {
	values []termValue
}

// Prepare normalises a row, which has one text for each term.
// It returns nil if any of them is or becomes empty, since an empty value matches nothing.
func (r *Rule) Prepare(texts []string) *Pattern {
	values := make([]termValue, len(r.Terms))
	for i, t := range r.Terms {
		if values[i] = t.prepare(texts[i], r.Strict); values[i].text == "" {
			return nil
		}
	}
	return &Pattern{values}
}

// IsExact reports whether no term has a measure. A pattern then has one key, which all its matches share.
// The converse does not hold: only [Rule.Matches] tells a junior from a senior.
func (r *Rule) IsExact() bool {
	return !slices.ContainsFunc(r.Terms, func(t Term) bool { return t.By != Exact })
}

// Matches reports whether all terms hold. A nil pattern matches nothing.
func (r *Rule) Matches(a, b *Pattern) bool {
	if a == nil || b == nil {
		return false
	}
	for i, t := range r.Terms {
		if !t.holds(&a.values[i], &b.values[r.counterpart(a, b, i)]) {
			return false
		}
	}
	return true
}

// Explain says for each term how the two rows agree, whether or not they match.
func (r *Rule) Explain(a, b *Pattern) []Evidence {
	evidence := make([]Evidence, len(r.Terms))
	for i := range evidence {
		evidence[i] = Evidence{Field: i, Level: r.level(a, b, i)}
	}
	return evidence
}

func (r *Rule) level(a, b *Pattern, i int) string {
	if a == nil || b == nil {
		return "missing"
	}
	j := r.counterpart(a, b, i)
	level := r.Terms[i].level(&a.values[i], &b.values[j])
	switch {
	case i == j:
		return level
	case level == levelEqual:
		return "swapped"
	default:
		return "swapped, " + level
	}
}

// counterpart returns which value of b to compare with value i of a. A pair of terms is read crosswise
// only if both then hold, and they do not otherwise.
func (r *Rule) counterpart(a, b *Pattern, i int) int {
	j, t := r.partner(i), r.Terms[i]
	both := func(k, l int) bool {
		return t.holds(&a.values[i], &b.values[k]) && t.holds(&a.values[j], &b.values[l])
	}
	if i != j && both(j, i) && !both(i, j) {
		return j
	}
	return i
}

// partner returns the term with which term i may have changed places, or else i.
func (r *Rule) partner(i int) int {
	for _, pair := range r.Swapped {
		switch i {
		case pair[0]:
			return pair[1]
		case pair[1]:
			return pair[0]
		}
	}
	return i
}
