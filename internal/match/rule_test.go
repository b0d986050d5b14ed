package match_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/syncline/syncline/internal/match"
)

func defaultTerm(form match.Form, by match.Measure) match.Term {
	return match.Term{Form: form, By: by, AtLeast: by.DefaultThreshold()}
}

func shareAKey(rule *match.Rule, a, b *match.Pattern) bool {
	keys := rule.Keys(a)
	return slices.ContainsFunc(rule.Keys(b), func(key match.Key) bool { return slices.Contains(keys, key) })
}

func TestMatchesAndExplain(t *testing.T) {
	name := defaultTerm(match.FormName, match.Levenshtein)
	rule := &match.Rule{
		Terms:   []match.Term{name, name, {Form: match.FormPhone}, {By: match.Soundex}},
		Swapped: [][2]int{{0, 1}},
	}
	known := rule.Prepare([]string{"Martha", "Müller", "+49 30 123456", "Berlin"})
	for _, c := range []struct {
		row, levels string
		matches     bool
	}{
		{"martha|Mueller|030 123456|BERLIN", "equal|equal|equal|equal", true},
		{"Marta|Muller|030 123456|Barleen", "levenshtein 0.83|equal|equal|sounds alike", true},
		{"Müller|Marta|030 123456|Berlin", "swapped, levenshtein 0.83|swapped|equal|equal", true},
		{"Mart|Müller|030 123456|Berlin", "levenshtein 0.66|equal|equal|equal", false},
		{"Martha|Martha|030 123456|Berlin", "equal|levenshtein 0.16|equal|equal", false},
		{"Martha|Müller|+43 30 123456|Bonn", "equal|equal|different|different", false},
		{"Martha||030 123456|Berlin", "missing|missing|missing|missing", false},
	} {
		p := rule.Prepare(strings.Split(c.row, "|"))
		if got := rule.Matches(known, p); got != c.matches {
			t.Errorf("%s matches: %t", c.row, got)
		}
		var want []match.Evidence
		for field, level := range strings.Split(c.levels, "|") {
			want = append(want, match.Evidence{Field: field, Level: level})
		}
		if diff := cmp.Diff(want, rule.Explain(known, p)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.row, diff)
		}
	}
}

func TestValuesKeepTheirPlacesUnlessSwapped(t *testing.T) {
	rule := &match.Rule{Terms: make([]match.Term, 3), Swapped: [][2]int{{2, 0}}}
	known := rule.Prepare([]string{"a", "b", "c"})
	for row, want := range map[string]bool{"a b c": true, "c b a": true, "b a c": false, "a c b": false, "a b a": false} {
		p := rule.Prepare(strings.Fields(row))
		if rule.Matches(known, p) != want || shareAKey(rule, known, p) != want {
			t.Errorf("%s: want match and shared key %t", row, want)
		}
	}
}

func TestWhatHoldsOfAnyRuleAndAnyText(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	term := rapid.Custom(func(t *rapid.T) match.Term {
		return match.Term{
			Form:    rapid.SampledFrom(append(match.Forms(), "")).Draw(t, "form"),
			By:      rapid.SampledFrom(append(match.Measures(), match.Exact)).Draw(t, "by"),
			AtLeast: rapid.Float64Range(0.01, 1).Draw(t, "at least"),
		}
	})
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		" ", ",", "-", "+", "@", "<", "\xff", "\u0308", "ü", "e", "dr", "jr", "the", "inc", "and", "str", "apt", "x", "00", "12345",
	}))
	rapid.Check(t, func(t *rapid.T) {
		terms := rapid.SliceOfN(term, 1, 5).Draw(t, "terms")
		last := len(terms)
		rule := &match.Rule{Terms: append(terms, terms[0]), Swapped: [][2]int{{0, last}}, Strict: rapid.Bool().Draw(t, "strict")}
		row := make([]string, len(rule.Terms))
		for i := range row {
			row[i] = strings.Join(rapid.SliceOfN(piece, 1, 8).Draw(t, "text"), "")
			if rule.Terms[i].Form == match.FormPhone {
				row[i] = "55501" + row[i] // or hardly a row would be complete
			}
		}
		p := rule.Prepare(row)
		row[0], row[last] = row[last], row[0]
		swapped := rule.Prepare(row)

		if got := rule.Matches(p, swapped); got != (p != nil) {
			t.Errorf("the swapped row matches: %t", got)
		}
		keys := rule.Keys(p)
		if !slices.Equal(keys, rule.Keys(swapped)) {
			t.Error("swapping changed the keys")
		}
		if len(keys) > 14 || p != nil && rule.IsExact() && len(keys) != 1 {
			t.Errorf("%d keys", len(keys))
		}
	})
}

func BenchmarkRule(b *testing.B) {
	for _, c := range []struct {
		name string
		term match.Term
	}{{"exact", match.Term{}}, {"similar", defaultTerm(match.FormName, match.JaroWinkler)}} {
		b.Run(c.name, func(b *testing.B) {
			rule, row := match.Rule{Terms: []match.Term{c.term}}, []string{"Martha Robertson"}
			for b.Loop() {
				rule.Keys(rule.Prepare(row))
			}
		})
	}
	b.Run("fold alone", func(b *testing.B) {
		for b.Loop() {
			match.Fold("Martha Robertson")
		}
	})
}
