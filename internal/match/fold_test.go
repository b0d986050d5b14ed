package match_test

import (
	"testing"

	"github.com/syncline/syncline/internal/match"
)

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		" Ann\u00a0LEE\t":   "annlee",
		"Émile E\u0301mile": "emileemile",
		"Straße Søren Łódź": "strassesorenlodz",
		"ＡＢ ﬁ":              "abfi",
		"Οδός":              "οδοσ",
		"O'Neil-2":          "o'neil-2",
		"किरण":              "किरण", // A vowel sign is no accent.
	} {
		if got := match.Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}
