package console

import (
	"slices"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/query"
	"github.com/syncline/syncline/internal/store"
)

func TestFormats(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{count(1, "case"), "1 case"},
		{count(50000, "case"), "50,000 cases"},
		{span(999 * time.Millisecond), "<1 s"},
		{span(119 * time.Second), "119 s"},
		{span(2 * time.Minute), "2 min"},
		{span(47 * time.Hour), "47 h"},
		{span(72 * time.Hour), "3 days"},
		{withoutAsides("mend it (now), pause it (`syncline pause a`) or run `syncline train b`"), "mend it (now), pause it or run `syncline train b`"},
		{sentence("it is down"), "It is down."},
		{sentence(`did you mean "crm"?`), `Did you mean "crm"?`},
		{sentence("syncline.yaml has no source"), "syncline.yaml has no source."},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestAChartScalesToARoundNumber(t *testing.T) {
	var periods []query.Period
	for _, a := range []store.Activity{{}, {Cases: 1}, {Cases: 150, OpenCases: 50}} {
		periods = append(periods, query.Period{Activity: a})
	}
	c := casesChart(periods)
	var heights []float64
	for _, b := range c.Bars {
		heights = append(heights, b.Height, b.PartHeight)
	}
	if want := []float64{0, 0, 2, 0, 75, 25}; c.Top != 200 || !slices.Equal(heights, want) || c.Summary != "151 opened, 50 still open" {
		t.Errorf("got the top %d, the heights %v and %q; want 200 and %v", c.Top, heights, c.Summary, want)
	}
}

func TestAFigureThatIsNotExactSaysSo(t *testing.T) {
	c := changesChart([]query.Period{{Activity: store.Activity{Changed: 5}}, {Activity: store.Activity{Changed: 9000, Estimated: true}}})
	got := []string{c.Bars[0].Label, c.Bars[1].Label, c.Summary, amount{n: 7}.String(), amount{n: 7}.plus(amount{query.Reach, true}).String()}
	if want := []string{"5 changes", "about 9,000 changes", "about 9,005 changes", "7", "100,007+"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
