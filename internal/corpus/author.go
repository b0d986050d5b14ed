package corpus

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// An author makes up words, and copies them carelessly.
type author struct{ *rand.Rand }

func newAuthor(seed uint64) author { return author{rand.New(rand.NewPCG(seed, 1))} }

func (a author) chance(p float64) bool { return a.Float64() < p }

func (a author) oneOf(choices ...string) string { return choices[a.IntN(len(choices))] }

// word returns something pronounceable.
func (a author) word() string {
	const consonants, vowels = "bbcddfghjkllmmnnprrssttvwz", "aaeeiiouy"
	var w []byte
	for range 2 + a.IntN(2) {
		w = append(w, consonants[a.IntN(len(consonants))], vowels[a.IntN(len(vowels))])
		if a.chance(0.4) {
			w = append(w, consonants[a.IntN(len(consonants))])
		}
	}
	return string(w)
}

func (a author) vocabulary(size int) []string {
	words := make([]string, size)
	for i := range words {
		words[i] = a.word()
	}
	return words
}

// rank returns a number below n by the law of Zipf and Mandelbrot. The larger flat is, the less the first stand out.
func (a author) rank(n int, flat float64) int {
	return min(int(flat*math.Pow(1+float64(n)/flat, a.Float64())-flat), n-1)
}

// name picks a word with the frequencies of names, of which the commonest has a percent or two.
func (a author) name(words []string) string { return words[a.rank(len(words), 12)] }

// phrase picks n words with the frequencies of running text.
func (a author) phrase(words []string, n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = words[a.rank(len(words), 2)]
	}
	return strings.Join(picked, " ")
}

// mistype returns s, with one typing error in the share p of calls.
func (a author) mistype(s string, p float64) string {
	if len(s) < 3 || !a.chance(p) {
		return s
	}
	b, i := []byte(s), a.IntN(len(s)-1)
	switch letter := byte('a' + a.IntN(26)); {
	case '0' <= b[i] && b[i] <= '9':
		b[i] = byte('0' + a.IntN(10))
	case a.chance(0.25):
		b[i], b[i+1] = b[i+1], b[i]
	case a.chance(0.33):
		b = slices.Delete(b, i, i+1)
	case a.chance(0.5):
		b = slices.Insert(b, i, letter)
	default:
		b[i] = letter
	}
	return string(b)
}

// omit returns s, or nothing in the share p of calls.
func (a author) omit(s string, p float64) string {
	if a.chance(p) {
		return ""
	}
	return s
}

// reword drops, shortens, mistypes and moves each word of s, each with the probability p.
func (a author) reword(s string, p float64) string {
	var words []string
	for i, w := range strings.Fields(s) {
		if i > 0 && a.chance(p) {
			continue
		}
		if len(w) > 5 && a.chance(p) {
			w = w[:4] + "."
		}
		words = append(words, a.mistype(w, p))
		if last := len(words) - 1; a.chance(p) {
			j := a.IntN(len(words))
			words[j], words[last] = words[last], words[j]
		}
	}
	return strings.Join(words, " ")
}
