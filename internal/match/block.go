package match

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Keys returns the keys under which a pattern is indexed, and under which its matches are looked for.
//
// Every key holds all exact terms. The first holds nothing else, and so finds every match until its block
// outgrows [MaxBlock]. The others add signatures of the similar terms: hashes that a small change to a
// value leaves as they are.
//
// A key is the sum of what its terms contribute, and two terms that may be swapped contribute alike.
// So swapping their values changes no key.
func (r *Rule) Keys(p *Pattern) []Key {
	if p == nil {
		return nil
	}
	var exact Key
	for i, t := range r.Terms {
		if t.By == Exact {
			exact += r.contribution(i, xxhash.Sum64String(r.keyText(i, p.values[i].text)))
		}
	}
	if r.IsExact() {
		return []Key{exact}
	}

	terms := r.signedTerms(p)
	keys := r.similarKeys(terms)
	for i := range keys {
		keys[i] += exact
	}
	if slices.ContainsFunc(r.Terms, func(t Term) bool { return t.By == Exact }) {
		keys = append(keys, exact)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// signedTerms returns the similar terms that go into keys. More would multiply the keys and add little.
func (r *Rule) signedTerms(p *Pattern) []signedTerm {
	const most = 4 // It is even and pairs come first, so that no pair is parted.
	var places []int
	for _, pair := range r.Swapped {
		places = append(places, pair[:]...)
	}
	for i := range r.Terms {
		if r.partner(i) == i {
			places = append(places, i)
		}
	}
	var terms []signedTerm
	for _, i := range places {
		if r.Terms[i].By == Exact || len(terms) == most {
			continue
		}
		term := signedTerm{Term: r.Terms[i], place: i, text: r.keyText(i, p.values[i].text)}
		for _, word := range p.values[i].words {
			term.words = append(term.words, xxhash.Sum64String(r.keyText(i, word)))
		}
		terms = append(terms, term)
	}
	return terms
}

func (r *Rule) similarKeys(terms []signedTerm) []Key {
	// Equal rows must find each other even where all keys that allow for a difference are crowded.
	var equal, alike Key
	for _, t := range terms {
		equal += r.contribution(t.place, xxhash.Sum64String(t.text))
		alike += r.contribution(t.place, t.whole())
	}
	keys := []Key{equal}
	if len(terms) == 1 {
		for _, signature := range terms[0].fine() {
			keys = append(keys, r.contribution(terms[0].place, signature))
		}
		return keys
	}
	// These find rows that differ in one term, however much.
	for _, t := range terms {
		keys = append(keys, alike-r.contribution(t.place, t.whole()))
	}
	return append(keys, r.pairKeys(terms)...)
}

// pairKeys joins the coarse signatures of two terms at a time: each with each if there is only one pair
// of terms, and otherwise like with like, to stay within the same number of keys.
func (r *Rule) pairKeys(terms []signedTerm) []Key {
	coarse := make([][coarseCount]Key, len(terms))
	for i, t := range terms {
		for k, signature := range t.coarse() {
			coarse[i][k] = r.contribution(t.place, signature)
		}
	}
	pairs := len(terms) * (len(terms) - 1) / 2
	var keys []Key
	for i := range terms {
		for j := range i {
			for k, a := range coarse[i] {
				for l, b := range coarse[j] {
					if pairs == 1 || k == l && k < coarseCount*coarseCount/pairs {
						keys = append(keys, a+b)
					}
				}
			}
		}
	}
	return keys
}

// contribution returns what a hash of the value of term i adds to a key.
func (r *Rule) contribution(i int, hash uint64) Key {
	return Key(chainHash(uint64(min(i, r.partner(i))), hash))
}

// keyText returns what all readings of a value of term i have in common.
func (r *Rule) keyText(i int, text string) string {
	if r.Strict || !r.Terms[i].Form.spellsOutUmlauts() {
		return text
	}
	return withoutUmlautE(text)
}
