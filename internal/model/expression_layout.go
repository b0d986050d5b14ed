package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// A layoutPart is one piece of a layout such as DD.MM.YYYY. Package time gets each piece alone, since
// it has no way to quote, and would take the 1 or Mon in constant text for a part of the date.
type layoutPart struct {
	// text is as the layout has it. Constant text has nothing else.
	text string
	unit string
	// reference is the part in the notation of package time, and pattern matches what it stands for.
	reference, pattern string
}

type layoutParts []layoutPart

func knownLayoutParts() layoutParts {
	const two, few = `\d\d`, `\d\d?`
	return layoutParts{
		{"YYYY", "year", "2006", `\d{4}`}, {"YY", "short year", "06", two},
		{"MMMM", "month", "January", `[A-Za-z]+`}, {"MMM", "month", "Jan", `[A-Za-z]{3}`}, {"MM", "month", "01", two}, {"M", "month", "1", few},
		{"DD", "day", "02", two}, {"D", "day", "2", few},
		{"HH", "hour", "15", two}, {"hh", "hour", "03", two}, {"h", "hour", "3", few}, {"A", "half of the day", "PM", `[AP]M`},
		{"mm", "minute", "04", two}, {"ss", "second", "05", two},
		{"Z", "zone", "Z07:00", `Z|[+-]\d\d:\d\d`},
	}
}

func parseLayout(layout Value) (layoutParts, *connector.Problem) {
	const remedy = "write it like 'DD.MM.YYYY HH:mm:ss', with other letters in [brackets]"
	if layout.IsEmpty() {
		return nil, &connector.Problem{What: "the layout must be constant text", Remedy: remedy}
	}
	var parts layoutParts
	known := knownLayoutParts()
	for rest := layout.text; rest != ""; {
		part, size := layoutPart{text: rest[:1]}, 1
		i := slices.IndexFunc(known, func(p layoutPart) bool { return strings.HasPrefix(rest, p.text) })
		switch first := rest[0]; {
		case i >= 0 && parts.has(known[i].unit):
			return nil, &connector.Problem{What: fmt.Sprintf("the layout has the %s twice", known[i].unit), Remedy: remedy}
		case i >= 0:
			part, size = known[i], len(known[i].text)
		case first == '[' && strings.Contains(rest, "]"):
			size = strings.Index(rest, "]") + 1
			part.text = rest[1 : size-1]
		case first != 'T' && ('a' <= first && first <= 'z' || 'A' <= first && first <= 'Z'):
			return nil, &connector.Problem{What: fmt.Sprintf("%q means nothing in a layout", part.text), Remedy: remedy}
		}
		parts, rest = append(parts, part), rest[size:]
	}
	if !slices.ContainsFunc(parts, func(p layoutPart) bool { return p.unit != "" }) {
		return nil, &connector.Problem{What: "the layout has no part of a date or time", Remedy: remedy}
	}
	return parts, nil
}

func (parts layoutParts) has(unit string) bool {
	return slices.ContainsFunc(parts, func(p layoutPart) bool { return p.unit == unit })
}

func (parts layoutParts) hasAny(units ...string) bool { return slices.ContainsFunc(units, parts.has) }

// checkReadable refuses a layout that leaves something to guess.
func (parts layoutParts) checkReadable(t Type) *connector.Problem {
	twelveHours := slices.ContainsFunc(parts, func(p layoutPart) bool { return p.unit == "hour" && p.text != "HH" })
	switch {
	case t != TypeTime && (!parts.has("year") || parts.has("short year") || !parts.has("month") || !parts.has("day")):
		return &connector.Problem{What: "a layout to read a " + string(t) + " needs a year of four digits, a month and a day", Remedy: "write it like 'DD.MM.YYYY'"}
	case t == TypeTime && !parts.has("hour"):
		return &connector.Problem{What: "a layout to read a time needs an hour", Remedy: "write it like 'HH:mm'"}
	case twelveHours && !parts.has("half of the day"):
		return &connector.Problem{What: "h and hh count only to 12", Remedy: "use HH, or add A for AM and PM"}
	}
	return nil
}

// readingLayout is date, time or datetime with a layout.
func readingLayout(t Type) overload {
	o := define(string(t), t, TypeText, TypeText)
	o.prepare = func(literals []Value) (implementation, *connector.Problem) {
		parts, problem := parseLayout(literals[1])
		if problem != nil {
			return nil, problem
		}
		var pattern strings.Builder
		var references []string
		for _, p := range parts {
			if p.unit == "" {
				pattern.WriteString(regexp.QuoteMeta(p.text))
			} else {
				pattern.WriteString("(" + p.pattern + ")")
				references = append(references, p.reference)
			}
		}
		re, err := regexp.Compile("^" + pattern.String() + "$")
		if err != nil {
			return nil, &connector.Problem{What: "the layout is not valid text", Remedy: "write it like 'DD.MM.YYYY'"}
		}
		reference, local := strings.Join(references, "|"), t == TypeDateTime && !parts.has("zone")
		misfit := fmt.Errorf("not a %s in the form %s", t, literals[1].text)

		return func(ev *evaluation, a []Value) (Value, error) {
			s := strings.TrimSpace(a[0].text)
			if s == "" {
				return Empty(), nil
			}
			match := re.FindStringSubmatch(s)
			if match == nil {
				return Value{}, misfit
			}
			at, ok := parseAny(strings.Join(match[1:], "|"), reference)
			if !ok {
				return Value{}, misfit
			}
			if local {
				at = atWallTime(at, ev.Zone)
			}
			return momentValue(t, at)
		}, parts.checkReadable(t)
	}
	return o
}

// writingLayout is format.
func writingLayout(t Type) overload {
	o := define("format", TypeText, t, TypeText)
	o.prepare = func(literals []Value) (implementation, *connector.Problem) {
		parts, problem := parseLayout(literals[1])
		if t == TypeTime && parts.hasAny("year", "short year", "month", "day", "zone") {
			problem = &connector.Problem{What: "a time of day has no date and no zone", Remedy: "write it like 'HH:mm:ss'"}
		}
		return func(ev *evaluation, a []Value) (Value, error) {
			if a[0].IsEmpty() {
				return Empty(), nil
			}
			at, err := ev.moment(t, a[0])
			var out []byte
			for _, p := range parts {
				if p.unit == "" {
					out = append(out, p.text...)
				} else {
					out = at.AppendFormat(out, p.reference)
				}
			}
			return Text(string(out)), err
		}, problem
	}
	return o
}
