package model_test

import (
	"strings"
	"testing"
	"time"

	"github.com/syncline/syncline/internal/model"
)

// customer returns a domain, and a record in which nickname, discount, blocked and died are empty.
func customer() (*model.Domain, model.Inputs) {
	d, values := &model.Domain{Name: "customer"}, map[string]model.Value{}
	add := func(name string, t model.Type, v model.Value) {
		d.Fields, values[name] = append(d.Fields, &model.Field{Name: name, Type: t}), v
	}
	add("name", model.TypeText, model.Text("Åsa"))
	add("nickname", model.TypeText, model.Value{})
	add("count", model.TypeInteger, model.Number("9007199254740993"))
	add("credit", model.TypeDecimal, model.Number("12.000000000000000001"))
	add("discount", model.TypeDecimal, model.Empty())
	add("retyped", model.TypeInteger, model.Text("secret"))
	add("active", model.TypeBoolean, model.Bool(true))
	add("blocked", model.TypeBoolean, model.Empty())
	add("born", model.TypeDate, model.Text("1980-05-01"))
	add("died", model.TypeDate, model.Empty())
	return d, model.Inputs{
		Record: 33,
		Now:    time.Date(2024, 7, 1, 14, 0, 0, 0, time.FixedZone("", 2*60*60)),
		Field:  func(name string) model.Value { return values[name] },
	}
}

func TestExpressionResults(t *testing.T) {
	tests := []struct {
		text string
		typ  model.Type
		want model.Value
	}{
		{`'N30'`, model.TypeText, model.Text("N30")},
		{`nil`, model.TypeText, model.Empty()},
		{`record_id`, model.TypeText, model.Text("g0000000000011")},
		{`now()`, model.TypeDateTime, model.Text("2024-07-01T12:00:00Z")},
		{`nickname + ' ' + name`, model.TypeText, model.Text(" Åsa")},
		{`upper(trim(nickname + ' ' + name)) + lower('X')`, model.TypeText, model.Text("ÅSAx")},
		{`nickname ?? name`, model.TypeText, model.Text("Åsa")},
		{`'no. ' + string(count)`, model.TypeText, model.Text("no. 9007199254740993")},
		{`name in ['Bo', 'Åsa'] && name matches '^Å'`, model.TypeBoolean, model.Bool(true)},

		{`count`, model.TypeInteger, model.Number("9007199254740993")},
		{`credit`, model.TypeDecimal, model.Number("12.000000000000000001")},
		{`name == 'Åsa' ? 0.100000000000000000010 : 0`, model.TypeDecimal, model.Number("0.100000000000000000010")},
		{`0.1 + 0.2`, model.TypeDecimal, model.Number("0.3")},
		{`-credit * 100`, model.TypeDecimal, model.Number("-1200.000000000000000100")},
		{`count * count > count && 1.0 == 1 && 2 <= 2`, model.TypeBoolean, model.Bool(true)},
		{`(count - 3) / 100`, model.TypeDecimal, model.Number("90071992547409.9")},

		{`discount`, model.TypeDecimal, model.Empty()},
		{`credit - discount`, model.TypeDecimal, model.Empty()},
		{`1 - (discount ?? 0)`, model.TypeDecimal, model.Number("1")},
		{`discount < 5 || discount >= 5 || discount == 0`, model.TypeBoolean, model.Bool(false)},
		{`blocked`, model.TypeBoolean, model.Empty()},
		{`empty(blocked) && !empty(active)`, model.TypeBoolean, model.Bool(true)},
		{`active ? blocked : true`, model.TypeBoolean, model.Empty()},
		{`blocked ?? true`, model.TypeBoolean, model.Bool(true)},
		{`blocked == false`, model.TypeBoolean, model.Bool(true)},
		{`active && blocked`, model.TypeBoolean, model.Bool(false)},
		{`string(blocked)`, model.TypeText, model.Empty()},
		{`active && !blocked ? 'Y' : 'N'`, model.TypeText, model.Text("Y")},
		{`empty(died) ? born : died`, model.TypeDate, model.Text("1980-05-01")},
		{`blocked ? now() : nil`, model.TypeDateTime, model.Empty()},
	}
	d, in := customer()
	for _, tt := range tests {
		e, err := model.CompileExpression(tt.text, model.Scope{Domain: d, Clock: true, RecordID: true})
		if err != nil {
			t.Errorf("%s: %v", tt.text, err)
			continue
		}
		if got, err := e.Eval(in); err != nil || !got.Identical(tt.want) || e.Type() != tt.typ {
			t.Errorf("%s = %s %+v, %v; want %s %+v", tt.text, e.Type(), got, err, tt.typ, tt.want)
		}
	}
}

func TestExpressionsThatDoNotCompile(t *testing.T) {
	tests := map[string]string{
		`nmae`:                            `did you mean "name"?`,
		`N30`:                             `"'N30'"`,
		`name +`:                          "unexpected token EOF",
		`name + count`:                    "mismatched types text and number",
		`count == '7'`:                    "mismatched types number and text",
		`active ? 1 : 'one'`:              "branches of a condition differ",
		`discount == nil`:                 "empty(x)",
		`blocked ?? 1`:                    "mismatched types boolean and number",
		`count in ['1']`:                  "a list of values of its type",
		`name in ['a', 1]`:                "a list of values of its type",
		`name matches nickname`:           "constant pattern",
		`['a']`:                           "not a single value",
		`upper`:                           "not a single value",
		`float(credit)`:                   "not supported",
		`now('Local')`:                    "not supported",
		`now().Unix()`:                    "not supported",
		`2 ** 64`:                         "not supported",
		`map(1..1000000, # * 2)`:          "not supported",
		`let a = name + name; a + a`:      "not supported",
		`$env`:                            "not a single value",
		strings.Repeat("1 + ", 500) + "1": "exceeds maximum allowed nodes",
	}
	d, _ := customer()
	for text, want := range tests {
		if _, err := model.CompileExpression(text, model.Scope{Domain: d, Clock: true, RecordID: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestExpressionFailsRatherThanGuess(t *testing.T) {
	tests := map[string]string{
		`credit / 7`:                    "the result of / would have to be rounded",
		`credit / 0`:                    "division by zero",
		`retyped + 1`:                   "a field still holds a value from before it became a number",
		`1e300 * 1e300 * 1e300 * 1e300`: "a number of more than 1000 digits",
	}
	d, in := customer()
	for text, want := range tests {
		e, err := model.CompileExpression(text, model.Scope{Domain: d, Clock: true, RecordID: true})
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if _, err := e.Eval(in); err == nil || err.Error() != "cannot compute the expression: "+want {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
