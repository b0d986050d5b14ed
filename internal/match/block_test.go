package match_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/match"
)

// inventedName returns a name of six or eight letters.
func inventedName(rng *rand.Rand) string {
	const consonants, vowels = "bdfghklmnprstvwz", "aeiou"
	var name []byte
	for range 3 + rng.IntN(2) {
		name = append(name, consonants[rng.IntN(len(consonants))], vowels[rng.IntN(len(vowels))])
	}
	return string(name)
}

func TestOneTypingErrorInEachOfUpToTwoTermsKeepsAKey(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for terms := 1; terms <= 2; terms++ {
		rule := &match.Rule{Terms: slices.Repeat([]match.Term{defaultTerm("", match.Levenshtein)}, terms)}
		for range 2000 {
			var row, typed []string
			for i := range terms {
				row = append(row, inventedName(rng))
				typed = append(typed, withTypingError(rng, row[i]))
			}
			if !shareAKey(rule, rule.Prepare(row), rule.Prepare(typed)) {
				t.Fatalf("%q and %q share no key", row, typed)
			}
		}
	}
}

func TestKeysFindEveryMatchOfAFewWords(t *testing.T) {
	var rows [][]string
	for set := range 1 << 8 {
		var words []string
		for i := range 8 {
			if set>>i&1 == 1 {
				words = append(words, fmt.Sprint("word", i))
			}
		}
		rows = append(rows, []string{strings.Join(words, " ")})
	}
	for least, mostWords := range map[float64]int{0.5: 5, 0.7: 7, 0.8: 8} {
		rule := &match.Rule{Terms: []match.Term{{By: match.Tokens, AtLeast: least}}}
		few := slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return len(strings.Fields(row[0])) > mostWords })
		patterns := prepareRows(rule, few)
		for i, p := range patterns {
			if slices.ContainsFunc(patterns[:i], func(q *match.Pattern) bool { return rule.Matches(p, q) && !shareAKey(rule, p, q) }) {
				t.Errorf("at %.1f, a match of %q shares no key", least, few[i+1])
			}
		}
	}
}

func TestTheExactPartAloneIsAKey(t *testing.T) {
	rule := &match.Rule{Terms: []match.Term{{}, defaultTerm("", match.JaroWinkler)}}
	p := rule.Prepare([]string{"1970-01-01", "Robertson"})
	if !shareAKey(rule, p, rule.Prepare([]string{"1970-01-01", "Quigly"})) {
		t.Error("rows with one exact part share no key")
	}
	if shareAKey(rule, p, rule.Prepare([]string{"1970-01-02", "Robertson"})) {
		t.Error("rows with different exact parts share a key")
	}
}

func TestKeysStaySelectiveWhereTheExactPartIsCrowded(t *testing.T) {
	const people = 2000
	for _, by := range match.Measures() {
		for similar := 1; similar <= 5; similar += 2 {
			rng := rand.New(rand.NewPCG(3, 4))
			rule := &match.Rule{Terms: append(slices.Repeat([]match.Term{defaultTerm("", by)}, similar), match.Term{})}
			rows := make([][]string, people)
			for i := range rows {
				for range similar {
					rows[i] = append(rows[i], inventedName(rng)+" "+inventedName(rng))
				}
				rows[i] = append(rows[i], "Norway")
			}
			recall, candidates := recallOfTypos(indexPatterns(rule, prepareRows(rule, rows)), rows, 1)
			if recall != 1 || candidates > people/100 {
				t.Errorf("%d terms by %s: recall %.3f with %.1f candidates", similar, by, recall, candidates)
			}
		}
	}
}
