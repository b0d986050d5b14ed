package match_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/match"
)

// leastSampleRecall is a floor against a broken signature. The log has the figures.
const leastSampleRecall = 0.8

func TestRecallOnPublicData(t *testing.T) {
	const febrl, chicago, fodors, zagats = "febrl/dataset3.csv", "chicago/sites.csv", "fodors_zagats/fodors.csv", "fodors_zagats/zagats.csv"
	for _, c := range []struct {
		files, columns []string
		forms          []match.Form
	}{
		{[]string{febrl}, []string{"given_name+surname"}, []match.Form{match.FormName}},
		{[]string{febrl}, []string{"given_name", "surname"}, []match.Form{match.FormName, match.FormName}},
		{[]string{febrl}, []string{"given_name", "surname", "address_1"}, []match.Form{match.FormName, match.FormName, match.FormAddress}},
		{[]string{chicago}, []string{"Site name"}, []match.Form{match.FormCompany}},
		{[]string{chicago}, []string{"Address"}, []match.Form{match.FormAddress}},
		{[]string{chicago}, []string{"Site name", "Address"}, []match.Form{match.FormCompany, match.FormAddress}},
		{[]string{fodors, zagats}, []string{"name"}, []match.Form{match.FormCompany}},
		{[]string{fodors, zagats}, []string{"addr"}, []match.Form{match.FormAddress}},
	} {
		t.Run(strings.Join(c.columns, ","), func(t *testing.T) {
			var rows [][]string
			for _, file := range c.files {
				rows = append(rows, sampleColumns(t, file, c.columns...)...)
			}
			for _, by := range match.Measures() {
				rule := &match.Rule{}
				for _, form := range c.forms {
					rule.Terms = append(rule.Terms, defaultTerm(form, by))
				}
				recall, candidates := recallOfPairs(rule, rows)
				t.Logf("%d rows, %s: recall %.3f, %.0f candidates", len(rows), by, recall, candidates)
				if recall < leastSampleRecall {
					t.Errorf("%s finds too little", by)
				}
			}
		})
	}
}

// The people have FEBRL's given names and surnames, drawn independently, so common names are common.
func TestRecallAmongAMillion(t *testing.T) {
	names := sampleColumns(t, "febrl/dataset4a.csv", "given_name", "surname", "date_of_birth")
	if testing.Short() {
		t.Skip("indexes a million rows")
	}
	term := defaultTerm("", match.JaroWinkler)
	for _, c := range []struct {
		name  string
		terms []match.Term
		row   func(given, surname, born string) []string
	}{
		{"full name", []match.Term{term}, func(given, surname, _ string) []string { return []string{given + " " + surname} }},
		{"two names", []match.Term{term, term}, func(given, surname, _ string) []string { return []string{given, surname} }},
		{"born and surname", []match.Term{{}, term}, func(_, surname, born string) []string { return []string{born, surname} }},
	} {
		rng := rand.New(rand.NewPCG(5, 6))
		draw := func(column int) string { return names[rng.IntN(len(names))][column] }
		rows := make([][]string, 1_000_000)
		for i := range rows {
			rows[i] = c.row(draw(0), draw(1), draw(2))
		}
		rule := &match.Rule{Terms: c.terms}
		index := indexPatterns(rule, prepareRows(rule, rows))
		for typos := range 3 {
			recall, candidates := recallOfTypos(index, rows, typos)
			t.Logf("%s, %d typing errors: recall %.3f, %.0f candidates", c.name, typos, recall, candidates)
			if typos < 2 && recall < leastSampleRecall {
				t.Errorf("%s finds too little", c.name)
			}
		}
	}
}
