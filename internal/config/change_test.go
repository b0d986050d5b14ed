package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/match"
	"github.com/syncline/syncline/internal/model"
)

func TestPlaceSaysWhereAndNotHow(t *testing.T) {
	place := func(settings string) uint64 {
		return mustLoad(t, oneSource+"    "+settings+"\n    mappings: {contact: {key: id}}").Model.Sources[0].Place
	}
	for _, tt := range []struct {
		a, b string
		same bool
	}{
		{"dsn: postgres://u:one@h/db", "dsn: postgres://u:t@wo@h/db", true},
		{"dsn: postgres://u@h/db", "dsn: postgres://u@h/db?password=x&application_name=n2&sslmode=require", true},
		{"dsn: host=h password=one dbname=db", `dsn: host=h password='t\' wo' dbname=db`, true},
		{"dsn: u:one@tcp(h)/db", "dsn: u:t/wo@tcp(h)/db", true},
		{"auth: {password: one}", `auth: {password: "${SECRET}"}`, true},
		{"dsn: postgres://h:5432/db?user=a@b", "dsn: postgres://h:5432/test?user=a@b", false},
		{"dsn: postgres://u:p@h/db?search_path=a", "dsn: postgres://u:p@h/db?search_path=b", false},
		{"dsn: host=h password=p dbname=db", "dsn: host=h password=p dbname=test", false},
		{"dsn: postgres://h:5432/db", "dsn: postgres://h:${PORT}/db", false},
		// Each load has a folder of its own.
		{"dsn: syncline.yaml", "dsn: syncline.yaml", false},
	} {
		if got := place(tt.a) == place(tt.b); got != tt.same {
			t.Errorf("%s and %s are one place: %v, want %v", tt.a, tt.b, got, tt.same)
		}
	}
}

// A history is the catalog of a store that adopts one config after another.
type history struct {
	t       *testing.T
	catalog model.Catalog
}

func (h *history) load(fields, rest string) *model.Model {
	h.t.Helper()
	return mustLoad(h.t, fmt.Sprintf("version: 1\nsources: {crm: {connector: fake, mappings: {contact: {key: id}}}}\ndomains: {contact: {fields: {%s}%s}}", fields, rest)).Model
}

func (h *history) adopt(spec *model.Model) *model.Domain {
	bound, catalog := spec.Bind(h.catalog)
	h.catalog = catalog.Holding(bound)
	return bound.Domains[0]
}

func numbers(fields []*model.Field) string {
	var parts []string
	for _, f := range fields {
		if parts = append(parts, fmt.Sprint(f.Name, "=", f.ID)); f.Items != nil {
			parts = append(parts, "("+numbers(f.Items)+")")
		}
	}
	return strings.Join(parts, " ")
}

func TestRenamedFieldsKeepTheirNumbers(t *testing.T) {
	for name, steps := range map[string][]struct{ fields, want string }{
		"a group and a member at once": {
			{"a: text, addr: {type: group, fields: {town: text, zip: text}}", "a=1 addr.town=2 addr.zip=3"},
			{"home: {type: group, renamed_from: addr, fields: {zip: text, city: {type: text, renamed_from: town}}}", "home.zip=3 home.city=2"},
		},
		"one after the other": {
			{"addr: {type: group, fields: {town: text}}", "addr.town=1"},
			{"home: {type: group, renamed_from: addr, fields: {town: text}}", "home.town=1"},
			{"home: {type: group, renamed_from: addr, fields: {city: {type: text, renamed_from: town}}}", "home.city=1"},
		},
		"into a group and out again": {
			{"a: text, city: text", "a=1 city=2"},
			{"home: {type: group, fields: {city: {type: text, renamed_from: city}}}", "home.city=2"},
			{"town: {type: text, renamed_from: home.city}", "town=2"},
		},
		"a collection and an item's field": {
			{"a: text, tel: {type: collection, key: [sort], fields: {no: text, sort: text}}", "a=1 tel=2 (no=1 sort=2)"},
			{"phones: {type: collection, renamed_from: tel, key: [kind], fields: {kind: {type: text, renamed_from: sort}, no: text}}", "phones=2 (kind=2 no=1)"},
		},
		"a swap in three steps": {
			{"a: text, b: text", "a=1 b=2"},
			{"c: {type: text, renamed_from: a}, b: text", "c=1 b=2"},
			{"c: text, a: {type: text, renamed_from: b}", "c=1 a=2"},
			{"b: {type: text, renamed_from: c}, a: text", "b=1 a=2"},
		},
		"a second generation": {
			{"a: text", "a=1"},
			{"a: {type: date, generation: 2}", "a=2"},
			{"b: {type: date, renamed_from: a}", "b=2"},
			{"b: {type: date, generation: 2}", "b=2"},
			{"b: {type: time, generation: 3}", "b=3"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := &history{t: t}
			for _, step := range steps {
				spec := h.load(step.fields, "")
				// The second time, the renames are done.
				for range 2 {
					diff(t, 0, len(h.catalog.Compare(spec)))
					diff(t, step.want, numbers(h.adopt(spec).Fields))
				}
			}
		})
	}
}

func TestARenamedFieldKeepsItsLearnedWeights(t *testing.T) {
	h := &history{t: t}
	rule := h.adopt(h.load("name: text, city: text", ", match: [{learned: [name, city]}]")).Match[0]
	h.catalog = h.catalog.WithWeights(rule, match.Untrained(rule.Fields()))
	rule = h.adopt(h.load("name: text, town: {type: text, renamed_from: city}", ", match: [{learned: [name, town]}]")).Match[0]
	diff(t, true, rule.Trained)
}

func TestWhichChangesOfAFieldAreRisks(t *testing.T) {
	const items = "{type: collection, key: [k], fields: {k: text, v: %s}}"
	for _, tt := range []struct{ was, is, want string }{
		{"integer", "decimal", ""},
		{"decimal", "float", ""},
		{"email", "text", ""},
		{"boolean", "text", ""},
		{"{type: enum, values: [a]}", "{type: enum, values: [b, a]}", ""},
		{"{type: key, of: vat}", "{type: key, of: crm}", ""},
		{"decimal", "integer", "field f of contact changes from decimal to integer"},
		{"text", "{type: enum, values: [a]}", "field f of contact changes from text to enum"},
		{"text", "{type: ref, to: contact}", "field f of contact changes from text to ref"},
		{fmt.Sprintf(items, "text"), "text", "field f of contact changes from collection to text"},
		{fmt.Sprintf(items, "text"), fmt.Sprintf(items, "date"), "field f.v of contact changes from text to date"},
		{fmt.Sprintf(items, "text"), "{type: collection, fields: {k: text, v: text}}", "field f of contact has another key, by which its items would be taken for one another"},
		{"{type: key, of: hub}", "{type: key, of: vat}", "field f of contact holds the keys of other rows than before, and would link the wrong ones"},
	} {
		h := &history{t: t}
		h.adopt(h.load("f: "+tt.was, ""))
		var got []string
		for _, risk := range h.catalog.Compare(h.load("f: "+tt.is, "")) {
			got = append(got, risk.What)
		}
		diff(t, tt.want, strings.Join(got, "\n"))
	}
}
