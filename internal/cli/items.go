package cli

import (
	"fmt"
	"strings"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// Text output shows only so much of a collection, which may have thousands of items. JSON has all.
const (
	// briefLength is in characters, for a collection within a line.
	briefLength = 300
	// listedItems is for a record, and listedChanges for one change.
	listedItems   = 100
	listedChanges = 20
)

// brief returns a collection as JSON, with as many items as fit in a line.
func brief(v query.Value) string {
	var shown []string
	room := briefLength
	for i, item := range v.Items() {
		text := item.String()
		if room -= len(text); room < 0 && i > 0 {
			shown = append(shown, fmt.Sprintf("… %d more", len(v.Items())-i))
			break
		}
		shown = append(shown, shorten(text))
	}
	return "[" + strings.Join(shown, ",") + "]"
}

func shorten(text string) string {
	if short := model.Cut(text, briefLength); short != text {
		return short + "…"
	}
	return text
}

// describeItems lists a collection with a line for each item.
func describeItems(v query.Value) []string {
	return bounded(v.Items(), listedItems, query.Value.String)
}

func bounded[T any](list []T, limit int, describe func(T) string) []string {
	var lines []string
	for _, x := range list[:min(len(list), limit)] {
		lines = append(lines, describe(x))
	}
	if len(list) > limit {
		lines = append(lines, fmt.Sprintf("… and %d more, which --json lists", len(list)-limit))
	}
	return lines
}

// describeItemChanges sums up the change of a collection in a line that ends with a suffix, and lists the items below it.
func describeItemChanges(c query.Change, suffix string) []string {
	counts := map[string]int{}
	for _, item := range c.Items {
		counts[fateOf(item)]++
	}
	parts := []string{count(len(c.New.Items()), "item")}
	for _, fate := range []string{"added", "changed", "removed"} {
		if counts[fate] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[fate], fate))
		}
	}
	lines := []string{fmt.Sprintf("  %s: %s%s", c.Field, strings.Join(parts, ", "), suffix)}
	for _, line := range bounded(c.Items, listedChanges, describeItemChange) {
		lines = append(lines, "    "+line)
	}
	return lines
}

func fateOf(c query.ItemChange) string {
	switch {
	case c.Old.IsZero():
		return "added"
	case c.New.IsZero():
		return "removed"
	default:
		return "changed"
	}
}

func describeItemChange(c query.ItemChange) string {
	head := fateOf(c)
	if c.Place > 0 {
		head += fmt.Sprintf(" item %d", c.Place)
	}
	switch {
	case c.Old.IsZero():
		return head + " " + shorten(c.New.String())
	case c.New.IsZero():
		return head + " " + shorten(c.Old.String())
	case c.Place == 0:
		head += " " + shorten(c.Key.String())
	}
	parts := make([]string, len(c.Fields))
	for i, name := range c.Fields {
		parts[i] = fmt.Sprintf("%s %s -> %s", name, shorten(quoted(c.Old.Get(name))), shorten(quoted(c.New.Get(name))))
	}
	return head + ": " + strings.Join(parts, ", ")
}

// describeEdit shows what a column holds and what it held. Of collections that are too long to show whole,
// it leaves out the items that both have, since those would hide the others.
func describeEdit(now, was query.Value) string {
	news, olds := now.Without(was), was.Without(now)
	if same := len(now.Items()) - len(news.Items()); same > 0 && len(now.String())+len(was.String()) > briefLength {
		return fmt.Sprintf("%s (was %s; besides %s in both)", brief(news), brief(olds), count(same, "item"))
	}
	return quoted(now) + " (was " + quoted(was) + ")"
}
