package model_test

import (
	"fmt"
	"testing"

	"github.com/syncline/syncline/internal/model"
)

func TestAValueFitsAnotherTypeOnlyWithoutLoss(t *testing.T) {
	var unfit model.Value
	for _, tt := range []struct {
		stored model.Value
		to     model.Type
		want   model.Value
	}{
		{model.Number("1.50"), model.TypeText, model.Text("1.50")},
		{model.Number("3.0"), model.TypeInteger, model.Number("3")},
		{model.Number("3.5"), model.TypeInteger, unfit},
		{model.Text("9007199254740993"), model.TypeInteger, model.Number("9007199254740993")},
		{model.Text("007"), model.TypeInteger, unfit},
		{model.Text("1e3"), model.TypeDecimal, unfit},
		{model.Text(" K1 "), model.TypeKey, model.Text("K1")},
		{model.Text("true"), model.TypeBoolean, model.Bool(true)},
		{model.Text("nobody"), model.TypeEmail, unfit},
		{model.Text("2024-02-29"), model.TypeDateTime, model.Text("2024-02-29T00:00:00Z")},
		{model.Text("2024-02-29T00:00:00Z"), model.TypeDate, model.Text("2024-02-29")},
		{model.Text("2024-02-29T10:00:00Z"), model.TypeDate, unfit},
		// Nothing says in which zone that was.
		{model.Text("2024-02-29 10:00"), model.TypeDateTime, unfit},
		{model.RefTo(model.Ref{Record: 1}), model.TypeText, unfit},
		{model.Empty(), model.TypeDate, model.Empty()},
	} {
		about := fmt.Sprintf("%q as %s", tt.stored.Text(), tt.to)
		got, fits := (&model.Field{Type: tt.to}).Fit(tt.stored)
		wantEqual(t, about+" fits", !tt.want.IsNone(), fits)
		if fits && !got.Identical(tt.want) {
			t.Errorf("%s is %v, want %v", about, got, tt.want)
		}
	}
}
