package guess_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/ops/guess"
)

// Two systems of 100 tables, each with 20 columns and a full sample.
func BenchmarkLargeSchemas(b *testing.B) {
	var tables system
	for n := range 100 {
		name := fmt.Sprintf("t%c%cx", 'a'+n/26, 'a'+n%26)
		columns, cells := []string{"id serial", "name", "code", "note"}, []string{"#", name + " #", "#", ""}
		for i := range 16 {
			columns, cells = append(columns, fmt.Sprintf("%s%cq", name, 'a'+i)), append(cells, fmt.Sprint(name, i, []string{"-#", "{a,b,c}", "{a,}", ""}[i%4]))
		}
		t := table(name+": "+strings.Join(columns, ", "), rows(1, 500, strings.Join(cells, "|"))...)
		t.Partial = true
		tables = append(tables, t)
	}
	for systems := named(tables, tables); b.Loop(); {
		guess.Searches(systems)
		if p := guess.Propose(systems); len(p.Domains) != len(tables) {
			b.Fatalf("got %d domains", len(p.Domains))
		}
	}
}
