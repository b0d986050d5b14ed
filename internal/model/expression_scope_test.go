package model_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

func compiled(t testing.TB, text string, scope model.Scope) *model.Expression {
	t.Helper()
	e, err := model.CompileExpression(text, scope)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return e
}

// taggedCustomer adds a group, a reference and tags to customer.
func taggedCustomer(t *testing.T) (*model.Domain, model.Inputs) {
	d, in := customer()
	d.Fields = append(d.Fields, &model.Field{Name: "address.city", Type: model.TypeText}, &model.Field{Name: "owner", Type: model.TypeRef})
	for name, when := range map[string]string{"nordic": `address.city == 'Umeå'`, "barred": `blocked`, "alive": `died > today()`, "first": `record_id == 'g1'`} {
		d.Tags = append(d.Tags, model.Tag{Name: name, When: compiled(t, when, model.Scope{Domain: d, Clock: true, RecordID: true, Condition: true})})
	}
	plain, more := in.Field, map[string]string{"address.city": "Umeå", "old.address.city": "Luleå"}
	in.Field = func(name string) model.Value {
		if s, ok := more[name]; ok {
			return model.Text(s)
		}
		return plain(name)
	}
	in.Variable = in.Field
	return d, in
}

func TestExpressionReadsWhatItsScopeLends(t *testing.T) {
	d, in := taggedCustomer(t)
	scope := model.Scope{Domain: d, Tags: true, Condition: true, Variables: map[string]model.Type{"old.address.city": model.TypeText, "count": model.TypeText}}
	tests := []struct{ text, want, fields string }{
		{`old.address.city != address.city`, "true", "address.city"},
		{`len(count) == 16`, "true", ""},
		{`name != '' && 'nordic' in tags && address.city != ''`, "true", "name address.city"},
		{`'nordic' not in tags`, "false", "address.city"},
		{`empty('barred' in tags)`, "false", "blocked"},
		{`blocked`, "false", "blocked"},
	}
	for _, tt := range tests {
		if got := outcome(t, tt.text, scope, in); got != tt.want {
			t.Errorf("%s is %s, want %s", tt.text, got, tt.want)
		}
		if got := compiled(t, tt.text, scope).Fields(); !slices.Equal(got, strings.Fields(tt.fields)) {
			t.Errorf("%s reads %q, want %s", tt.text, got, tt.fields)
		}
	}
}

func TestATestThatCouldNeverHoldIsRefused(t *testing.T) {
	d := &model.Domain{Fields: []*model.Field{{Name: "country", Type: model.TypeEnum, Values: []string{"DE", "SE"}}}}
	for text, want := range map[string]string{
		`country == 'NO'`: `"NO" is not among the values of country`, `'se' != country`: `"se" is not among`, `country in ['DE', 'DK']`: `"DK" is not among`,
		`country = 'DE'`: "a single =",
	} {
		if _, err := model.CompileExpression(text, model.Scope{Domain: d}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
	compiled(t, `country == 'DE' || country == '' || lower(country) == 'se'`, model.Scope{Domain: d})
}

func TestAVariableDoesNotHideAFieldFromATag(t *testing.T) {
	d, in := taggedCustomer(t)
	in.Variable = func(string) model.Value { return model.Text("Rome") }
	scope := model.Scope{Domain: d, Tags: true, Variables: map[string]model.Type{"address.city": model.TypeText}}
	wantEqual(t, "both", "true", outcome(t, `address.city == 'Rome' && 'nordic' in tags`, scope, in))
}

func TestExpressionIsHeldToItsScope(t *testing.T) {
	d, _ := taggedCustomer(t)
	tests := []struct {
		text  string
		scope model.Scope
		// want is part of the refusal, or empty if there is none.
		want string
	}{
		{`now()`, model.Scope{}, "now() cannot be used here, since"},
		{`today()`, model.Scope{}, "today() cannot be used here, since"},
		{`record_id`, model.Scope{}, "record_id cannot be used here, since"},
		{`column('a')`, model.Scope{}, "column() cannot be used here, since"},
		{`'nordic' in tags`, model.Scope{}, "tags cannot be used here, since"},
		{`'nordik' in tags`, model.Scope{Tags: true}, `did you mean "nordic"?`},
		{`name in tags`, model.Scope{Tags: true}, "constant text"},
		{`'alive' in tags`, model.Scope{Tags: true}, `tag "alive", which reads the clock, cannot`},
		{`'first' in tags`, model.Scope{Tags: true}, `tag "first", which reads record_id, cannot`},
		{`address`, model.Scope{}, "such as address.city"},
		{`address.cty`, model.Scope{}, `did you mean "address.city"?`},
		{`owner`, model.Scope{}, "cannot read"},
		{`column(a)`, model.Scope{Columns: true}, "constant text"},
		{`name`, model.Scope{Condition: true}, "must be true or false, but is text"},
		{`nil`, model.Scope{Condition: true}, "must be true or false"},
		{`active`, model.Scope{Result: model.TypeDecimal}, "a boolean, which does not fit a field of type decimal"},
		{`born`, model.Scope{Result: model.TypeInteger}, "does not fit"},
		{`born`, model.Scope{Result: model.TypeTime}, "does not fit"},
		{`credit`, model.Scope{Result: model.TypeEmail}, "does not fit"},
		{`a / 2`, model.Scope{Columns: true, Result: model.TypeDate}, "does not fit"},
		{`credit`, model.Scope{Result: model.TypeInteger}, ""},
		{`name`, model.Scope{Result: model.TypeDecimal}, ""},
		{`active`, model.Scope{Result: model.TypeText}, ""},
		{`born`, model.Scope{Result: model.TypeDateTime}, ""},
		{`nil`, model.Scope{Result: model.TypeBoolean}, ""},
	}
	for _, tt := range tests {
		tt.scope.Domain = d
		_, err := model.CompileExpression(tt.text, tt.scope)
		if (err == nil) != (tt.want == "") || err != nil && !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s for %q: got %v, want %q", tt.text, tt.scope.Result, err, tt.want)
		}
	}
}

// rowInputs has a source in which it is two hours later than in UTC. Other columns are null.
func rowInputs(row map[string]string) model.Inputs {
	return model.Inputs{Zone: time.FixedZone("", 2*60*60), Column: func(name string) (connector.Value, connector.Column) {
		if s, ok := row[name]; ok {
			return connector.Text(s), connector.Column{}
		}
		return connector.Null(), connector.Column{}
	}}
}

func TestColumnsAreReadAsTheirUseNeeds(t *testing.T) {
	in := rowInputs(map[string]string{
		"a": "10", "b": "09", "cents": "1250", "flag": "Y", "blank": "  ", "word": "n/a", "First Name": "Åsa", "at": "2024-07-01 01:00:00",
	})
	tests := []struct {
		text   string
		result model.Type
		want   string
	}{
		{`cents / 100`, model.TypeDecimal, "12.5"},
		{`cents / 100`, model.TypeText, "12.5"},
		{`a + b`, model.TypeInteger, "19"},
		{`a + b`, model.TypeText, "'1009'"},
		{`a + b`, "", "'1009'"},
		{`a + b + 1`, model.TypeText, "20"},
		{`a + b + '.5'`, model.TypeDecimal, "'1009.5'"},
		{`flag ? a : b`, model.TypeInteger, "10"},
		{`b == 9`, model.TypeBoolean, "true"},
		{`b in [8, 9]`, model.TypeBoolean, "true"},
		{`b > 0 ? b : nil`, model.TypeText, "'09'"},
		{`cents > a + b ? cents : 0`, model.TypeInteger, "1250"},
		{`cents < flag`, model.TypeBoolean, "true"},
		{`max(a, b)`, model.TypeText, "10"},
		{`left(cents, b - 7)`, model.TypeText, "'12'"},
		{`empty(blank) ? 0 : blank / 100`, model.TypeDecimal, "0"},
		{`empty(word) || word == 'n/a' ? nil : word / 100`, model.TypeDecimal, "empty"},
		{`missing / 100`, model.TypeDecimal, "empty"},
		{`missing ?? flag`, model.TypeBoolean, "true"},
		{`missing`, model.TypeBoolean, "empty"},
		{`column('First Name') + '!'`, model.TypeText, "'Åsa!'"},
		{`b`, model.TypeInteger, "9"},
		{`b`, model.TypeEnum, "'09'"},
		{`at`, model.TypeDateTime, "2024-06-30T23:00:00Z"},
		{`date(at)`, model.TypeDate, "2024-07-01"},
		{`month(at)`, model.TypeInteger, "7"},
		{`word / 100`, model.TypeDecimal, `fails: column "word": not a number such as -1234.5`},
		{`word`, model.TypeEmail, `fails: column "word": not an e-mail address`},
	}
	for _, tt := range tests {
		if got := outcome(t, tt.text, model.Scope{Columns: true, Result: tt.result}, in); got != tt.want {
			t.Errorf("%s for %q is %s, want %s", tt.text, tt.result, got, tt.want)
		}
	}
}

func TestOneUseOfAColumnTypesTheOthers(t *testing.T) {
	// As text, 9 would be the greater.
	scope, in := model.Scope{Columns: true, Result: model.TypeInteger}, rowInputs(map[string]string{"a": "10", "b": "9"})
	if got := outcome(t, `a > b ? a : b`, scope, in); got != "10" {
		t.Errorf("got %s, want 10", got)
	}
}

func TestColumnsComeInTheOrderOfFirstUse(t *testing.T) {
	e := compiled(t, `z ? column('First Name') + record_id : trim(z) + a`, model.Scope{Columns: true})
	if want := []string{"z", "First Name", "record_id", "a"}; !slices.Equal(e.Columns(), want) || len(e.Fields()) > 0 {
		t.Errorf("got columns %q and fields %q, want %q and none", e.Columns(), e.Fields(), want)
	}
}
