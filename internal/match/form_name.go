package match

import (
	"cmp"
	"slices"
	"strings"
)

// normalName returns the words of a person's name without titles and suffixes, the given name first.
func normalName(text string, strict bool) ([]string, qualifiers) {
	var (
		parts [][]string // what stands between commas
		kept  int
		q     qualifiers
	)
	for part := range strings.SplitSeq(text, ",") {
		words := splitIntoWords(part, strict)
		for len(words) > 1 && isNameTitle(Fold(words[0])) {
			words = words[1:]
		}
		for n := nameSuffixLength(words, kept); n > 0; n = nameSuffixLength(words, kept) {
			q.suffix = cmp.Or(q.suffix, nameGeneration(Fold(words[len(words)-1])))
			words = words[:len(words)-n]
		}
		if len(words) > 0 {
			parts, kept = append(parts, words), kept+len(words)
		}
	}
	if len(parts) == 2 {
		slices.Reverse(parts)
	}
	return slices.Concat(parts...), q
}

// nameSuffixLength returns how many of the last words make a suffix, given how many words of the name
// came before all of them. It never takes the whole name.
func nameSuffixLength(words []string, before int) int {
	n := len(words)
	if n == 0 || before+n == 1 {
		return 0
	}
	last := Fold(words[n-1])
	if nameGeneration(last) != "" || isNameDegree(last) {
		return 1
	}
	// A dotted degree needs a full name before it: in "Smith, M.D." the letters are initials.
	if n >= 2 && before+n >= 4 && last == "d" && isNameDegree(Fold(words[n-2])+last) {
		return 2
	}
	return 0
}

// isNameTitle leaves out titles that are also given names, such as Don, Major and Prince.
func isNameTitle(word string) bool {
	switch word {
	case "mr", "mrs", "ms", "miss", "mx", "mister", "sir", "dame", "rev", "reverend", "capt",
		"dr", "doctor", "prof", "professor",
		"herr", "frau", "dipl", "ing", "med", "rer", "nat", "jur", "habil",
		"monsieur", "madame", "mme", "mlle", "sr", "sra", "srta", "dra", "dott", "dhr", "mevr":
		return true
	}
	return false
}

// isNameDegree leaves out degrees that are also family names, such as MA and DO.
func isNameDegree(word string) bool {
	switch word {
	case "phd", "md", "dds", "dvm", "esq", "esquire", "mba", "msc", "bsc", "cpa", "dr", "prof":
		return true
	}
	return false
}

// nameGeneration returns the generation that a word stands for, if any.
func nameGeneration(word string) string {
	switch word {
	case "sr", "snr", "senior":
		return "sr"
	case "jr", "jnr", "junior", "ii", "2nd":
		return "jr"
	case "iii", "3rd":
		return "iii"
	case "iv", "4th":
		return "iv"
	}
	return ""
}
