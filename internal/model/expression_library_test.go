package model_test

import (
	"fmt"
	"math/big"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/syncline/syncline/internal/model"
)

// The plain cases of each function are the examples of docs/expressions.md.
func TestFunctionsAtTheirEdges(t *testing.T) {
	d, in := customer()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	in.Zone, in.Now = zone, time.Date(2024, 3, 29, 23, 30, 0, 0, time.UTC)
	tests := map[string]string{
		`substring(name, 7, 2)`:        "empty",
		`left(name, -1)`:               "fails: left: a number of characters must be a whole number",
		`padLeft(name, 5, 'ab')`:       "fails: padLeft: the filler must be one character",
		`padLeft(name, 4, '·')`:        "'·Åsa'",
		`replace(name, nickname, 'x')`: "'Åsa'",
		`foldAccents('Йод が Łódź')`:    "'Йод が Lodz'",
		`regexExtract(name, '(')`:      "refused: error parsing regexp",
		`regexReplace(name, name, '')`: "refused: `regexReplace` needs a constant pattern",
		`trim(count)`:                  "refused: trim cannot take (number)",
		`active + active`:              "refused: + does not work on boolean",
		`name ? 1 : 2`:                 "refused: ? needs true or false, not text",

		`round(-0.004, 2)`:           "0.00",
		`round(1.005, 2)`:            "1.01",
		`floor(1 / 3 * 3)`:           "1",
		`round(discount / 3, 2)`:     "empty",
		`round(1 / (2 - 2))`:         "fails: division by zero",
		`round(credit, 0.5)`:         "fails: round: the number of places must be a whole number",
		`round(retyped)`:             "fails: a field still holds a value from before it became a number",
		`1 / 1024`:                   "0.0009765625",
		`active ? 1 : 1 / 0`:         "1",
		`credit ?? (1 / 0)`:          "12.000000000000000001",
		`max(died, born)`:            "1980-05-01",
		`died < born || died > born`: "false",
		`datetime('2024-01-01 10:00:00.5') > datetime('2024-01-01 10:00:00')`: "true",

		`today()`:                                       "2024-03-30",
		`format(now(), 'DD. HH:mm Z')`:                  "'30. 00:30 +01:00'",
		`addDays(now(), 2)`:                             "2024-03-31T22:30:00Z",
		`addDays(born, 3000000)`:                        "fails: addDays: outside the years 0000 to 9999",
		`format(born, '[Mon] 1 YY')`:                    "'Mon 1 80'",
		`datetime('1.7.2024 14', 'D.M.YYYY HH')`:        "2024-07-01T12:00:00Z",
		`datetime('1.7.2024 14-01:00', 'D.M.YYYY HHZ')`: "2024-07-01T15:00:00Z",
		`date('01-MAY-1980', 'DD-MMM-YYYY')`:            "1980-05-01",
		`date(name, 'DD.MM.YYYY')`:                      "fails: date: not a date in the form DD.MM.YYYY",
		`date(name, 'DD.MM.YY')`:                        "refused: a layout to read a date needs a year of four digits",
		`time(name, 'hh:mm')`:                           "refused: h and hh count only to 12",
		`format(born, 'dd.MM.yyyy')`:                    `refused: "d" means nothing in a layout`,
		`format(born, '2006-01-02')`:                    "refused: the layout has no part of a date or time",
		`format(born, 'DD.MM. HH:MM')`:                  "refused: the layout has the month twice",
		`format(born, name)`:                            "refused: the layout must be constant text",
		`born > date('1900-13-01')`:                     "fails at load: date: not a date",

		`phoneE164('+1 (514) 721-4711', name)`:               "'+15147214711'",
		`phoneE164('030 901820', 'de')`:                      "'+4930901820'",
		`phoneValid('+44 20 7946 0958')`:                     "true",
		`phoneE164(name, 'UK')`:                              `refused: unknown region "UK"`,
		`phoneE164(name + ';phone-context=+49;tel:1', 'DE')`: "fails: phoneE164: not a phone number",
	}
	for text, want := range tests {
		got := outcome(t, text, model.Scope{Domain: d, Clock: true}, in)
		failure := strings.HasPrefix(want, "fails") || strings.HasPrefix(want, "refused")
		if got != want && (!failure || !strings.HasPrefix(got, want) || strings.Contains(got, "Åsa") || strings.Contains(got, "secret")) {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestSplittingPartitionsText(t *testing.T) {
	scope := model.Scope{Variables: map[string]model.Type{"s": model.TypeText}}
	e := compiled(t, `before(s, '--') + (s contains '--' ? '--' : '') + after(s, '--') == s &&
		beforeLast(s, '--') + (s contains '--' ? '--' : '') + afterLast(s, '--') == s`, scope)
	rapid.Check(t, func(t *rapid.T) {
		s := model.Text(rapid.StringMatching(`[aå-]{0,8}`).Draw(t, "s"))
		if got, err := e.Eval(model.Inputs{Variable: func(string) model.Value { return s }}); err != nil || got.Text() != "true" {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestDivisionFailsOnlyIfTheQuotientNeverEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.Int64Range(0, 1e15).Draw(t, "x"), rapid.Int64Range(1, 30).Draw(t, "y")<<rapid.IntRange(0, 55).Draw(t, "twos")
		e, err := model.CompileExpression(fmt.Sprintf("%d / %d", x, y), model.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := e.Eval(model.Inputs{})
		want := big.NewRat(x, y)
		if places, ends := want.FloatPrec(); ends != (err == nil) || ends && got.Text() != want.FloatString(places) {
			t.Fatalf("got %s, %v; want %s", got.Text(), err, want)
		}
	})
}

func TestExpressionBuildsNoHugeText(t *testing.T) {
	scope := model.Scope{Variables: map[string]model.Type{"s": model.TypeText}}
	s := model.Text(strings.Repeat("a", 100_000))
	for _, text := range []string{
		`replace(s, 'a', s)`,
		`regexReplace(s, 'a', s)`,
		`regexReplace(s, '.+', replace(s, 'a', '$0'))`,
		`padLeft(s, 1000000, 'å')`,
		`join(s` + strings.Repeat(", s", 200) + `)`,
		`s` + strings.Repeat(" + s", 200),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := outcome(t, text, scope, model.Inputs{Variable: func(string) model.Value { return s }})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !strings.HasSuffix(got, "longer than 1 MiB") || used > 50<<20 {
			t.Errorf("%.50s is %.80s, and took %d bytes", text, got, used)
		}
	}
}

func TestSharedPartsCountAtEachUse(t *testing.T) {
	// The parser uses the a of a ?: b twice.
	text := strings.Repeat("(", 60) + "true" + strings.Repeat(" ?: true)", 60)
	if _, err := model.CompileExpression(text, model.Scope{}); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{`a > b ? round(a / 3, 2) : nil`, `format(date(a, 'D.M.YYYY'), 'YY')`, `join(' ', a, b) in ['x']`, `-a ?? 1.5`} {
		f.Add(seed, "12")
	}
	f.Fuzz(func(t *testing.T, text, content string) {
		got := outcome(t, text, model.Scope{Columns: true, Clock: true}, rowInputs(map[string]string{"a": content, "b": "secret"}))
		if strings.HasPrefix(got, "fails: ") && strings.Contains(got, "secret") && !strings.Contains(text, "secret") {
			t.Errorf("%s %s", text, got)
		}
	})
}

func BenchmarkExpression(b *testing.B) {
	in := rowInputs(map[string]string{"first": "Åsa", "last": "Lind", "cents": "125000", "phone": "+44 20 7946 0958"})
	for name, text := range map[string]string{
		"copy": `first`, "test": `first == 'Bo' || last startsWith 'L'`, "join": `join(' ', first, last)`,
		"divide": `cents / 100`, "round": `round(cents / 3, 2)`, "phone": `phoneE164(phone)`,
	} {
		e := compiled(b, text, model.Scope{Columns: true})
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := e.Eval(in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
