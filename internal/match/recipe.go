package match

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A recipe makes blocking keys: one for each way to take a piece from every ingredient.
type recipe []ingredient

// An ingredient is pieces of one field.
type ingredient struct {
	Field int `json:"field"`
	Cut   cut `json:"cut"`
}

// A cut is a way to take pieces from a value.
type cut uint8

const (
	wholeValue cut = iota
	valueStart
	valueEnd
	firstWord
	rarestWord
	twoRareWords
	fourRareWords
	rareWordPairs
	cuts
)

// endLength is how many letters make the start or the end of a value.
const endLength = 4

func (c cut) String() string {
	return [cuts]string{
		wholeValue:    "whole",
		valueStart:    "first 4 characters",
		valueEnd:      "last 4 characters",
		firstWord:     "first word",
		rarestWord:    "rarest word",
		twoRareWords:  "each of the 2 rarest words",
		fourRareWords: "each of the 4 rarest words",
		rareWordPairs: "any 2 of the 4 rarest words",
	}[c]
}

// everyField returns the recipe that finds exact copies.
func everyField(fields int) recipe {
	r := make(recipe, fields)
	for f := range r {
		r[f] = ingredient{f, wholeValue}
	}
	return r
}

// Keys returns the keys under which r is indexed and looks for candidates. The caller must not change them.
func (w *Weights) Keys(r *Row) []Key {
	if r.keys != nil {
		return r.keys
	}
	keys := make([]Key, 0, len(w.Recipes))
	var room [2][maxItems]Key
	for _, recipe := range w.Recipes {
		made := append(room[0][:0], 0)
		for _, in := range recipe {
			made = combine(made, w.appendPieces(room[1][:0], in, r))
		}
		keys = append(keys, made...)
	}
	slices.Sort(keys)
	r.keys = slices.Clip(slices.Compact(keys))
	return r.keys
}

// combine replaces keys by each of them joined with each piece, up to a limit.
// Joining is addition, and a piece does not name its field, so a key survives a swap of two fields.
func combine(keys, pieces []Key) []Key {
	const mostKeys = 4 * maxItems
	n := len(keys)
	for _, k := range keys[:n] {
		for _, piece := range pieces {
			keys = append(keys, k+Key(scramble(uint64(piece))))
		}
	}
	return append(keys[:0], keys[n:min(len(keys), n+mostKeys)]...)
}

func (w *Weights) appendPieces(pieces []Key, in ingredient, r *Row) []Key {
	for i := range r.fields[in.Field] {
		c := &r.fields[in.Field][i]
		switch in.Cut {
		case wholeValue:
			pieces = append(pieces, Key(c.hash))
		case valueStart:
			pieces = append(pieces, Key(xxhash.Sum64String(c.letters[:min(len(c.letters), endLength)])+1))
		case valueEnd:
			pieces = append(pieces, Key(xxhash.Sum64String(c.letters[max(len(c.letters)-endLength, 0):])+2))
		default:
			pieces = appendWordPieces(pieces, in.Cut, w.wordsOf(c))
		}
	}
	return pieces
}

func appendWordPieces(pieces []Key, c cut, words []word) []Key {
	var room [12]word
	if c != firstWord {
		words = append(room[:0], words...)
		slices.SortFunc(words, func(a, b word) int {
			return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(len(b.text), len(a.text)), cmp.Compare(a.hash, b.hash))
		})
	}
	n := [cuts]int{firstWord: 1, rarestWord: 1, twoRareWords: 2, fourRareWords: 4, rareWordPairs: 4}[c]
	for i, w := range words[:min(len(words), n)] {
		if c != rareWordPairs || len(words) == 1 {
			pieces = append(pieces, Key(w.hash+3))
			continue
		}
		for _, other := range words[:i] {
			pieces = append(pieces, Key(w.hash+other.hash))
		}
	}
	return pieces
}
