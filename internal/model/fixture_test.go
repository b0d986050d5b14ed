package model_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/syncline/syncline/internal/model"
)

// contacts returns an unbound model with one source, whose one mapping has each text field in a
// column of its name. The first field is matched.
func contacts(source string, fields ...string) (*model.Model, *model.Mapping) {
	d := &model.Domain{Name: "contact", Match: []*model.MatchRule{model.ExactRule(fields[0])}}
	s := &model.Source{Name: source, Zone: time.UTC}
	m := &model.Mapping{Name: "contact", Source: s, Domain: d, Key: []string{"id"}}
	for _, name := range fields {
		f := &model.Field{Name: name, Type: model.TypeText}
		d.Fields, m.Entries = append(d.Fields, f), append(m.Entries, &model.Entry{Field: f, Column: name})
	}
	s.Mappings = []*model.Mapping{m}
	return &model.Model{Domains: []*model.Domain{d}, Sources: []*model.Source{s}}, m
}

func wantEqual(t *testing.T, about string, want, got any) {
	t.Helper()
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("%s (-want +got):\n%s", about, d)
	}
}
