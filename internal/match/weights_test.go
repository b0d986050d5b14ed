package match_test

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/syncline/syncline/internal/corpus"
	"github.com/syncline/syncline/internal/match"
)

func somePeople() corpus.Set {
	return corpus.People{Rows: 200, Duplicated: 0.5, Copies: 3, Noise: 0.1}.Generate(7).Only("given", "surname", "born", "town")
}

func stored(t *testing.T, w *match.Weights) []byte {
	t.Helper()
	data, err := json.Marshal(w)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestStoredWeightsDecideAlikeAndHoldNoValues(t *testing.T) {
	t.Parallel()
	s := somePeople()
	w := trainOn(t, s)
	data := stored(t, w)
	if !bytes.Equal(data, stored(t, trainOn(t, s))) {
		t.Error("the same rows gave other weights")
	}
	for _, r := range s.Rows {
		if surname := r.Values[1]; len(surname) > 5 && bytes.Contains(data, []byte(surname)) {
			t.Errorf("the weights hold %q", surname)
		}
	}
	loaded := new(match.Weights)
	if err := json.Unmarshal(data, loaded); err != nil {
		t.Fatal(err)
	}
	want := placeAll(w, s)
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() {
			if got := placeAll(loaded, s); !slices.Equal(got.records, want.records) || got.candidates != want.candidates {
				t.Error("loaded weights decide otherwise")
			}
		})
	}
	wg.Wait()
}

func TestUnusableWeightsAreRefused(t *testing.T) {
	data := string(stored(t, match.Untrained(make([]match.Field, 2))))
	for old, damaged := range map[string]string{
		`"format":1`:       `"format":0`,
		`"fields":[{},{}]`: `"fields":[{},{},{}]`,
		`"field":1`:        `"field":2`,
		`"cut":0`:          `"cut":99`,
		`"census":""`:      `"census":"AAAA"`,
		`"sources":null`:   `"sources":[1]`,
	} {
		err := json.Unmarshal([]byte(strings.Replace(data, old, damaged, 1)), new(match.Weights))
		if err == nil || !strings.Contains(err.Error(), "train again") {
			t.Errorf("with %s: %v", damaged, err)
		}
	}
}

func TestUntrainedWeightsAreNeverCertain(t *testing.T) {
	w := match.Untrained([]match.Field{{}, {}, {Opaque: true}})
	r := w.Prepare(1, valuesOf("Ada Lovelace", "ada@example.test", "true"))
	for _, c := range []struct {
		other    match.Values
		possible bool
	}{
		{valuesOf("Ada Lovelace", "ada@example.test", "true"), true},
		{valuesOf("Ada Lovelase", "ada@example.test"), true},
		{valuesOf("Ada Lovelace"), true},
		{valuesOf("Alan Turing", "alan@example.test", "true"), false},
		{valuesOf("Ada Yonath", "yonath@example.test", "true"), false},
		{valuesOf("", "", "true"), false},
	} {
		other := w.Prepare(2, c.other)
		if s := w.Weigh(r, []*match.Row{other}); s.Certain || s.Possible != c.possible {
			t.Errorf("%q: %+v", c.other, s)
		}
		if c.possible && !slices.ContainsFunc(w.Keys(r), func(k match.Key) bool { return slices.Contains(w.Keys(other), k) }) {
			t.Errorf("%q shares no key", c.other)
		}
	}
}

func TestLevels(t *testing.T) {
	w := match.Untrained(make([]match.Field, 2))
	for _, c := range []struct{ a, b, want string }{
		{"José O'Neil", "jose oneil", "equal"},
		{"310/246-1501", "310-246-1501", "equal"},
		{"Miller", "Milelr", "one typing error"},
		{"Иванов", "Иваноф", "one typing error"},
		{"1971-06-24", "1971-05-25", "two typing errors"},
		{"Lovelace, Ada", "Ada Lovelace", "nearly the same words"},
		{"Northwind Traders", "Northwind Traders of Seattle", "one is part of the other"},
		{"221 East Street", "223 East Street", "alike, but with other numbers"},
		{"Ada Lovelace", "Ada Yonath", "some words shared"},
		{"Miller", "Turing", "different"},
		{"Miller", "--", "missing"},
	} {
		a, b := w.Prepare(0, valuesOf(c.a)), w.Prepare(0, valuesOf(c.b))
		if there, back := w.Explain(a, b)[0].Level, w.Explain(b, a)[0].Level; there != c.want || back != c.want {
			t.Errorf("%q and %q: %q and %q, want %q", c.a, c.b, there, back, c.want)
		}
	}
	swapped := w.Explain(w.Prepare(0, valuesOf("Ada", "Lovelace")), w.Prepare(0, valuesOf("Lovelase", "Ada")))
	if swapped[0].Level != "equal, in swapped fields" || swapped[1].Level != "one typing error, in swapped fields" {
		t.Errorf("swapped: %+v", swapped)
	}
	items := w.Explain(w.Prepare(0, match.Values{{"red", "green"}}), w.Prepare(0, match.Values{{"blue", "Green"}}))
	if items[0].Level != "equal" {
		t.Errorf("items: %+v", items)
	}
}

func TestACandidatesRowsAddUp(t *testing.T) {
	t.Parallel()
	w := trainOn(t, somePeople())
	row := func(texts ...string) *match.Row { return w.Prepare(1, valuesOf(texts...)) }
	r, name, birth := row("Ada", "Lovelace", "1815-12-10"), row("Ada", "Lovelace"), row("", "", "1815-12-10")
	byName, byBirth, both := w.Weigh(r, []*match.Row{name}), w.Weigh(r, []*match.Row{birth}), w.Weigh(r, []*match.Row{birth, name})
	if !both.Outweighs(byName) || !both.Outweighs(byBirth) || both.Outweighs(both) || both.Best != 1 {
		t.Errorf("by name %+v, by birthday %+v, by both %+v", byName, byBirth, both)
	}
	sum := w.Weigh(r, []*match.Row{row()}).Bits
	for _, e := range w.Explain(r, name) {
		sum += e.Weight
	}
	if math.Abs(sum-byName.Bits) > 1e-9 {
		t.Errorf("the prior and the evidence add up to %v, and the score is %v", sum, byName.Bits)
	}
}
