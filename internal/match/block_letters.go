package match

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// fineLetterSignatures returns signatures for a measure that compares characters.
//
// One typing error always leaves a thinned text as it is. The others are for larger differences: a short start
// for Jaro-Winkler, which forgives much after it; a long start and an end for where the short one is common;
// and samples of the bigrams for changes at both ends.
func fineLetterSignatures(text string) []uint64 {
	letters, bigrams := []rune(text), paddedBigrams(text)
	signatures := append(thinnedHashes(text),
		hashOfEnds(letters, 4, 0), hashOfEnds(letters, 8, 0), hashOfEnds(letters, 0, 6),
		minHashBand(bigrams, 0), minHashBand(bigrams, 1),
	)
	// Numbered, or the start of one text would meet the thinned whole of another.
	for i := range signatures {
		signatures[i] = chainHash(uint64(i), signatures[i])
	}
	return signatures
}

// coarseLetterSignatures returns signatures of which one outlasts any one typing error in five letters or more.
func coarseLetterSignatures(text string) [coarseCount]uint64 {
	letters := []rune(text)
	return [...]uint64{
		chainHash(0, hashOfEnds(letters, 3, 0)),
		chainHash(1, hashOfEnds(letters, 0, 3)),
		chainHash(2, hashOfEnds(letters, 1, 1)),
	}
}

const letterClasses = 7

// thinnedHashes hashes a text seven times, each time without three of the seven classes of letters.
//
// The triples are the lines of the Fano plane, so any two classes are left out together once. A typing error
// involves at most two letters, and so vanishes from one of the seven, wherever it is and however long the text.
func thinnedHashes(text string) []uint64 {
	var hashes []uint64
	kept := make([]byte, 0, len(text))
	for line := range letterClasses {
		kept = kept[:0]
		for _, r := range text {
			if point := (letterClass(r) + line) % letterClasses; point != 0 && point != 1 && point != 3 {
				kept = utf8.AppendRune(kept, r)
			}
		}
		hashes = append(hashes, xxhash.Sum64(kept))
	}
	return hashes
}

// letterClass deals the Latin letters out to and fro by frequency, so that all classes are about equally common.
func letterClass(r rune) int {
	const byFrequency = "eainrolstmhcdukgbypwfvjzxq"
	rank := strings.IndexRune(byFrequency, r)
	if rank < 0 {
		return int(r) % letterClasses
	}
	rank %= 2 * letterClasses
	return min(rank, 2*letterClasses-1-rank)
}

// hashOfEnds hashes so many of the first and of the last letters.
func hashOfEnds(letters []rune, first, last int) uint64 {
	n := len(letters)
	return xxhash.Sum64String(string(letters[:min(first, n)]) + string(letters[max(n-last, 0):]))
}

// minHashBand hashes three of the bigrams, chosen so that two texts choose the same with the cube
// of their Jaccard similarity as probability. Each band chooses independently.
func minHashBand(bigrams []uint64, band uint64) uint64 {
	const samples = 3
	var hash uint64
	for sample := range uint64(samples) {
		least := uint64(math.MaxUint64)
		for _, bigram := range bigrams {
			least = min(least, chainHash(band*samples+sample, bigram))
		}
		hash = chainHash(hash, least)
	}
	return hash
}
