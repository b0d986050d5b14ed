package model_test

import (
	"fmt"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

func TestBindKeepsNumbersAsNamesComeAndGo(t *testing.T) {
	var catalog model.Catalog
	for _, step := range []struct {
		source string
		fields []string
		// want has the mapping's number, and then each field's and its column's.
		want string
	}{
		{"crm", []string{"name", "email"}, "1 1/1 2/2"},
		{"crm", []string{"city", "email"}, "1 3/3 2/2"},
		{"erp", []string{"email"}, "2 2/1"},
		{"crm", []string{"phone", "name"}, "1 4/4 1/1"},
	} {
		hub, _ := contacts(step.source, step.fields...)
		hub, catalog = hub.Bind(catalog)
		m := hub.Mappings()[0]
		got := fmt.Sprint(m.ID)
		for _, e := range m.Entries {
			got += fmt.Sprintf(" %d/%d", e.Field.ID, e.Bound().ID)
		}
		wantEqual(t, fmt.Sprint(step.source, step.fields), step.want, got)
	}
}

func TestCatalogIsNeverModified(t *testing.T) {
	hub, m := contacts("crm", "name")
	_, catalog := hub.Bind(model.Catalog{})
	shaped := catalog.WithShapes(1, []connector.Column{{Name: "other"}, {Name: "name", MaxLength: 5}})

	wantEqual(t, "the copy", []connector.Column{{Name: "name", MaxLength: 5}}, shaped.Mapping(1).Columns)
	wantEqual(t, "the original", []connector.Column{{Name: "name"}}, catalog.Mapping(1).Columns)
	wantEqual(t, "the unbound mapping's number", model.MappingID(0), m.ID)
	wantEqual(t, "an unknown mapping", model.KnownMapping{}, catalog.Mapping(2))
}
