package match

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text without its case, accents and spacing.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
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
