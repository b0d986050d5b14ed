package match

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// A Measure says how similar two values are, from 0 to 1.
type Measure string

// The measures. Exact stands for the lack of one.
const (
	Exact       Measure = ""
	JaroWinkler Measure = "jaro_winkler"
	Levenshtein Measure = "levenshtein"
	NGrams      Measure = "ngrams"
	Tokens      Measure = "tokens"
	Soundex     Measure = "soundex"
)

// Measures lists the measures, without [Exact].
func Measures() []Measure { return []Measure{JaroWinkler, Levenshtein, NGrams, Tokens, Soundex} }

// DefaultThreshold returns the [Term.AtLeast] for a rule whose author gives none.
func (m Measure) DefaultThreshold() float64 {
	switch m {
	case JaroWinkler:
		return 0.9
	case Levenshtein, Tokens:
		return 0.8
	case NGrams:
		return 0.75
	default:
		return 1
	}
}

// isGraded reports whether the measure has values between 0 and 1, and so needs a threshold.
func (m Measure) isGraded() bool { return m != Exact && m != Soundex }

func (m Measure) needsWords() bool { return m == Tokens || m == Soundex }

// A reading is a normalised value, with the parts that its measure compares.
type reading struct {
	text    string
	words   []string // for Tokens the distinct words, sorted; for Soundex their codes, in order
	bigrams []uint64 // for NGrams, sorted
}

// read takes a normalised value apart. It may modify words.
func (m Measure) read(text string, words []string) reading {
	r := reading{text: text}
	switch m {
	case NGrams:
		r.bigrams = paddedBigrams(text)
		slices.Sort(r.bigrams)
	case Tokens:
		slices.Sort(words)
		r.words = slices.Compact(words)
	case Soundex:
		for _, word := range words {
			r.words = append(r.words, soundexCode(Fold(word)))
		}
	}
	return r
}

// maxAligned is the most characters for a measure whose cost grows with the square of the length.
// A longer value matches only its equal: comparing just the start would take different values for one.
const maxAligned = 1000

func (m Measure) compare(a, b *reading) float64 {
	if a.text == b.text {
		return 1
	}
	switch m {
	case JaroWinkler, Levenshtein:
		return m.align(a.text, b.text)
	case NGrams:
		return diceOfSorted(a.bigrams, b.bigrams)
	case Tokens:
		return diceOfSorted(a.words, b.words)
	case Soundex:
		if len(a.words) > 0 && slices.Equal(a.words, b.words) {
			return 1
		}
	}
	return 0
}

func (m Measure) align(a, b string) float64 {
	longer := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	switch {
	case longer > maxAligned:
		return 0
	case m == JaroWinkler:
		return jaroWinkler([]rune(a), []rune(b))
	default:
		return 1 - float64(levenshtein.ComputeDistance(a, b))/float64(longer)
	}
}

// paddedBigrams returns each pair of neighbouring characters, with a blank before and after the text.
func paddedBigrams(text string) []uint64 {
	bigrams := make([]uint64, 0, len(text)+1)
	var last uint64
	for _, r := range text {
		bigrams = append(bigrams, last<<32|uint64(r))
		last = uint64(r)
	}
	return append(bigrams, last<<32)
}

// diceOfSorted returns the share of the items of both lists that have a partner in the other.
func diceOfSorted[T cmp.Ordered](a, b []T) float64 {
	paired, all := 0, len(a)+len(b)
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, paired = a[1:], b[1:], paired+2
		}
	}
	return float64(paired) / float64(max(all, 1))
}
