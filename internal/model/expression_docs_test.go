package model_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/model"
)

func TestExpressionManualIsTrue(t *testing.T) {
	page, err := os.ReadFile("../../docs/expressions.md")
	if err != nil {
		t.Fatal(err)
	}
	scope := model.Scope{Clock: true, Variables: map[string]model.Type{
		"name": model.TypeText, "address.city": model.TypeText, "credit": model.TypeDecimal, "born": model.TypeDate,
		"nickname": model.TypeText, "discount": model.TypeDecimal, "blocked": model.TypeBoolean,
	}}
	record := map[string]model.Value{
		"name": model.Text("Åsa Lind"), "address.city": model.Text("Umeå"), "credit": model.Number("100.00"), "born": model.Text("1980-05-01"),
	}
	in := model.Inputs{Now: time.Date(2024, 7, 1, 12, 0, 0, 0, time.UTC), Variable: func(name string) model.Value { return record[name] }}

	var shown []string
	for table := range strings.SplitSeq(string(page), "\n\n") {
		if !strings.HasPrefix(table, "| example | result |") {
			continue
		}
		for _, row := range strings.Split(table, "\n")[2:] {
			cells := strings.Split(strings.Trim(row, "| "), " | ")
			text := strings.ReplaceAll(strings.Trim(cells[0], "`"), `\|`, "|")
			if got, want := outcome(t, text, scope, in), strings.Trim(cells[1], "`"); got != want && (want != "fails" || !strings.HasPrefix(got, "fails")) {
				t.Errorf("%s is %s, but the page says %s", text, got, want)
			}
			shown = append(shown, " "+strings.ReplaceAll(text, "(", "( "))
		}
	}
	for _, name := range model.BuiltinFunctions() {
		// The record of the examples has no columns.
		if !strings.Contains(strings.Join(shown, ""), " "+name+"(") && (name != "column" || !strings.Contains(string(page), "`column(")) {
			t.Errorf("the page has no example of %s", name)
		}
	}
}

// outcome spells what becomes of an expression, with quotes only around text.
func outcome(t *testing.T, text string, scope model.Scope, in model.Inputs) string {
	t.Helper()
	e, err := model.CompileExpression(text, scope)
	if err != nil {
		// A call with nothing but constants is tried at load.
		if strings.Contains(err.Error(), "mend the constants") {
			return "fails at load: " + err.Error()
		}
		return "refused: " + err.Error()
	}
	v, err := e.Eval(in)
	switch {
	case err != nil:
		return "fails: " + strings.TrimPrefix(err.Error(), "cannot compute the expression: ")
	case v.IsEmpty():
		return "empty"
	case e.Type() == model.TypeText:
		return "'" + v.Text() + "'"
	default:
		return v.Text()
	}
}
