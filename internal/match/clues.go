package match

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// usualNearest is how many near rows an anchor is paired with, unless it has many duplicates.
const usualNearest = 20

// A clueIndex finds the rows that share the most and the rarest clues with an anchor.
type clueIndex struct {
	rows    []*Row
	holders map[uint64]*[]int32
	// scores is all zero between searches.
	scores []float32
}

func newClueIndex(anchors, rows []*Row) *clueIndex {
	x := &clueIndex{rows: rows, holders: map[uint64]*[]int32{}, scores: make([]float32, len(rows))}
	var clues []uint64
	for i, r := range rows {
		clues = r.appendClues(clues[:0])
		for _, clue := range clues {
			holders := x.holders[clue]
			if holders == nil && i < len(anchors) {
				holders = new([]int32)
				x.holders[clue] = holders
			}
			if holders != nil && (len(*holders) == 0 || (*holders)[len(*holders)-1] != int32(i)) {
				*holders = append(*holders, int32(i))
			}
		}
	}
	return x
}

// appendClues appends the hashes of r's values, of their words, and of their ends, one of which survives a typo.
func (r *Row) appendClues(clues []uint64) []uint64 {
	var room [maxWords]word
	for f, cells := range r.fields {
		for _, c := range cells {
			clues = append(clues, c.hash)
			if n := len(c.letters); n > endLength {
				clues = append(clues,
					xxhash.Sum64String(c.letters[:endLength])+uint64(2*f+1),
					xxhash.Sum64String(c.letters[n-endLength:])+uint64(2*f+2))
			}
			if len(c.spelling) > len(c.letters) {
				for _, w := range c.appendWords(room[:0]) {
					clues = append(clues, w.hash)
				}
			}
		}
	}
	return clues
}

// nearest returns the rows most like an anchor: a fixed number, and more if they share much of what it has.
func (x *clueIndex) nearest(anchor int) []int32 {
	const usual, most, much, mostHolders = usualNearest, 100, 0.5, 1000
	var found []int32
	for _, clue := range x.rows[anchor].appendClues(nil) {
		holders := *x.holders[clue]
		if len(holders) > mostHolders {
			continue
		}
		rarity := float32(math.Log2(1 + float64(len(x.rows))/float64(len(holders))))
		for _, i := range holders {
			if x.scores[i] == 0 {
				found = append(found, i)
			}
			x.scores[i] += rarity
		}
	}
	var best []int32
	own := x.scores[anchor]
	x.scores[anchor] = 0
	for _, i := range found {
		score := x.scores[i]
		if score == 0 || len(best) >= usual && score < much*own && score <= x.scores[best[usual-1]] {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, score, func(j int32, s float32) int { return cmp.Compare(s, x.scores[j]) })
		best = slices.Insert(best, at, i)
		if n := len(best); n > most || n > usual && x.scores[best[n-1]] < much*own {
			best = best[:n-1]
		}
	}
	for _, i := range found {
		x.scores[i] = 0
	}
	return best
}
