package match

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// normalCompany returns the words of a company's name without "the", "and" and its legal form.
// The last word is never dropped, so The Limited keeps a name.
func normalCompany(text string, strict bool) []string {
	words := splitIntoWords(withoutUnspacedLegalForm(text), strict)
	if len(words) > 1 && isCompanyPrefix(Fold(words[0])) {
		words = words[1:]
	}
	if len(words) > 1 {
		// An ampersand has gone with the punctuation.
		words = append(words[:1], slices.DeleteFunc(words[1:], isConjunction)...)
	}
	for n := legalFormLength(words); n > 0; n = legalFormLength(words) {
		words = words[:len(words)-n]
	}
	return words
}

// legalFormLength returns how many of the last words make a legal form, however it is dotted and spaced.
func legalFormLength(words []string) int {
	const mostWords = 5 // S.A. de C.V.
	isInitial := func(word string) bool { return utf8.RuneCountInString(word) == 1 }
	for n := min(mostWords, len(words)-1); n > 0; n-- {
		start := len(words) - n
		amongInitials := isInitial(words[start-1]) && isInitial(words[start]) // U.S.A. is no S.A.
		if !amongInitials && isCompanySuffix(Fold(strings.Join(words[start:], ""))) {
			return n
		}
	}
	return 0
}

// withoutUnspacedLegalForm drops a Chinese or Japanese legal form, which is no word of its own.
func withoutUnspacedLegalForm(text string) string {
	for _, form := range [...]string{"股份有限公司", "有限责任公司", "有限公司", "株式会社", "有限会社", "合同会社"} {
		if before, after, found := strings.Cut(text, form); found && strings.TrimSpace(before+after) != "" {
			return before + after
		}
	}
	return text
}

func isConjunction(word string) bool {
	switch Fold(word) {
	case "and", "und", "et":
		return true
	}
	return false
}

func isCompanyPrefix(word string) bool {
	switch word {
	case "the", "ooo", "oao", "zao", "ооо", "оао", "зао", "пао":
		return true
	}
	return false
}

func isCompanySuffix(word string) bool {
	switch word {
	case "the", // as in "Apple Pan, The"
		// English
		"inc", "incorporated", "corp", "corporation", "co", "company", "ltd", "limited", "plc", "pty", "pte", "pvt",
		"llc", "llp", "lp", "pllc", "limitedliabilitycompany", "limitedliabilitypartnership", "limitedpartnership",
		"publiclimitedcompany", "privatelimited", "proprietarylimited",
		// German
		"gmbh", "ggmbh", "mbh", "gesmbh", "ag", "kg", "kgaa", "ohg", "gbr", "ug", "ughaftungsbeschrankt", "se",
		"ev", "eg", "ek", "aktiengesellschaft", "kommanditgesellschaft", "gesellschaftmitbeschrankterhaftung",
		// French, Italian, Spanish and Portuguese
		"sa", "sas", "sasu", "sarl", "eurl", "snc", "cie", "spa", "srl", "sl", "slu", "sau", "sadecv", "ltda", "lda", "cia",
		// Dutch and Nordic
		"bv", "nv", "vof", "bvba", "ab", "as", "asa", "aps", "oy", "oyj",
		// Central Europe and Asia
		"spzoo", "sro", "doo", "kft", "zrt", "kk", "sdnbhd", "bhd", "ooo", "ооо":
		return true
	}
	return false
}
