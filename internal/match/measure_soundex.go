package match

import "strings"

// soundexCode returns the American Soundex code of a folded word. Soundex covers only the letters a to z,
// so a number or a word in another script stands for itself.
func soundexCode(word string) string {
	// Vowels are 0 and keep equal consonants apart. H and W do not.
	const digits = "0123012-02245501262301-202"
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	// The capital keeps a code from equalling a word that stands for itself.
	code := []byte{word[0] - 'a' + 'A', '0', '0', '0'}
	last, filled := digits[word[0]-'a'], 1
	for i := 1; i < len(word) && filled < len(code); i++ {
		digit := digits[word[i]-'a']
		if digit == '-' {
			continue
		}
		if digit != '0' && digit != last {
			code[filled] = digit
			filled++
		}
		last = digit
	}
	return string(code)
}
