package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestASmallSetIsGradedAndPublicOnesAreSkipped(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, options{sets: regexp.MustCompile("^(chicago|companies)$"), seed: 1, shuffles: 1, scale: 0.1}); err != nil {
		t.Fatal(err)
	}
	// After the name come the seed, three counts, and then precision, recall and F1.
	for _, want := range []string{`(?m)^chicago +skipped`, `(?m)^companies +1( +\d+){3}( +(0\.9\d+|1\.0+)){3} `} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no line like %s in:\n%s", want, &out)
		}
	}
}
