package model

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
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
		return Fold(v.Text())
	}
}

// Fold returns text without its case, accents and spacing.
func Fold(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range norm.NFKD.String(s) {
		switch r = unicode.ToLower(r); {
		case unicode.IsSpace(r), isAccent(r):
		case r < utf8.RuneSelf:
			b.WriteByte(byte(r))
		default:
			b.WriteString(plainLetter(r))
		}
	}
	return b.String()
}

// isAccent is true of the combining diacritics only. Other marks, such as the vowel signs of Indic
// scripts, tell different names apart.
func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f }

// plainLetter covers the letters that Unicode does not take apart.
func plainLetter(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	default:
		return string(r)
	}
}
