package match

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
)

// A census says how many of the sampled rows had a value or a word in a field. It leaves out the rare ones.
type census map[censusEntry]headcount

// A censusEntry is the hash of a field and a value or word.
type censusEntry uint32

func valueEntry(f int, hash uint64) censusEntry { return censusEntry(scramble(hash + uint64(2*f))) }
func wordEntry(f int, hash uint64) censusEntry  { return censusEntry(scramble(hash + uint64(2*f+1))) }

// A headcount is a number of rows, as four times its binary logarithm.
type headcount uint8

// placeholder marks a value that stands for the lack of one.
const placeholder headcount = math.MaxUint8

func headcountOf(rows int) headcount { return headcount(4 * math.Log2(float64(rows))) }

// rows returns the count. Whatever is not in the census counts as the two rows that are being compared.
func (h headcount) rows() float64 { return max(2, math.Exp2(float64(h)/4)) }

// band returns the level of equality: the first is for up to 3 rows, and each further one for four times as many.
func (h headcount) band() level { return min(level(h/8), equalCommonest) }

// takeCensus counts the values and words of rows.
func takeCensus(fields int, rows []*Row) census {
	// The most entries keep the stored weights under a megabyte.
	const fewestRows, mostEntries = 3, 120_000
	c := census{}
	var words []word
	for f := range fields {
		values, counts := map[censusEntry]int{}, map[censusEntry]int{}
		for _, r := range rows {
			for _, v := range r.fields[f] {
				values[valueEntry(f, v.hash)]++
			}
		}
		limit := plausibleCount(slices.Sorted(maps.Values(values)))
		for _, r := range rows {
			for _, v := range r.fields[f] {
				if values[valueEntry(f, v.hash)] > limit {
					c[valueEntry(f, v.hash)] = placeholder
					continue
				}
				counts[valueEntry(f, v.hash)]++
				words = v.appendWords(words[:0])
				for _, w := range words {
					counts[wordEntry(f, w.hash)]++
				}
			}
		}
		for entry, n := range counts {
			if n >= fewestRows {
				c[entry] = max(c[entry], headcountOf(n))
			}
		}
	}
	entries := c.commonestFirst()
	for _, entry := range entries[min(len(entries), mostEntries):] {
		delete(c, entry)
	}
	return c
}

// plausibleCount returns the most rows that share a real value, given the count of each value in rising order.
// Real frequencies fall off gradually. A placeholder is far ahead of both the next value and the typical one.
func plausibleCount(counts []int) int {
	const fewestValues, aheadOfNext, aheadOfTypical = 20, 4, 30
	rows, squares := 0, 0
	for i, n := range counts {
		if i >= fewestValues && n > aheadOfNext*counts[i-1] && n > aheadOfTypical*squares/rows {
			return counts[i-1]
		}
		rows, squares = rows+n, squares+n*n
	}
	return math.MaxInt
}

func (c census) commonestFirst() []censusEntry {
	packed := make([]uint64, 0, len(c))
	for entry, n := range c {
		packed = append(packed, uint64(n)<<32|uint64(entry))
	}
	slices.SortFunc(packed, func(a, b uint64) int { return cmp.Compare(b, a) })
	entries := make([]censusEntry, len(packed))
	for i, p := range packed {
		entries[i] = censusEntry(p)
	}
	return entries
}

// MarshalText packs each entry with its count into five bytes.
func (c census) MarshalText() ([]byte, error) {
	var packed []byte
	for _, entry := range c.commonestFirst() {
		packed = append(binary.BigEndian.AppendUint32(packed, uint32(entry)), byte(c[entry]))
	}
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

// UnmarshalText undoes MarshalText.
func (c *census) UnmarshalText(text []byte) error {
	const size = 5
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(packed)%size != 0 {
		return errors.New("the frequencies in the weights are damaged: train again")
	}
	*c = make(census, len(packed)/size)
	for entry := range slices.Chunk(packed, size) {
		(*c)[censusEntry(binary.BigEndian.Uint32(entry))] = headcount(entry[size-1])
	}
	return nil
}
