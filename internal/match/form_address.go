package match

import (
	"slices"
	"strconv"
	"strings"
)

// normalAddress returns the words of a street address, abbreviated. Abbreviating needs no guess, whereas
// spelling out would have to tell whether St is Street or Saint.
func normalAddress(text string, strict bool) []string {
	words := splitIntoWords(text, strict)
	normal := make([]string, 0, len(words))
	for i, word := range words {
		folded := Fold(word)
		if i+1 < len(words) && introducesNumber(folded) && (startsWithDigit(words[i+1]) || len(words[i+1]) == 1) {
			continue
		}
		if short := abbreviateAddressWord(folded); short != "" {
			normal = append(normal, short)
		} else {
			normal = append(normal, splitStreetCompound(word)...)
		}
	}
	return normal
}

// introducesNumber is true of the words for which others write # or nothing.
func introducesNumber(word string) bool {
	switch word {
	case "apartment", "apt", "suite", "ste", "unit", "flat", "number", "no", "nr":
		return true
	}
	return false
}

// splitStreetCompound makes Hauptstraße and Hauptstr5 read like Haupt Str. and Haupt Str. 5.
func splitStreetCompound(word string) []string {
	name := strings.TrimRight(word, "0123456789")
	for _, kind := range [...]string{"strasse", "straße", "str", "platz", "pl"} {
		if stem, found := strings.CutSuffix(name, kind); found {
			parts := []string{stem, abbreviateAddressWord(Fold(kind)), word[len(name):]}
			return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		}
	}
	return []string{word}
}

// ordinalNumber returns the digits of an English ordinal, or nothing for another word.
func ordinalNumber(word string) string {
	switch suffix := strings.TrimLeft(word, "0123456789"); suffix {
	case "st", "nd", "rd", "th":
		return strings.TrimSuffix(word, suffix)
	}
	spelled := [...]string{
		"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth",
	}
	if i := slices.Index(spelled[:], word); i >= 0 {
		return strconv.Itoa(i + 1)
	}
	return ""
}
