package model_test

import (
	"testing"

	"github.com/syncline/syncline/internal/model"
)

func TestACompositeKeyIsOneHoweverItsJSONIsSpaced(t *testing.T) {
	hub, m := contacts("crm", "boss")
	m.Key = []string{"land", "no"}
	m.Domain.Fields[0].Type, m.Domain.Fields[0].To = model.TypeRef, "contact"
	hub, _ = hub.Bind(model.Catalog{})
	for text, want := range map[string]string{`[ "SE", "007" ]`: `["SE","007"]`, `["SE"]`: `["SE"]`, `SE 7`: `SE 7`} {
		wantEqual(t, text, want, readText(t, hub.Mappings()[0].Entries[0], text).Ref().Key)
	}
}

func TestPlacesFollowsContentAndGuessesOnlyBetweenTheSameNeighbours(t *testing.T) {
	before := []string{"a", "b", "c"}
	for about, tt := range map[string]struct {
		after []string
		want  []int
	}{
		"an edit and an addition":         {[]string{"a", "x", "c", "d"}, []int{0, 1, 2}},
		"an insert":                       {[]string{"x", "a", "b", "c"}, []int{1, 2, 3}},
		"a delete":                        {[]string{"b", "c"}, []int{-1, 0, 1}},
		"an edit, and a delete elsewhere": {[]string{"b", "x"}, []int{-1, 0, 1}},
		"a delete and an edit":            {[]string{"x", "c"}, []int{-1, -1, 1}},
	} {
		wantEqual(t, about, tt.want, model.Places(before, tt.after))
	}
}
