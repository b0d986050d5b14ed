package model

import (
	"errors"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

func textLibrary() []overload {
	change := func(name string, f func(string) string) overload {
		return define(name, TypeText, TypeText).as(func(_ *evaluation, a []Value) (Value, error) { return Text(f(a[0].text)), nil })
	}
	all := []overload{
		change("trim", strings.TrimSpace),
		change("upper", strings.ToUpper),
		change("lower", strings.ToLower),
		// A Caser has state, so evaluations cannot share one.
		change("titleCase", func(s string) string { return cases.Title(language.Und).String(s) }),
		change("collapseSpaces", func(s string) string { return strings.Join(strings.Fields(s), " ") }),
		change("digits", onlyDigits),
		change("foldAccents", accentFolder()),
		define("len", TypeDecimal, TypeText).as(func(_ *evaluation, a []Value) (Value, error) {
			return wholeValue(utf8.RuneCountInString(a[0].text)), nil
		}),
		counting("left", func(s string, n int) string { return s[:runeOffset(s, n)] }),
		counting("right", func(s string, n int) string { return s[runeOffset(s, utf8.RuneCountInString(s)-n):] }),
		counting("substring", func(s string, n int) string { return s[runeOffset(s, n):] }),
		define("substring", TypeText, TypeText, TypeDecimal, TypeDecimal).unlessEmpty(substringOf),
		define("join", TypeText, TypeText, TypeText).repeating().as(joinParts),
		define("replace", TypeText, TypeText, TypeText, TypeText).as(replaceText),
		define("regexReplace", TypeText, TypeText, TypeText, TypeText).withPattern(replaceMatches),
		define("regexExtract", TypeText, TypeText, TypeText).withPattern(extractMatch),
		define("padLeft", TypeText, TypeText, TypeDecimal, TypeText).unlessEmpty(padOnLeft),
	}
	all = append(all, splitting("before", "after", strings.Index)...)
	return append(all, splitting("beforeLast", "afterLast", strings.LastIndex)...)
}

func onlyDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s)
}

// accentFolder leaves scripts other than Latin alone, where a mark is often a vowel or makes another letter.
func accentFolder() func(string) string {
	// Unicode does not decompose these.
	letters := strings.NewReplacer("ß", "ss", "ẞ", "SS", "æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE", "ø", "o", "Ø", "O",
		"ł", "l", "Ł", "L", "đ", "d", "Đ", "D", "ð", "d", "Ð", "D", "þ", "th", "Þ", "Th", "ħ", "h", "Ħ", "H", "ı", "i")
	return func(s string) string {
		latin := false
		return letters.Replace(norm.NFC.String(strings.Map(func(r rune) rune {
			if !unicode.Is(unicode.Mn, r) {
				latin = unicode.Is(unicode.Latin, r)
			} else if latin {
				return -1
			}
			return r
		}, norm.NFD.String(s))))
	}
}

// splitting returns the two sides of a separator. Without one all the text comes before it, for the
// first as for the last, so that no pair of these functions doubles a name of one word.
func splitting(before, after string, index func(s, separator string) int) []overload {
	side := func(name string, i int) overload {
		return define(name, TypeText, TypeText, TypeText).as(func(_ *evaluation, a []Value) (Value, error) {
			s, separator := a[0].text, a[1].text
			sides := [2]string{s, ""}
			if at := index(s, separator); at >= 0 && separator != "" {
				sides = [2]string{s[:at], s[at+len(separator):]}
			}
			return Text(sides[i]), nil
		})
	}
	return []overload{side(before, 0), side(after, 1)}
}

// counting cuts text at a number of characters.
func counting(name string, cut func(string, int) string) overload {
	return define(name, TypeText, TypeText, TypeDecimal).unlessEmpty(func(_ *evaluation, a []Value) (Value, error) {
		n, err := characterCount(a[1])
		return Text(cut(a[0].text, n)), err
	})
}

func characterCount(v Value) (int, error) {
	return wholeArgument(v, "a number of characters", 0, math.MaxInt32)
}

// runeOffset returns where the first n characters end.
func runeOffset(s string, n int) int {
	for i := range s {
		if n--; n < 0 {
			return i
		}
	}
	return len(s)
}

func substringOf(_ *evaluation, a []Value) (Value, error) {
	start, err := characterCount(a[1])
	if err != nil {
		return Value{}, err
	}
	length, err := characterCount(a[2])
	s := a[0].text[runeOffset(a[0].text, start):]
	return Text(s[:runeOffset(s, length)]), err
}

func joinParts(_ *evaluation, a []Value) (Value, error) {
	var out strings.Builder
	separator := ""
	for _, part := range a[1:] {
		if part.IsEmpty() {
			continue
		}
		if out.Len()+len(separator)+len(part.text) > maxBuiltText {
			return Value{}, errLongText
		}
		out.WriteString(separator)
		out.WriteString(part.text)
		separator = a[0].text
	}
	return Text(out.String()), nil
}

func replaceText(_ *evaluation, a []Value) (Value, error) {
	s, old, with := a[0].text, a[1].text, a[2].text
	switch {
	case old == "":
		return Text(s), nil
	case int64(len(s))+int64(strings.Count(s, old))*int64(len(with)-len(old)) > maxBuiltText:
		return Value{}, errLongText
	}
	return Text(strings.ReplaceAll(s, old, with)), nil
}

func replaceMatches(re *regexp.Regexp, a []Value) (Value, error) {
	s, template := a[0].text, a[2].text
	references := int64(strings.Count(template, "$"))
	var out []byte
	end, most := 0, -1
	if least := len(re.ExpandString(nil, template, "", nil)); least > 0 {
		// More matches than this are too many, so the others need not be found.
		most = maxBuiltText/least + 2
	}
	for _, match := range re.FindAllStringSubmatchIndex(s, most) {
		// A reference may stand for all of the match. Most stand for less, hence the slack; the caller checks the true length.
		if len(out) > maxBuiltText || references*int64(match[1]-match[0]) > 8*maxBuiltText {
			return Value{}, errLongText
		}
		out = re.ExpandString(append(out, s[end:match[0]]...), template, s, match)
		end = match[1]
	}
	return Text(string(out) + s[end:]), nil
}

func extractMatch(re *regexp.Regexp, a []Value) (Value, error) {
	match := re.FindStringSubmatch(a[0].text)
	if match == nil {
		return Empty(), nil
	}
	return Text(match[min(1, re.NumSubexp())]), nil
}

func padOnLeft(_ *evaluation, a []Value) (Value, error) {
	s, fill := a[0].text, a[2].text
	width, err := wholeArgument(a[1], "the width", 0, maxBuiltText)
	switch {
	case err != nil:
		return Value{}, err
	case utf8.RuneCountInString(fill) != 1:
		return Value{}, errors.New("the filler must be one character")
	}
	return Text(strings.Repeat(fill, max(width-utf8.RuneCountInString(s), 0)) + s), nil
}
