package model_test

import (
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

func tableOf(columns ...connector.Column) connector.Schema {
	return connector.Schema{Name: "t", Columns: columns}
}

// wantFindings requires one finding for each of want, in which … stands for any text.
func wantFindings(t *testing.T, found []model.Finding, want ...string) {
	t.Helper()
	if len(found) != len(want) {
		t.Fatalf("got %+v, want %q", found, want)
	}
	for i, f := range found {
		kind := "error: "
		if f.Warning {
			kind = "warning: "
		}
		got := kind + strings.Replace(f.What, ` of table "t" in source crm`, "", 1) + "; " + f.Remedy
		for part := range strings.SplitSeq(want[i], "…") {
			if !strings.Contains(got, part) {
				t.Errorf("%q lacks %q", got, part)
			}
		}
	}
}

func TestMissingColumns(t *testing.T) {
	_, m := contacts("crm", "email", "id")
	wantFindings(t, m.MissingColumns(tableOf(connector.Column{Name: "e_mail"})), `no column "id"`, `no column "email"; did you mean "e_mail"?`)
}

func TestRetypedColumns(t *testing.T) {
	hub, _ := contacts("crm", "name")
	_, catalog := hub.Bind(model.Catalog{})
	was, now := connector.Column{Name: "name", Type: connector.TypeText}, connector.Column{Name: "name", Type: connector.TypeInteger}
	hub, _ = hub.Bind(catalog.WithShapes(1, []connector.Column{was}))

	wantFindings(t, hub.Mappings()[0].RetypedColumns(tableOf(was)))
	wantFindings(t, hub.Mappings()[0].RetypedColumns(tableOf(now)), "changed from text to integer")
}

func TestWriteHazards(t *testing.T) {
	type column = connector.Column
	asIs := func(*model.Mapping) {}
	filled := func(m *model.Mapping) { m.OnCreate = []model.Assignment{{Column: "id"}} }
	keyedByEmail := func(d model.Direction, when model.WhenDeleted) func(*model.Mapping) {
		return func(m *model.Mapping) {
			m.Key, m.Direction, m.WhenDeleted = []string{"email"}, d, when
			m.Entries[0].Direction, m.Entries[0].Field.Required = d, true
		}
	}
	for about, tt := range map[string]struct {
		column column
		edit   func(*model.Mapping)
		want   []string
	}{
		"generated key":            {column{Name: "id", NotNull: true, HasDefault: true}, asIs, nil},
		"filled key":               {column{Name: "id"}, filled, nil},
		"empty key":                {column{Name: "id"}, asIs, []string{`error: column "id" is in the key, and a create would leave it empty…on_create`}},
		"empty key, never written": {column{Name: "id"}, func(m *model.Mapping) { m.Direction = model.ReadOnly }, nil},
		"field in the key":         {column{Name: "email"}, keyedByEmail(model.Both, model.End), []string{"warning: …a delete and a new row…deleted and created anew"}},
		"read field in the key":    {column{Name: "email"}, keyedByEmail(model.ReadOnly, model.Unlink), []string{"warning: …a second record"}},
		"written field in the key": {column{Name: "email"}, keyedByEmail(model.WriteOnly, model.Recreate), nil},
		"unmapped NOT NULL":        {column{Name: "terms", NotNull: true}, asIs, []string{`error: column "terms" is NOT NULL`}},
		"optional NOT NULL":        {column{Name: "name", NotNull: true}, asIs, []string{"warning: …for a record without name"}},
		"computed":                 {column{Name: "name", ReadOnly: true}, asIs, []string{"error: …is computed"}},
		"short":                    {column{Name: "name", MaxLength: 9}, asIs, []string{"warning: …holds 9 characters…is cut"}},
		"short and matched":        {column{Name: "email", MaxLength: 9}, asIs, []string{"warning: …is cut…does not match its full form"}},
		"long enough":              {column{Name: "name", MaxLength: 9}, func(m *model.Mapping) { m.Entries[1].Field.MaxLength = 9 }, nil},
	} {
		t.Run(about, func(t *testing.T) {
			_, m := contacts("crm", "email", "name")
			tt.edit(m)
			wantFindings(t, m.WriteHazards(tableOf(tt.column)), tt.want...)
		})
	}
}
