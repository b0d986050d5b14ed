package guess_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/ops/guess"
)

// Two systems of 100 tables, each with 18 columns and a full sample. All have the first few, as real tables do.
func BenchmarkLargeSchemas(b *testing.B) {
	var tables system
	for n := range 100 {
		name := fmt.Sprintf("t%c%cx", 'a'+n/26, 'a'+n%26)
		columns, cells := []string{"id serial", "name", "code", "note", "status", "title", "email", "city"}, []string{"#", name + " #", "#", "", "a", "", "", ""}
		for i := range 10 {
			columns, cells = append(columns, fmt.Sprintf("%s%cq", name, 'a'+i)), append(cells, fmt.Sprint(name, i, []string{"-#", "{a,b,c}", "{a,}", ""}[i%4]))
		}
		t := table(name+": "+strings.Join(columns, ", "), rows(1, 500, strings.Join(cells, "|"))...)
		t.Partial = true
		tables = append(tables, t)
	}
	for systems := named(tables, tables); b.Loop(); {
		if _, err := guess.Searches(b.Context(), systems); err != nil {
			b.Fatal(err)
		}
		if p := propose(b, systems); len(p.Domains) != len(tables) {
			b.Fatalf("got %d domains", len(p.Domains))
		}
	}
}
