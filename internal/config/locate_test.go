package config_test

import (
	"testing"

	"github.com/syncline/syncline/connector"
)

func TestLocateProblemsOfChildRows(t *testing.T) {
	const mapping, table, parent = 32, 37, 38
	cfg := loadRelated(t)
	for p, line := range map[connector.Problem]int{
		{Setting: "table", What: `user "hub" lacks INSERT on "public"."order_lines"`}: table,
		{Setting: "table", What: `there is no table "sales.order_lines"`}:             table,
		{Setting: "table", What: `there is no table "order_lines_old"`}:               mapping,
		{Setting: "table", What: `table "order" has no column "order_lines"`}:         mapping,
		{Setting: "parent", What: `table "order_lines" has no index`}:                 parent,
	} {
		if got := cfg.LocateProblem(cfg.Model.Source("shop").Mapping("order"), p).Line; got != line {
			t.Errorf("%s: got line %d, want %d", p.What, got, line)
		}
	}
}
