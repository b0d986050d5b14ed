package console

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/syncline/syncline/internal/query"
)

// formats are the functions of templates. None returns markup, so all that they give is escaped.
func formats() template.FuncMap {
	return template.FuncMap{
		"number": number, "count": count, "span": span, "sentence": sentence, "prose": prose, "join": strings.Join,
		"recordPath": recordPath, "runTitle": runTitle, "rule": ruleWords,
		"foldItems": newFold[query.Value], "foldChanges": newFold[query.ItemChange],
	}
}

// number groups the digits of an integer of any type.
func number(n any) string { return message.NewPrinter(language.English).Sprintf("%d", n) }

// count returns a number with a noun whose plural ends in s.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// span returns a duration in the one unit that suits it, rounded down.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Second:
		return "<1 s"
	case d < 2*time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/day)
}

// sentence gives a message of the hub a full stop, and a capital unless it starts with such a thing as a path.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	if word, _, _ := strings.Cut(text, " "); word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// A phrase is a part of a message.
type phrase struct {
	Text string
	Code bool
}

// withoutAsides drops each command that stands in parentheses. The words before it say what to do, and the console can do that too.
func withoutAsides(text string) string {
	before, rest, _ := strings.Cut(text, " (`syncline ")
	if _, after, closed := strings.Cut(rest, "`)"); closed {
		return before + withoutAsides(after)
	}
	return text
}

// prose splits a message at the backticks around its commands.
func prose(text string) []phrase {
	text = withoutAsides(text)
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return []phrase{{Text: text}}
	}
	phrases := make([]phrase, len(parts))
	for i, part := range parts {
		phrases[i] = phrase{part, i%2 == 1}
	}
	return phrases
}
