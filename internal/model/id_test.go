package model_test

import (
	"math"
	"testing"

	"github.com/syncline/syncline/internal/model"
)

func TestIDsReadBack(t *testing.T) {
	for id, text := range map[model.RecordID]string{1: "g0000000000001", 32: "g0000000000010", math.MaxInt64: "g7vvvvvvvvvvvv"} {
		wantEqual(t, "spelling", text, id.String())
		if got, ok := model.ParseRecordID(text); !ok || got != id {
			t.Errorf("ParseRecordID(%q) = %d, %t; want %d", text, got, ok, id)
		}
	}
	if got, ok := model.ParseCaseID(model.CaseID(7).String()); !ok || got != 7 {
		t.Errorf("case 7 reads back as %d, %t", got, ok)
	}
}

func TestWhatIsNoRecordID(t *testing.T) {
	for _, text := range []string{"", "g1", "c0000000000001", "g0000000000000", "g000000000000w", "g-000000000001", "g8000000000000"} {
		if _, ok := model.ParseRecordID(text); ok {
			t.Errorf("%q is taken for a record's id", text)
		}
	}
}
