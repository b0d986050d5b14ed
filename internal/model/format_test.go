package model_test

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

func TestFormat(t *testing.T) {
	var (
		untyped = connector.Column{}
		instant = connector.Column{Type: connector.TypeInstant}
		wall    = connector.Column{Type: connector.TypeDateTime}
	)
	tests := []struct {
		about string
		typ   model.Type
		value model.Value
		col   connector.Column
		want  connector.Value
	}{
		{"none", model.TypeText, model.Value{}, untyped, connector.Null()},
		{"empty in NOT NULL text", model.TypeDate, model.Empty(), connector.Column{Type: connector.TypeText, NotNull: true}, connector.Text("")},
		{"empty in a NOT NULL number", model.TypeInteger, model.Empty(), connector.Column{Type: connector.TypeInteger, NotNull: true}, connector.Null()},
		{"text is not cut", model.TypeText, model.Text("Northwind"), connector.Column{MaxLength: 5}, connector.Text("Northwind")},
		{"a decimal keeps its scale", model.TypeDecimal, model.Number("1.50"), untyped, connector.Number("1.50")},
		{"false", model.TypeBoolean, model.Bool(false), untyped, connector.Bool(false)},
		{"an instant", model.TypeDateTime, model.Text("2024-07-01T01:00:00.5Z"), instant, connector.Text("2024-07-01T01:00:00.5Z")},
		{"wall time", model.TypeDateTime, model.Text("2024-07-01T01:00:00.5Z"), wall, connector.Text("2024-06-30 22:00:00.5")},
		{"a date", model.TypeDate, model.Text("2024-07-01"), untyped, connector.Text("2024-07-01")},
		{"a date as wall time", model.TypeDate, model.Text("2024-07-01"), wall, connector.Text("2024-07-01 00:00:00")},
		{"a date as an instant", model.TypeDate, model.Text("2024-07-01"), instant, connector.Text("2024-07-01T03:00:00Z")},
		{"a date whose midnight was skipped", model.TypeDate, model.Text("2018-11-04"), instant, connector.Text("2018-11-04T03:00:00Z")},
		{"text from before the field was a number", model.TypeInteger, model.Text("many"), untyped, connector.Text("many")},
		{"text from before the field was a datetime", model.TypeDateTime, model.Text("soon"), wall, connector.Text("soon")},
		{"a number from before the field was text", model.TypeText, model.Number("7"), untyped, connector.Text("7")},
	}
	zone := loadZone(t, "America/Sao_Paulo")
	for _, tt := range tests {
		if got := (&model.Field{Type: tt.typ}).Format(tt.value, tt.col, zone); !got.Equal(tt.want) {
			t.Errorf("%s: got %v, want %v", tt.about, got, tt.want)
		}
	}
}

func TestParseUndoesFormat(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	instants := rapid.Custom(func(t *rapid.T) time.Time {
		const from1800, to2200 = -5364662400, 7258118400
		return time.Unix(rapid.Int64Range(from1800, to2200).Draw(t, "s"), rapid.Int64Range(0, 1e9-1).Draw(t, "ns")).UTC()
	})
	inLayout := func(layout string) *rapid.Generator[model.Value] {
		return rapid.Map(instants, func(at time.Time) model.Value { return model.Text(at.Format(layout)) })
	}
	fractions := rapid.Map(rapid.StringMatching(`(-?[1-9]\d{0,30}|0)(\.\d{1,30})?`), model.Number)
	values := map[model.Type]*rapid.Generator[model.Value]{
		model.TypeText:     rapid.Map(rapid.String(), model.Text),
		model.TypeInteger:  rapid.Map(rapid.StringMatching(`-?[1-9]\d{0,30}|0`), model.Number),
		model.TypeDecimal:  fractions,
		model.TypeFloat:    fractions,
		model.TypeBoolean:  rapid.Map(rapid.Bool(), model.Bool),
		model.TypeDate:     inLayout(time.DateOnly),
		model.TypeTime:     inLayout("15:04:05.999999999"),
		model.TypeDateTime: inLayout(time.RFC3339Nano),
		model.TypeEnum:     rapid.Just(model.Text("NO")),
		model.TypeEmail:    rapid.Map(rapid.StringMatching(`[\pL.+]{1,9}@\pL{1,9}\.test`), model.Text),
		model.TypePhone:    rapid.Map(rapid.StringMatching(`\+?\d{3}[\d ()-]{0,12}`), model.Text),
		model.TypeURL:      rapid.Map(rapid.StringMatching(`https://\w{1,9}\.test/\w*`), model.Text),
	}
	zones := []*time.Location{time.UTC, loadZone(t, "Europe/Berlin"), loadZone(t, "America/Sao_Paulo"), loadZone(t, "Asia/Kathmandu")}
	columnTypes := []connector.Type{"", connector.TypeText, connector.TypeDateTime, connector.TypeInstant}

	for typ, generator := range values {
		t.Run(string(typ), rapid.MakeCheck(func(t *rapid.T) {
			f := &model.Field{Type: typ, Values: []string{"NO"}}
			v := rapid.OneOf(generator, rapid.Just(model.Empty())).Draw(t, "value")
			col := connector.Column{Type: rapid.SampledFrom(columnTypes).Draw(t, "column"), NotNull: rapid.Bool().Draw(t, "not null")}
			zone := rapid.SampledFrom(zones).Draw(t, "zone")

			raw := f.Format(v, col, zone)
			got, err := f.Parse(raw, col, zone)
			// In the hour that repeats, two instants share a wall time.
			repeated := typ == model.TypeDateTime && f.Format(got, col, zone).Equal(raw)
			if err != nil || !got.Equal(v) && !repeated {
				t.Fatalf("%q went out as %v and came back as %q, %v", v.Text(), raw, got.Text(), err)
			}
		}))
	}
}
