package match_test

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

// recallOfPairs returns the share of all matching pairs that the index finds, and the mean candidates of a row.
func recallOfPairs(rule *match.Rule, rows [][]string) (recall, candidates float64) {
	patterns := prepareRows(rule, rows)
	index := indexPatterns(rule, patterns)
	var pairs, found float64
	for i, p := range patterns {
		near := index.candidates(p)
		delete(near, i)
		candidates += float64(len(near))
		for j, other := range patterns[:i] {
			if rule.Matches(p, other) {
				pairs++
				if near[j] {
					found++
				}
			}
		}
	}
	return found / pairs, candidates / float64(len(patterns))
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

// sampleColumns reads columns of a public data set. Names joined by a plus make one column.
func sampleColumns(t *testing.T, file string, columns ...string) [][]string {
	t.Helper()
	data := os.Getenv("SYNCLINE_DATA")
	if data == "" {
		t.Skip("SYNCLINE_DATA does not name the folder that holds " + file)
	}
	content, err := os.ReadFile(filepath.Join(data, file))
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(content)))
	reader.TrimLeadingSpace = true
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for _, record := range records[1:] {
		row := make([]string, len(columns))
		for i, column := range columns {
			for name := range strings.SplitSeq(column, "+") {
				row[i] = strings.TrimSpace(row[i] + " " + record[slices.Index(records[0], name)])
			}
		}
		if !slices.Contains(row, "") {
			rows = append(rows, row)
		}
	}
	return rows
}
