package match_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/corpus"
	"github.com/syncline/syncline/internal/match"
)

func TestOneMethodServesManyKindsOfData(t *testing.T) {
	for name, c := range map[string]struct {
		set               corpus.Set
		precision, recall float64
	}{
		"people in tens": {corpus.People{Rows: 400, Duplicated: 1, Copies: 10, Noise: 0.15}.Generate(1).Only("given", "surname", "born", "town", "postcode"), 0.9, 0.9},
		"households":     {corpus.People{Rows: 400, Duplicated: 0.3, Copies: 2, Noise: 0.05, Housemates: 0.5}.Generate(2).Only("given", "surname", "born", "street", "phone"), 0.95, 0.9},
		"papers":         {corpus.Papers(200, 3).Only("title", "authors", "year"), 0.95, 0.9},
		"product titles": {corpus.Products(250, 4).Only("title"), 0.9, 0.6},
		"companies":      {corpus.Companies(200, 5), 0.95, 0.9},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := c.set.Shuffled(1)
			g := s.Grade(placeAll(trainOn(t, s), s).records)
			if g.Precision() < c.precision || g.Recall() < c.recall {
				t.Errorf("precision %.3f and recall %.3f, want at least %v and %v", g.Precision(), g.Recall(), c.precision, c.recall)
			}
		})
	}
}

func TestWithoutDuplicatesNothingIsMergedButALaterCopyIs(t *testing.T) {
	t.Parallel()
	s := corpus.People{Rows: 400, Housemates: 0.5, Placeholders: 200}.Generate(6).Only("given", "surname", "born", "email", "street")
	w := trainOn(t, s)
	h := placeAll(w, s)
	if found := s.Grade(h.records).Found; found > 0 || h.inReview() > 4 {
		t.Errorf("%d pairs are merged and %d rows in review", found, h.inReview())
	}
	if h.candidates > 20*len(s.Rows) {
		t.Errorf("%d candidates for %d rows: the placeholder must be no key", h.candidates, len(s.Rows))
	}
	for i, r := range s.Rows[:20] {
		again := w.Prepare(r.Source, valuesOf(r.Values...))
		if hits := h.search(i, w.Keys(again)); len(hits) != 1 || !hits[0].Certain {
			t.Errorf("a copy of %q finds %+v", r.Values, hits)
		}
	}
	isHousehold := func(k match.KinSummary) bool {
		return slices.Contains(k.Shared, 1) && slices.Contains(k.Shared, 4) && slices.Contains(k.Apart, 2)
	}
	if kin := w.Summary().Kin; !slices.ContainsFunc(kin, isHousehold) {
		t.Errorf("no kin share surname and street, and differ in birthday: %+v", kin)
	}
}

func TestTrainingNeedsRowsWithValues(t *testing.T) {
	samples := make([]match.Sample, 200)
	for i := range samples[:49] {
		samples[i] = match.Sample{Source: 1, Values: valuesOf(strings.Repeat("a", i+1))}
	}
	_, err := match.Train(make([]match.Field, 1), samples, len(samples))
	if !errors.Is(err, match.ErrTooLittleData) || !strings.Contains(err.Error(), "49 rows") {
		t.Errorf("got %v", err)
	}
}

func TestDegenerateDataGivesWeightsThatCanBeStored(t *testing.T) {
	for name, row := range map[string]func(i int) match.Sample{
		"all rows equal": func(int) match.Sample { return match.Sample{Source: 1, Values: valuesOf("a", "b", "c")} },
		"empty fields":   func(i int) match.Sample { return match.Sample{Source: 1, Values: valuesOf(strings.Repeat("x", i+1))} },
		"a source each":  func(i int) match.Sample { return match.Sample{Source: i + 1, Values: valuesOf("a", "-", "c")} },
		"no source":      func(i int) match.Sample { return match.Sample{Values: valuesOf("a", string(rune('一'+i)), "c")} },
		"too many of parts": func(i int) match.Sample {
			return match.Sample{Source: 1, Values: match.Values{strings.Split(strings.Repeat("ab", i), ""), {"b"}, {"c"}, {"d"}}}
		},
	} {
		samples := make([]match.Sample, 50)
		for i := range samples {
			samples[i] = row(i)
		}
		w, err := match.Train([]match.Field{{}, {}, {Opaque: true}}, samples, len(samples))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		r := w.Prepare(1, valuesOf("a", "b", "c"))
		// JSON refuses a number that is infinite or undefined.
		if _, err := json.Marshal([]any{w, w.Summary(), w.Weigh(r, []*match.Row{r}), w.Explain(r, r)}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
