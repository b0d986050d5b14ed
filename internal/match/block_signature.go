package match

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A signedTerm is a similar term with its value, from which it makes signatures.
type signedTerm struct {
	Term
	place int // among the terms of the rule
	text  string
	words []uint64 // the hashes of the words or sounds, for a measure that has them
}

// whole returns a signature that only values with a similarity of 1 share.
func (t signedTerm) whole() uint64 {
	switch {
	case len(t.words) == 0:
		return xxhash.Sum64String(t.text)
	case t.By == Tokens:
		return chainHash(0, t.wordSet()...)
	default:
		return chainHash(0, t.words...)
	}
}

// fine returns signatures that are selective on their own.
func (t signedTerm) fine() []uint64 {
	switch t.By {
	case Soundex:
		return []uint64{t.whole()}
	case Tokens:
		return append(t.wordPairs(), t.whole())
	default:
		return fineLetterSignatures(t.text)
	}
}

const coarseCount = 3

// coarse returns signatures that are selective only together with those of another term.
func (t signedTerm) coarse() [coarseCount]uint64 {
	switch {
	case !t.By.needsWords():
		return coarseLetterSignatures(t.text)
	case t.By == Tokens && len(t.words) > 0:
		words := t.wordSet()
		last := len(words) - t.fewestShared(len(words))
		return [...]uint64{words[0], words[min(1, last)], words[min(2, last)]}
	default:
		whole := t.whole()
		return [...]uint64{whole, whole, whole}
	}
}

// wordPairs is a prefix filter. With words in one fixed order, the first two that a value shares with a match
// come after no more words than it can do without. So the pairs among its first few words find every match,
// as long as those are not too many to list.
func (t signedTerm) wordPairs() []uint64 {
	const mostWords = 5 // ten pairs
	words := t.wordSet()
	shared := t.fewestShared(len(words))
	var signatures []uint64
	if shared == 1 {
		// One word may be all that a match shares, and a match that shares more may list only pairs.
		words = words[:min(len(words), mostWords-1)]
		signatures = slices.Clone(words)
	}
	words = words[:min(len(words), len(words)-shared+2, mostWords)]
	for i, word := range words {
		for _, earlier := range words[:i] {
			signatures = append(signatures, chainHash(earlier, word))
		}
	}
	return signatures
}

func (t signedTerm) wordSet() []uint64 { return slices.Compact(slices.Sorted(slices.Values(t.words))) }

// fewestShared returns how many of n words a match has at least. It has fewest if it has no others,
// when its similarity is 2·shared / (n + shared).
func (t signedTerm) fewestShared(n int) int {
	return max(1, int(math.Ceil(float64(n)*t.AtLeast/(2-t.AtLeast)-roundingSlack)))
}

// chainHash hashes a sequence of numbers.
func chainHash(hash uint64, more ...uint64) uint64 {
	for _, next := range more {
		var pair [16]byte
		binary.LittleEndian.PutUint64(pair[:8], hash)
		binary.LittleEndian.PutUint64(pair[8:], next)
		hash = xxhash.Sum64(pair[:])
	}
	return hash
}
