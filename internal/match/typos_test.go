package match

import (
	"testing"

	"pgregory.net/rapid"
)

func TestTyposAreCountedAsByTheFullTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[abc]{0,4}|[abc]{50,64}`)
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		want := typosByTable(a, b)
		if got := countTypos(a, b); got != want || oneTypoApart(a, b) != (want <= 1) {
			t.Fatalf("%d typos, at most one: %v; want %d", got, oneTypoApart(a, b), want)
		}
	})
}

func typosByTable(a, b string) int {
	var d [65][65]int
	for i := range len(a) + 1 {
		for j := range len(b) + 1 {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			if a[i-1] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-1][j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}
