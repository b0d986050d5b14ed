package connector_test

import (
	"slices"
	"testing"

	"github.com/syncline/syncline/connector"
)

func TestKeyJoinsAndSplits(t *testing.T) {
	for want, parts := range map[connector.Key][]string{
		`007`:               {"007"},
		`["a","b"]`:         {`["a","b"]`},
		`["SE","7"]`:        {"SE", "7"},
		`["a\",\"b",""]`:    {`a","b`, ""},
		`["R&D","<ö>","x"]`: {"R&D", "<ö>", "x"},
	} {
		key := connector.JoinKey(parts...)
		if key != want {
			t.Errorf("JoinKey(%q) = %s, want %s", parts, key, want)
		}
		if got, ok := key.Split(len(parts)); !ok || !slices.Equal(got, parts) {
			t.Errorf("%s splits into %q, %t; want %q", key, got, ok, parts)
		}
	}
}

func TestSplitRejectsKeysOfAnotherShape(t *testing.T) {
	for _, key := range []connector.Key{``, `7`, `null`, `["a"]`, `["a","b","c"]`, `[1,2]`, `["a","b"`} {
		if parts, ok := key.Split(2); ok {
			t.Errorf("%s splits into %q", key, parts)
		}
	}
}

func TestRowMeetsWhatIsNotAbsent(t *testing.T) {
	var absent connector.Value
	ann, null := connector.Text("Ann"), connector.Null()
	row := connector.Row{Values: []connector.Value{ann, null}}
	for _, tt := range []struct {
		expect []connector.Value
		want   bool
	}{
		{nil, true},
		{[]connector.Value{ann, null}, true},
		{[]connector.Value{absent, null}, true},
		{[]connector.Value{ann, absent, absent}, true},
		{[]connector.Value{connector.Text("ANN"), absent}, false},
		{[]connector.Value{ann, connector.Text("")}, false},
		{[]connector.Value{null, absent}, false},
		{[]connector.Value{ann, null, null}, false},
	} {
		if got := row.Meets(tt.expect); got != tt.want {
			t.Errorf("%v meets %v = %t, want %t", row.Values, tt.expect, got, tt.want)
		}
	}
}

func TestChildrenMeetWhatIsNotAbsent(t *testing.T) {
	child := func(key connector.Key, v connector.Value) connector.Row {
		return connector.Row{Key: key, Values: []connector.Value{v}}
	}
	a, b := child("1", connector.Text("a")), child("2", connector.Text("b"))
	row := connector.Row{Values: []connector.Value{connector.Rows([]connector.Row{a, b})}}
	for _, tt := range []struct {
		expect []connector.Row
		want   bool
	}{
		{[]connector.Row{a, b}, true},
		{[]connector.Row{a, child("2", connector.Value{})}, true},
		{[]connector.Row{a, child("2", connector.Text("B"))}, false},
		{[]connector.Row{a, child("3", connector.Text("b"))}, false},
		{[]connector.Row{b, a}, false},
		{[]connector.Row{a}, false},
		{nil, false},
	} {
		if got := row.Meets([]connector.Value{connector.Rows(tt.expect)}); got != tt.want {
			t.Errorf("%v meets %v = %t, want %t", row.Values, tt.expect, got, tt.want)
		}
	}
}
