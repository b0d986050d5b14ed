package model_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

func loadZone(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestParseGivesCanonicalValues(t *testing.T) {
	text, number := model.Text, model.Number
	tests := map[model.Type]map[string]model.Value{
		model.TypeText: {"  Ann ": text("  Ann "), " ": text(" "), "007": text("007"), "": model.Empty()},
		model.TypeInteger: {
			"9007199254740993": number("9007199254740993"), "0": number("0"), "-0": number("0"), " +007 ": number("7"),
			"12.0": number("12"), "1.5e3": number("1500"), "0e5": number("0"), "  ": model.Empty(),
		},
		model.TypeDecimal: {
			"12.000000000000000001": number("12.000000000000000001"), "1200.50": number("1200.50"), ".50": number("0.50"),
			"5.": number("5"), "-0.00": number("0.00"), "-1.50E-3": number("-0.00150"),
		},
		model.TypeFloat: {"1e+21": number("1000000000000000000000"), "2.50": number("2.5")},
		model.TypeBoolean: {
			"0": model.Bool(false), "f": model.Bool(false), "No": model.Bool(false),
			"1": model.Bool(true), "TRUE": model.Bool(true), "yes": model.Bool(true), "\x01": model.Bool(true),
		},
		model.TypeDate: {
			"2024-02-29": text("2024-02-29"), "1962-02-18 00:00:00": text("1962-02-18"),
			"2024-03-01T00:00:00+14:00": text("2024-03-01"), "0000-00-00": model.Empty(),
		},
		model.TypeTime: {"09:30": text("09:30:00"), "23:59:59.500000": text("23:59:59.5")},
		model.TypeDateTime: {
			"2024-01-15 12:00:00":            text("2024-01-15T11:00:00Z"),
			"2024-07-15T12:00":               text("2024-07-15T10:00:00Z"),
			"2024-07-15":                     text("2024-07-14T22:00:00Z"),
			"2024-07-15T12:00:00.120Z":       text("2024-07-15T12:00:00.12Z"),
			"2024-07-15 12:00:00-03":         text("2024-07-15T15:00:00Z"),
			"2024-07-15 12:00:00+0530":       text("2024-07-15T06:30:00Z"),
			"2024-07-15 12:00:00 +05:30":     text("2024-07-15T06:30:00Z"),
			"2024-07-15 12:00:00 UTC":        text("2024-07-15T12:00:00Z"),
			"2024-07-15 12:00:00 +0200 CEST": text("2024-07-15T10:00:00Z"),
			"2024-03-31 02:30:00":            text("2024-03-31T01:30:00Z"), // skipped, so taken as 03:30
			"0000-00-00 00:00:00":            model.Empty(),
		},
		model.TypeEnum: {"NO": text("NO"), "SE   ": text("SE")},
	}
	berlin := loadZone(t, "Europe/Berlin")
	for typ, cases := range tests {
		f := &model.Field{Type: typ, Values: []string{"NO", "SE"}}
		for raw, want := range cases {
			if got, err := f.Parse(connector.Text(raw), connector.Column{}, berlin); err != nil || !got.Identical(want) {
				t.Errorf("%s %q = %+v, %v; want %+v", typ, raw, got, err, want)
			}
		}
	}
}

func TestParseKeepsRealWorldAddresses(t *testing.T) {
	tests := map[model.Type][]string{
		model.TypeEmail: {"stanisław.wójcik@wp.pl", "O'Neil+shop@Example.TEST", `"a b"@example.test`, "root@localhost", "ann@example.test "},
		model.TypePhone: {"+55 (12) 3923-5555", "555.0100 ext. 12", "030/123456 x7", "1-800-FLOWERS", "112"},
		model.TypeURL:   {"https://example.test/a b?c=d#e", "www.example.test", "münchen.example:8080/shop", "http://intranet"},
	}
	for typ, cases := range tests {
		for _, raw := range cases {
			if got, err := (&model.Field{Type: typ}).Parse(connector.Text(raw), connector.Column{}, time.UTC); err != nil || got.Text() != raw {
				t.Errorf("%s %q = %q, %v; want it unchanged", typ, raw, got.Text(), err)
			}
		}
	}
}

func TestParseRefusesBadValuesWithoutQuotingThem(t *testing.T) {
	tests := []struct {
		field model.Field
		want  string
		raws  []string
	}{
		{model.Field{Type: model.TypeText}, "not valid UTF-8 text", []string{"M\xfcller"}},
		{model.Field{Type: model.TypeInteger}, "not a whole number", []string{"12.5", "1,234", "1 234", "twelve", "0x10", "1e-1"}},
		{model.Field{Type: model.TypeDecimal}, "not a number such as -1234.5", []string{"1,5", "NaN", "Infinity", ".", "-", ".-5", "1e", "1_000", "$5"}},
		{model.Field{Type: model.TypeFloat}, "a number of more than 1000 digits", []string{"1e999999999", "1e-5000", "1e1000", strings.Repeat("9", 1001)}},
		{model.Field{Type: model.TypeBoolean}, "neither true nor false", []string{"2", "maybe"}},
		{model.Field{Type: model.TypeDate}, "not a date in the form YYYY-MM-DD", []string{"01/02/2024", "2023-02-29", "24-01-02", "45000"}},
		{model.Field{Type: model.TypeDate}, "not a date: it has a time of day", []string{"2024-01-02 23:00:00"}},
		{model.Field{Type: model.TypeTime}, "not a time of day in the form HH:MM:SS", []string{"25:00", "9 pm", "12:00:00+02"}},
		{
			model.Field{Type: model.TypeDateTime}, "not a date and time in the form YYYY-MM-DD HH:MM:SS",
			[]string{"1700000000", "2024-01-02 03:04:05 IST", "2024-01-02 03:04 PM", "infinity"},
		},
		{model.Field{Type: model.TypeDateTime}, "outside the years 0000 to 9999", []string{"9999-12-31T23:59:59-05:00"}},
		{model.Field{Type: model.TypeEnum, Values: []string{"SE"}}, "not one of the allowed values", []string{"se", "DE"}},
		{model.Field{Type: model.TypeEmail}, "not an e-mail address", []string{"ann", "@x.test", "ann@", "a b@x.test", "a@x.test,b@x.test"}},
		{model.Field{Type: model.TypePhone}, "not a phone number", []string{"n/a", "ann123@x.test"}},
		{model.Field{Type: model.TypeURL}, "not a URL", []string{"none", "see our site.", "https://", "ann@x.test"}},
	}
	for _, tt := range tests {
		for _, raw := range tt.raws {
			got, err := tt.field.Parse(connector.Text(raw), connector.Column{}, time.UTC)
			if err == nil || err.Error() != tt.want || !got.IsNone() {
				t.Errorf("%s %q = %+v, %v; want the error %q", tt.field.Type, raw, got, err, tt.want)
			}
		}
	}
}

func TestParseTellsAbsentFromEmptyFromZero(t *testing.T) {
	tests := []struct {
		typ  model.Type
		raw  connector.Value
		want model.Value
	}{
		{model.TypeInteger, connector.Value{}, model.Value{}},
		{model.TypeInteger, connector.Null(), model.Empty()},
		{model.TypeInteger, connector.Number("0"), model.Number("0")},
		{model.TypeBoolean, connector.Bool(false), model.Bool(false)},
		{model.TypeText, connector.Number("0"), model.Text("0")},
	}
	for _, tt := range tests {
		if got, err := (&model.Field{Type: tt.typ}).Parse(tt.raw, connector.Column{}, time.UTC); err != nil || !got.Identical(tt.want) {
			t.Errorf("%s %v = %+v, %v; want %+v", tt.typ, tt.raw, got, err, tt.want)
		}
	}
}

func TestParseDoesNotAllocateForTextOrPlainNumbers(t *testing.T) {
	for typ, raw := range map[model.Type]string{model.TypeText: "Ångström", model.TypeEmail: "a@b.test", model.TypeInteger: "1234", model.TypeDecimal: "-12.50"} {
		f := &model.Field{Type: typ, MaxLength: 8}
		allocs := testing.AllocsPerRun(10, func() {
			if _, err := f.Parse(connector.Text(raw), connector.Column{}, time.UTC); err != nil {
				t.Fatal(err)
			}
		})
		if allocs > 0 {
			t.Errorf("%s allocates %v times", typ, allocs)
		}
	}
}
