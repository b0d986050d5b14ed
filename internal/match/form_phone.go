package match

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/unicode/norm"
)

// PhoneDigits returns the digits that all spellings of a phone number share, or "" if it is none.
func PhoneDigits(text string) string {
	digits, _ := normalPhone(text)
	return digits
}

// normalPhone returns the digits that the national and the international spelling of a number share.
// The country code and the extension, which either may lack, are its qualifiers.
func normalPhone(text string) (string, qualifiers) {
	const fewestDigits = 5 // Less is a placeholder or an extension.
	text = strings.ToLower(norm.NFKC.String(text))
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r != '+' && !unicode.IsDigit(r) })
	number, rest := cutPhoneNumber(text)
	digits := phonenumbers.NormalizeDigitsOnly(number)

	q := qualifiers{suffix: phoneExtension(rest)}
	if abroad, ok := cutExitCode(digits); ok || strings.HasPrefix(number, "+") {
		q.prefix, digits = cutCountryCode(abroad)
	}
	digits = withoutTrunkPrefix(digits)
	if len(digits) < fewestDigits {
		return "", qualifiers{}
	}
	return digits, q
}

// cutPhoneNumber splits a text where its first number ends. Letters after a hyphen are keys, as in 1-800-FLOWERS.
func cutPhoneNumber(text string) (number, rest string) {
	end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("#,;", r) })
	if end < 0 {
		return text, ""
	}
	number, rest = text[:end], text[end:]
	if strings.HasSuffix(number, "-") && phoneExtension(rest) == "" {
		keys, rest, _ := strings.Cut(rest, " ")
		return number + phonenumbers.ConvertAlphaCharactersInNumber(strings.ToUpper(keys)), rest
	}
	return number, rest
}

// phoneExtension returns the extension in what follows a number, if there is one.
func phoneExtension(rest string) string {
	start := strings.IndexFunc(rest, unicode.IsDigit)
	if start < 0 {
		return ""
	}
	switch strings.Trim(rest[:start], " .,;:=-") {
	case "x", "#", "ext", "extn", "extension", "dw", "durchwahl", "poste":
		return phonenumbers.NormalizeDigitsOnly(rest[start:])
	}
	return ""
}

// cutExitCode drops what is dialled in place of a plus.
func cutExitCode(digits string) (string, bool) {
	// Leeds and Turin have area codes that start with 011, but their numbers are shorter.
	const longestNational = 12
	switch {
	case strings.HasPrefix(digits, "0011"):
		return digits[4:], true
	case strings.HasPrefix(digits, "00"):
		return digits[2:], true
	case strings.HasPrefix(digits, "011") && len(digits) > longestNational:
		return digits[3:], true
	}
	return digits, false
}

// cutCountryCode relies on no country code being the start of another.
func cutCountryCode(digits string) (country, national string) {
	for n := 1; n <= min(3, len(digits)); n++ {
		code, err := strconv.Atoi(digits[:n])
		if err == nil && phonenumbers.GetRegionCodeForCountryCode(code) != phonenumbers.UNKNOWN_REGION {
			return digits[:n], digits[n:]
		}
	}
	return "", digits
}

// withoutTrunkPrefix drops the 0 of most countries, and the 1 of North America or the 8 of Russia before ten digits.
// Where such a digit is part of the number, as in Italy or China, every spelling loses it alike.
func withoutTrunkPrefix(digits string) string {
	digits = strings.TrimLeft(digits, "0")
	if len(digits) == 11 && (digits[0] == '1' || digits[0] == '8') {
		return digits[1:]
	}
	return digits
}
