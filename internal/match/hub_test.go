package match_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/syncline/syncline/internal/corpus"
	"github.com/syncline/syncline/internal/match"
)

func valuesOf(texts ...string) match.Values {
	v := make(match.Values, len(texts))
	for f, text := range texts {
		if text != "" {
			v[f] = []string{text}
		}
	}
	return v
}

func trainOn(t testing.TB, s corpus.Set) *match.Weights {
	t.Helper()
	var samples []match.Sample
	for _, r := range s.Rows[:min(len(s.Rows), match.MaxSamples)] {
		samples = append(samples, match.Sample{Source: r.Source, Values: valuesOf(r.Values...)})
	}
	w, err := match.Train(make([]match.Field, len(s.Fields)), samples, len(s.Rows))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// A toyHub places rows one by one, as the hub does.
type toyHub struct {
	weights *match.Weights
	set     corpus.Set
	rows    []*match.Row
	// records has each row's record, or 0 while it is in review. A record is numbered by its first row, from 1.
	records []int
	members map[int][]int
	index   map[match.Key][]int
	// keys and candidates count the work.
	keys, candidates int
}

// placeAll places every row, and then looks once more at those in review.
func placeAll(w *match.Weights, s corpus.Set) *toyHub {
	h := &toyHub{weights: w, set: s, records: make([]int, len(s.Rows)), members: map[int][]int{}, index: map[match.Key][]int{}}
	for _, r := range s.Rows {
		h.rows = append(h.rows, w.Prepare(r.Source, valuesOf(r.Values...)))
	}
	for range 2 {
		for i := range h.rows {
			if h.records[i] == 0 {
				h.place(i)
			}
		}
	}
	return h
}

type toyHit struct {
	record int
	match.Score
}

func (h *toyHub) place(row int) {
	keys := h.weights.Keys(h.rows[row])
	h.keys += len(keys)
	hits := h.search(row, keys)
	record := row + 1
	if len(hits) > 0 {
		record = hits[0].record
		if !hits[0].Certain || h.clash([]int{row}, h.members[record]) {
			return
		}
		for _, rival := range hits[1:] {
			if !h.clash(h.members[record], h.members[rival.record]) {
				if rival.Certain {
					h.link(record, h.members[rival.record]...)
				}
			} else if rival.Certain && !hits[0].Outweighs(rival.Score) {
				return
			}
		}
	}
	h.link(record, row)
	for _, k := range keys {
		h.index[k] = append(h.index[k], row)
	}
}

// search returns the possible records, the best first.
func (h *toyHub) search(row int, keys []match.Key) []toyHit {
	var candidates []int
	for _, k := range keys {
		var block []int
		for _, other := range h.index[k] {
			block = append(block, h.records[other])
		}
		slices.Sort(block)
		if block = slices.Compact(block); len(block) <= match.MaxBlock {
			candidates = append(candidates, block...)
		}
	}
	slices.Sort(candidates)
	var hits []toyHit
	for _, record := range slices.Compact(candidates) {
		h.candidates++
		var rows []*match.Row
		for _, i := range h.members[record] {
			rows = append(rows, h.rows[i])
		}
		if s := h.weights.Weigh(h.rows[row], rows); s.Possible {
			hits = append(hits, toyHit{record, s})
		}
	}
	slices.SortStableFunc(hits, func(a, b toyHit) int { return cmp.Compare(b.Bits, a.Bits) })
	return hits
}

// clash is true if two groups of rows are known to be different things.
func (h *toyHub) clash(a, b []int) bool {
	return h.set.Distinct && slices.ContainsFunc(a, func(i int) bool {
		return slices.ContainsFunc(b, func(j int) bool { return h.set.Rows[i].Source == h.set.Rows[j].Source })
	})
}

func (h *toyHub) link(record int, rows ...int) {
	for _, i := range rows {
		h.records[i], h.members[record] = record, append(h.members[record], i)
	}
}

func (h *toyHub) inReview() int {
	n := 0
	for _, record := range h.records {
		if record == 0 {
			n++
		}
	}
	return n
}
