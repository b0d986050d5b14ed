package match_test

import (
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/match"
)

func matchesBy(term match.Term, a, b string) bool {
	rule := match.Rule{Terms: []match.Term{term}}
	return rule.Matches(rule.Prepare([]string{a}), rule.Prepare([]string{b}))
}

func TestAMeasureReachesItsValueAndNoMore(t *testing.T) {
	const martha = (1 + 1 + 5.0/6) / 3 // six common letters, one transposition
	for _, c := range []struct {
		by   match.Measure
		a, b string
		want float64
	}{
		{match.JaroWinkler, "Martha", "MARHTA", martha + 3*0.1*(1-martha)},
		{match.Levenshtein, "kitten", "sitting", 1 - 3.0/7},
		{match.Levenshtein, "Иванов", "Иванова", 1 - 1.0/7},
		{match.NGrams, "night", "nacht", 2 * 3.0 / 12}, // _n, ht and t_
		{match.NGrams, "111", "11111", 2 * 4.0 / 10},   // _1, 1_ and twice 11
		{match.NGrams, "東京都", "東京", 2 * 2.0 / 7},
		{match.Tokens, "Lee, Ann", "ann b lee", 2 * 2.0 / 5},
		{match.Tokens, "new york new york", "York New", 1},
		{match.Tokens, "ann lee", "annlee", 1},
	} {
		reaches := func(least float64) bool { return matchesBy(match.Term{By: c.by, AtLeast: least}, c.a, c.b) }
		if !reaches(c.want) || reaches(c.want+0.001) {
			t.Errorf("%s of %q and %q is not %.3f", c.by, c.a, c.b, c.want)
		}
	}
}

func TestSoundex(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Robert", "Rupert", true},  // R163
		{"Robert", "Rubin", false},  // R150
		{"Ashcraft", "Asrop", true}, // A261: an H does not part S from C
		{"Tymczak", "Tamsik", true}, // T522: a vowel parts Z from K
		{"Tymczak", "Tamsk", false}, // T520
		{"Pfister", "Pastor", true}, // P236: the F has the code of the first letter
		{"Carl", "Karl", false},     // The first letter is kept.
		{"Jon Smyth", "John Smith", true},
		{"Robert Lee", "Robert Kim", false},
		{"Gate 12", "Gate 13", false},
		{"Иван Smith", "ИВАН Smyth", true},
		{"Иван", "Иона", false},
		{"?", "!", false},
	} {
		if got := matchesBy(match.Term{By: match.Soundex}, c.a, c.b); got != c.want {
			t.Errorf("%q sounds like %q: %t", c.a, c.b, got)
		}
	}
}

func TestAValueTooLongToAlignMatchesOnlyItsEqual(t *testing.T) {
	long := strings.Repeat("ab", 500)
	for _, by := range []match.Measure{match.JaroWinkler, match.Levenshtein} {
		term := match.Term{By: by, AtLeast: 0.5}
		if !matchesBy(term, long, long[1:]) || matchesBy(term, long, long+"c") || !matchesBy(term, long+"c", long+"C") {
			t.Errorf("%s does not draw the line at 1,000 characters", by)
		}
	}
}
