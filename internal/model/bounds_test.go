package model_test

import (
	"regexp"
	"testing"

	"github.com/syncline/syncline/internal/model"
)

func TestBoundsAreInclusiveAndLetEmptyValuesPass(t *testing.T) {
	text, number := model.Text, model.Number
	short := model.Field{Type: model.TypeText, MaxLength: 3}
	zip := model.Field{Type: model.TypeText, Pattern: regexp.MustCompile(`^(?:\d{5})$`)}
	amount := model.Field{Type: model.TypeDecimal, Min: number("-1"), Max: number("9007199254740992")}
	since := model.Field{Type: model.TypeDateTime, Min: text("2024-01-01T00:00:00Z")}
	for _, tt := range []struct {
		field model.Field
		value model.Value
		want  string
	}{
		{short, text("åäö"), ""},
		{short, text("åäöü"), "longer than 3 characters"},
		{zip, text("01234"), ""},
		{zip, model.Empty(), ""},
		{zip, text("012345"), `not of the pattern \d{5}`},
		{amount, number("-1.00"), ""},
		{amount, number("-1.000000000000000000001"), "below the minimum of -1"},
		{amount, number("9007199254740992"), ""},
		{amount, number("9007199254740993"), "above the maximum of 9007199254740992"},
		{since, text("2024-01-01T00:00:00.5Z"), ""},
		{since, text("2023-12-31T23:59:59.5Z"), "below the minimum of 2024-01-01T00:00:00Z"},
	} {
		got := ""
		if err := tt.field.Bounds(tt.value); err != nil {
			got = err.Error()
		}
		wantEqual(t, tt.value.Text(), tt.want, got)
	}
}
