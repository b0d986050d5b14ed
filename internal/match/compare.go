package match

import (
	"math"
	"math/bits"
	"strings"
)

// compare returns the level at which two rows agree in field f. If one of them has put the value into another field,
// as when a given name and a surname are swapped, that field is compared instead, and swapped is true.
func (w *Weights) compare(f int, a, b *Row) (l level, swapped bool) {
	l = w.closest(f, a.fields[f], b.fields[f])
	if l.agrees() || w.Fields[f].Opaque {
		return l, false
	}
	for g := range w.Fields {
		if g == f || !sameValue(a.fields[f], b.fields[g]) && !sameValue(a.fields[g], b.fields[f]) {
			continue
		}
		if !w.Fields[g].Opaque && !w.closest(g, a.fields[g], b.fields[g]).agrees() {
			return w.closest(f, a.fields[f], b.fields[g]), true
		}
	}
	return l, false
}

func sameValue(a, b []cell) bool { return len(a) == 1 && len(b) == 1 && a[0].hash == b[0].hash }

// closest returns the best level at which any two of the values agree.
func (w *Weights) closest(f int, a, b []cell) level {
	best := missing
	for i := range a {
		for j := range b {
			best = min(best, w.compareCells(f, &a[i], &b[j]))
		}
	}
	return best
}

// compareCells tries the levels in turn. Their bounds only cut a range into steps: training finds what each is worth.
func (w *Weights) compareCells(f int, a, b *cell) level {
	if a.hash == b.hash {
		return max(a.band, b.band)
	}
	if w.Fields[f].Opaque {
		return different
	}
	length, typos := max(len(a.letters), len(b.letters)), countTypos(a.letters, b.letters)
	spelling := 1 - float64(typos)/float64(length)
	o := overlapOf(w.wordsOf(a), w.wordsOf(b))
	slip := typos <= 1 && length >= 3 || typos == 2 && length >= 5
	switch {
	case o.otherNumbers && (slip || o.cosine >= 0.7):
		return otherNumber
	case o.otherNumbers && o.cosine >= 0.4:
		return partOtherNumber
	case slip && max(a.band, b.band) >= equalCommon:
		return nearCommon
	case slip && typos <= 1:
		return oneTypo
	case o.cosine >= 0.85:
		return sameWords
	case slip:
		return twoTypos
	case o.contained && o.cosine >= 0.55:
		return contained
	case o.cosine >= 0.7:
		return mostWords
	case spelling >= 0.8 && o.cosine >= 0.55:
		return spelledAlike
	case o.cosine >= 0.55:
		return manyWords
	case o.cosine >= 0.4:
		return someWords
	case spelling >= 0.6, spelling >= 0.4 && jaroWinkler([]byte(a.letters), []byte(b.letters)) >= 0.85:
		return spelledSomewhat
	case o.cosine >= 0.2:
		return fewWords
	default:
		return different
	}
}

// An overlap says what the words of two values have in common.
type overlap struct {
	// cosine is from 0 to 1, and counts rare words for more.
	cosine float64
	// contained is true if all words of one value are in the other.
	contained bool
	// otherNumbers is true of texts in which each has a number that the other lacks, as two houses in a street do.
	otherNumbers bool
}

func overlapOf(a, b []word) overlap {
	var pairedA, pairedB uint64
	var shared, normA, normB float64
	for i, x := range a {
		if j := indexOfWord(b, x.hash); j >= 0 {
			pairedA, pairedB = pairedA|1<<i, pairedB|1<<j
			shared += x.weight * x.weight
		}
	}
	normA, normB = shared, shared
	for i, x := range a {
		for j := 0; j < len(b) && pairedA&(1<<i) == 0; j++ {
			if pairedB&(1<<j) != 0 {
				continue
			}
			if credit := resemblance(x.text, b[j].text); credit > 0 {
				// A misspelling is rare, but says no more than the word that was meant.
				weight := min(x.weight, b[j].weight)
				pairedA, pairedB = pairedA|1<<i, pairedB|1<<j
				shared, normA, normB = shared+credit*weight*weight, normA+weight*weight, normB+weight*weight
			}
		}
	}
	restA, numberA := unpaired(a, pairedA)
	restB, numberB := unpaired(b, pairedB)
	return overlap{
		cosine:       shared / math.Sqrt((normA+restA)*(normB+restB)),
		contained:    bits.OnesCount64(pairedA) == min(len(a), len(b)),
		otherNumbers: numberA && numberB,
	}
}

// resemblance returns the credit for two unequal words, of which one may be the other mistyped or cut short.
func resemblance(a, b string) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	switch {
	case isDigitByte(a[0]) || isDigitByte(b[0]):
		return 0
	case len(b) >= 4 && oneTypoApart(a, b):
		return 0.8
	case a[0] == b[0] && strings.HasPrefix(b, a):
		return 0.6
	default:
		return 0
	}
}

// unpaired returns the squared weight of the words that found no partner, and whether one is a number amid text.
func unpaired(words []word, paired uint64) (weight float64, number bool) {
	text := false
	for i, w := range words {
		text = text || !w.isNumber()
		if paired&(1<<i) == 0 {
			weight += w.weight * w.weight
			number = number || w.isNumber()
		}
	}
	return weight, number && text
}
