package match_test

import (
	"encoding/json"
	"testing"

	"github.com/syncline/syncline/internal/corpus"
	"github.com/syncline/syncline/internal/match"
)

func TestNamesakesAreNotTakenForMatches(t *testing.T) {
	placeholders := corpus.Namesakes(600, 0, 4)
	for i := 0; i < len(placeholders.Rows); i += 2 {
		placeholders.Rows[i].Values[2] = "none@example.test"
	}
	for name, s := range map[string]corpus.Set{
		"few rows":     corpus.Namesakes(80, 0, 1),
		"many rows":    corpus.Namesakes(600, 0, 2),
		"names alone":  corpus.Namesakes(300, 0, 3).Only("given", "surname"),
		"placeholders": placeholders,
		"a few copies": corpus.Namesakes(600, 8, 5),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := trainOn(t, s)
			h := placeAll(w, s)
			g := s.Grade(h.records)
			if g.Found > g.Right || g.Recall() < 0.85 || h.inReview() > 8 || w.Matches > g.True+8 {
				t.Errorf("%+v, with %d rows in review and %d matches estimated", g, h.inReview(), w.Matches)
			}
		})
	}
}

func TestAfterFewMatchesTwoFieldsDoNotOutvoteAThird(t *testing.T) {
	t.Parallel()
	s := corpus.Namesakes(200, 20, 6)
	stored, err := json.Marshal(trainOn(t, s))
	if err != nil {
		t.Fatal(err)
	}
	var w match.Weights
	if err := json.Unmarshal(stored, &w); err != nil {
		t.Fatal(err)
	}
	v := s.Rows[50].Values
	record := []*match.Row{w.Prepare(1, valuesOf(v...))}
	if score := w.Weigh(w.Prepare(2, valuesOf(v...)), record); !score.Certain {
		t.Errorf("a copy scores %+v", score)
	}
	if score := w.Weigh(w.Prepare(2, valuesOf(v[0], "Other", v[2])), record); score.Certain || !score.Possible {
		t.Errorf("a row with another surname scores %+v, want a case", score)
	}
}
