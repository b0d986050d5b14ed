package config_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/model"
)

// withKeys returns a config with more fields on line 4, keys of the domain on line 6, and keys of the mapping on line 8.
func withKeys(fields, domain, mapping string) string {
	return `version: 1
domains:
  d:
    fields: {ok: boolean, ` + fields + `}
    tags: {good: ok}
    ` + domain + `
sources:
  crm: {connector: fake, mappings: {d: {key: id, ` + mapping + `}}}`
}

func TestWhatEachExpressionSees(t *testing.T) {
	custom, err := model.AddFunction(nil, "mine", func() bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	probes := map[string]string{
		"tags": "'good' in tags", "clock": "!empty(now())", "value": "!empty(value)", "source": "source == 'crm'",
		"old": "old.ok", "id": "!empty(record_id)", "custom": "mine()", "text": "string(ok)",
	}
	for name, c := range map[string]struct {
		config string
		line   int
		sees   string
	}{
		"check":         {withKeys("f: {type: text, check: EXPR}", "", ""), 4, "clock value"},
		"score":         {withKeys("f: {type: text, survive: {expression: EXPR}}", "", ""), 4, "value source"},
		"group's score": {withKeys("g: {type: group, survive: EXPR, fields: {a: text, b: text}}", "", ""), 4, "source"},
		"tag":           {strings.Replace(withKeys("", "", `send_when: "'good' in tags"`), "good: ok", "good: EXPR", 1), 5, ""},
		"set":           {withKeys("", "steps: [set: {ok: EXPR}]", ""), 6, "tags clock source text"},
		"step's check":  {withKeys("", "steps: [check: EXPR]", ""), 6, "tags clock source"},
		"step's when":   {withKeys("", "steps: [{check: ok, when: EXPR}]", ""), 6, "tags clock source"},
		"approve":       {withKeys("", "", "approve: {create: true, when: EXPR}"), 8, "tags clock old"},
		"approve_sends": {withKeys("", "", "approve_sends: {create: true, when: EXPR}"), 8, "tags old"},
		"send_when":     {withKeys("", "", "send_when: EXPR"), 8, "tags"},
		"field's send":  {withKeys("", "", "fields: {ok: {column: c, send_when: EXPR}}"), 8, "tags"},
		"on_create":     {withKeys("", "", "on_create: {c: EXPR}"), 8, "tags clock id text"},
		"out":           {withKeys("", "", "fields: {ok: {out: {b: ok, c: EXPR}, direction: write}}"), 8, "text"},
	} {
		for probe, text := range probes {
			t.Run(name+"/"+probe, func(t *testing.T) {
				_, err := (&fixture{functions: custom}).load(t, strings.Replace(c.config, "EXPR", `"`+text+`"`, 1))
				errs, _ := errors.AsType[config.Errors](err)
				switch sees := probe == "custom" || slices.Contains(strings.Fields(c.sees), probe); {
				case sees && err != nil:
					t.Errorf("%s is refused: %v", text, err)
				case !sees && (len(errs) != 1 || errs[0].Place.Line != c.line):
					t.Errorf("%s gives %v, want one mistake on line %d", text, err, c.line)
				}
			})
		}
	}
}

func TestVariablesLeaveTheirNamesToFields(t *testing.T) {
	m := mustLoad(t, withKeys(`tags: text, old: text, source: text, value: {type: text, check: "value != source + tags + old"}`, "",
		`approve: {update: old, when: "old.old != old && old.value != value"}, send_when: "tags != source"`)).Model.Mappings()[0]
	diff(t, []string{"old", "value"}, m.Approve.When.Fields())
	diff(t, []string{"tags", "source"}, m.SendWhen.Fields())
}

func TestTheMissingSideCopiesTheValue(t *testing.T) {
	const column = `E-mail "à" 'b' \`
	entries := mustLoad(t, withKeys("a: text, g: {type: group, fields: {b: text}}, r: text, w: text", "", `fields: {
      a: {column: 'E-mail "à" ''b'' \', out: "upper(a)"}, g.b: {column: y, in: "lower(y)"},
      r: {column: z, in: "lower(z)", direction: read}, w: {column: v, out: "upper(w)", direction: write}}`)).Model.Mappings()[0].Entries
	inputs := model.Inputs{
		Field:  model.Text,
		Column: func(name string) (connector.Value, connector.Column) { return connector.Text(name), connector.Column{} },
	}

	for want, x := range map[string]*model.Expression{column: entries[0].From, "g.b": entries[1].To[0].Value} {
		if got, err := x.Eval(inputs); err != nil || got.Text() != want {
			t.Errorf("%s gives %q, %v; want %q", x.Text, got.Text(), err, want)
		}
	}
	for i, want := range []string{column, "y", "z", "v"} {
		diff(t, "", entries[i].Column)
		diff(t, []string{want}, entries[i].ColumnNames())
	}
	if entries[2].To != nil || entries[3].From != nil {
		t.Errorf("a one-way field has the side that it does not use")
	}
}
