package model

import (
	"strconv"
	"strings"

	"github.com/syncline/syncline/internal/match"
)

// MatchText returns what two records of d have in common exactly when a rule matches them.
// It reports false if one of the rule's fields is empty, since such a record matches nothing.
func (d *Domain) MatchText(rule MatchRule, value func(*Field) Value) (string, bool) {
	var b strings.Builder
	b.WriteString(strconv.Itoa(int(d.ID)))
	for _, name := range rule.Exact {
		f := d.Field(name)
		text := comparableText(value(f), rule.Strict)
		if text == "" {
			return "", false
		}
		for _, part := range []string{" ", strconv.Itoa(int(f.ID)), ":", strconv.Itoa(len(text)), ":", text} {
			b.WriteString(part)
		}
	}
	return b.String(), true
}

func comparableText(v Value, strict bool) string {
	switch {
	case v.Kind() == KindNumber:
		return trimFraction(v.Text())
	case v.Kind() == KindRef && v.Ref().Record != 0:
		return v.Ref().Record.String()
	case strict:
		return v.Text()
	default:
		return match.Fold(v.Text())
	}
}
