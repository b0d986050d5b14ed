package match_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/match"
)

const (
	fodorsFile = "fodors_zagats/fodors.csv"
	zagatsFile = "fodors_zagats/zagats.csv"
)

func TestKeysFindNearlyAllMatchesAmongRestaurants(t *testing.T) {
	for column, form := range map[string]match.Form{"name": match.FormCompany, "addr": match.FormAddress} {
		rows := append(sampleColumns(t, fodorsFile, column), sampleColumns(t, zagatsFile, column)...)
		for _, by := range match.Measures() {
			if recall, _ := recallOfPairs(&match.Rule{Terms: []match.Term{defaultTerm(form, by)}}, rows); recall < 0.95 {
				t.Errorf("%s by %s: recall %.3f", column, by, recall)
			}
		}
	}
}

// reportRuleRecall reports figures of the index in place of a time.
func reportRuleRecall(b *testing.B, name string, measure func() (recall, candidates float64)) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			recall, candidates := measure()
			b.ReportMetric(recall, "recall")
			b.ReportMetric(candidates, "candidates")
		}
		b.ReportMetric(0, "ns/op")
	})
}

func BenchmarkRuleRecallOnPublicData(b *testing.B) {
	const febrl, chicago = "febrl/dataset3.csv", "chicago/sites.csv"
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
		{[]string{fodorsFile, zagatsFile}, []string{"name"}, []match.Form{match.FormCompany}},
		{[]string{fodorsFile, zagatsFile}, []string{"addr"}, []match.Form{match.FormAddress}},
	} {
		var rows [][]string
		for _, file := range c.files {
			rows = append(rows, sampleColumns(b, file, c.columns...)...)
		}
		for _, by := range match.Measures() {
			rule := &match.Rule{}
			for _, form := range c.forms {
				rule.Terms = append(rule.Terms, defaultTerm(form, by))
			}
			name := fmt.Sprintf("%s/%s", strings.Join(c.columns, ","), by)
			reportRuleRecall(b, name, func() (float64, float64) { return recallOfPairs(rule, rows) })
		}
	}
}

// The people have FEBRL's given names and surnames, drawn independently, so common names are common.
func BenchmarkRuleRecallAmongAMillion(b *testing.B) {
	names := sampleColumns(b, "febrl/dataset4a.csv", "given_name", "surname", "date_of_birth")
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
			name := fmt.Sprintf("%s/%d typing errors", c.name, typos)
			reportRuleRecall(b, name, func() (float64, float64) { return recallOfTypos(index, rows, typos) })
		}
	}
}

// sampleColumns reads columns of a public data set. Names joined by a plus make one column.
func sampleColumns(tb testing.TB, file string, columns ...string) [][]string {
	tb.Helper()
	data := os.Getenv("SYNCLINE_DATA")
	if data == "" {
		tb.Skip("SYNCLINE_DATA does not name the folder that holds " + file)
	}
	content, err := os.ReadFile(filepath.Join(data, file))
	if err != nil {
		tb.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(content)))
	reader.TrimLeadingSpace = true
	records, err := reader.ReadAll()
	if err != nil {
		tb.Fatal(err)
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
