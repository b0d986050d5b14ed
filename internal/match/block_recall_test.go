package match_test

import (
	"math/rand/v2"
	"slices"

	"github.com/syncline/syncline/internal/match"
)

// A keyIndex finds candidates as the hub's store does.
type keyIndex struct {
	rule   *match.Rule
	blocks map[match.Key][]int32
}

func indexPatterns(rule *match.Rule, patterns []*match.Pattern) keyIndex {
	index := keyIndex{rule, map[match.Key][]int32{}}
	for i, p := range patterns {
		for _, key := range rule.Keys(p) {
			if len(index.blocks[key]) <= match.MaxBlock {
				index.blocks[key] = append(index.blocks[key], int32(i))
			}
		}
	}
	return index
}

func (x keyIndex) candidates(p *match.Pattern) map[int]bool {
	found := map[int]bool{}
	for _, key := range x.rule.Keys(p) {
		if block := x.blocks[key]; len(block) <= match.MaxBlock {
			for _, i := range block {
				found[int(i)] = true
			}
		}
	}
	return found
}

func prepareRows(rule *match.Rule, rows [][]string) []*match.Pattern {
	var patterns []*match.Pattern
	for _, row := range rows {
		if p := rule.Prepare(row); p != nil {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// recallOfPairs compares every fifth row with all the others. It returns the share of their matches
// that the index finds, and their mean candidates.
func recallOfPairs(rule *match.Rule, rows [][]string) (recall, candidates float64) {
	patterns := prepareRows(rule, rows)
	index := indexPatterns(rule, patterns)
	var probes, pairs, found float64
	for i := 0; i < len(patterns); i += 5 {
		near := index.candidates(patterns[i])
		delete(near, i)
		probes++
		candidates += float64(len(near))
		for j, other := range patterns {
			if j != i && rule.Matches(patterns[i], other) {
				pairs++
				if near[j] {
					found++
				}
			}
		}
	}
	return found / pairs, candidates / probes
}

// recallOfTypos mistypes some of the rows. It returns the share of those that still match their original
// for which the index finds it, and their mean candidates.
func recallOfTypos(index keyIndex, rows [][]string, typos int) (recall, candidates float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	var pairs, found float64
	for i, row := range rows[:min(len(rows), 5000)] {
		typed := slices.Clone(row)
		for range typos {
			field := rng.IntN(len(typed))
			typed[field] = withTypingError(rng, typed[field])
		}
		if p := index.rule.Prepare(typed); index.rule.Matches(p, index.rule.Prepare(row)) {
			near := index.candidates(p)
			pairs++
			candidates += float64(len(near))
			if near[i] {
				found++
			}
		}
	}
	return found / pairs, candidates / pairs
}

// withTypingError adds, drops or replaces a letter, or swaps two neighbours.
func withTypingError(rng *rand.Rand, text string) string {
	letters := []rune(text)
	if len(letters) < 2 {
		return text
	}
	i, other := rng.IntN(len(letters)), 'a'+rng.Int32N(26)
	switch rng.IntN(4) {
	case 0:
		letters = slices.Insert(letters, i, other)
	case 1:
		letters = slices.Delete(letters, i, i+1)
	case 2:
		letters[i] = other
	default:
		i = max(i, 1)
		letters[i-1], letters[i] = letters[i], letters[i-1]
	}
	return string(letters)
}
