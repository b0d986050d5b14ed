package console

import (
	"strings"
	"time"

	"github.com/syncline/syncline/internal/query"
)

// A chart is a row of bars, drawn in a box that is as wide as their number and 100 high.
type chart struct {
	Title, Summary string
	Bars           []bar
	// Top is the value at the upper edge. It is zero if no bar has any height.
	Top int
}

// A bar has a value, of which a part stands out.
type bar struct {
	From        time.Time
	Label       string
	value, part int
	// Height and PartHeight are in hundredths of the chart's.
	Height, PartHeight float64
}

func changesChart(periods []query.Period) chart {
	c := plot("Changes", periods, func(p query.Period) (int, int) { return p.Changed, p.Changed },
		func(changes, _ int) string { return count(changes, "change") })
	const about = "about "
	for i, p := range periods {
		if p.Estimated {
			c.Bars[i].Label, c.Summary = about+c.Bars[i].Label, about+strings.TrimPrefix(c.Summary, about)
		}
	}
	return c
}

func casesChart(periods []query.Period) chart {
	return plot("Cases", periods, func(p query.Period) (int, int) { return p.Cases, p.OpenCases },
		func(opened, open int) string { return number(opened) + " opened, " + number(open) + " still open" })
}

func plot(title string, periods []query.Period, measure func(query.Period) (value, part int), describe func(value, part int) string) chart {
	c := chart{Title: title}
	var values, parts int
	for _, p := range periods {
		value, part := measure(p)
		c.Bars = append(c.Bars, bar{From: p.From, Label: describe(value, part), value: value, part: part})
		values, parts, c.Top = values+value, parts+part, max(c.Top, roundUp(value))
	}
	for i, b := range c.Bars {
		c.Bars[i].Height, c.Bars[i].PartHeight = c.height(b.value), c.height(b.part)
	}
	c.Summary = describe(values, parts)
	return c
}

// height keeps the smallest value in sight beside the largest.
func (c chart) height(value int) float64 {
	if value == 0 {
		return 0
	}
	return max(2, 100*float64(value)/float64(c.Top))
}

// Ticks returns the times of the first, the middle and the last bar.
func (c chart) Ticks() []time.Time {
	return []time.Time{c.Bars[0].From, c.Bars[len(c.Bars)/2].From, c.Bars[len(c.Bars)-1].From}
}

// roundUp returns the least number from n on that is one digit and then zeros.
func roundUp(n int) int {
	unit := 1
	for n > 10*unit {
		unit *= 10
	}
	return (n + unit - 1) / unit * unit
}
