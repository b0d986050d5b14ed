package connector_test

import (
	"testing"

	"github.com/syncline/syncline/connector"
)

func child(key connector.Key, text string) connector.Value {
	return connector.Rows([]connector.Row{{Key: key, Values: []connector.Value{connector.Text(text)}}})
}

func TestValuesAreEqualOnlyInKindAndSpelling(t *testing.T) {
	distinct := func() []connector.Value {
		return []connector.Value{
			{}, connector.Null(), connector.Text(""), connector.Bytes(nil), connector.Rows(nil),
			connector.Bool(true), connector.Bool(false), connector.Text("true"),
			connector.Number("7"), connector.Number("7.0"), connector.Text("7"), connector.Bytes([]byte("7")),
			child("1", "a"), child("2", "a"), child("1", "A"),
		}
	}
	for i, v := range distinct() {
		for j, w := range distinct() {
			if got := v.Equal(w); got != (i == j) {
				t.Errorf("%v equals %v = %t", v, w, got)
			}
		}
	}
}

func TestBytesAreCopied(t *testing.T) {
	buffer := []byte("abc")
	v := connector.Bytes(buffer)
	buffer[0] = 'x'
	if v.Text() != "abc" {
		t.Errorf("the value changed with its buffer, to %q", v.Text())
	}
}

func TestKindsKeepTheirStoredNumbers(t *testing.T) {
	for want, v := range []connector.Value{
		{}, connector.Null(), connector.Bool(true), connector.Text("a"), connector.Number("1"), connector.Bytes(nil), connector.Rows(nil),
	} {
		if int(v.Kind()) != want {
			t.Errorf("%v is of kind %d, want %d", v, v.Kind(), want)
		}
	}
}

func TestMessagesTellValuesApart(t *testing.T) {
	for want, v := range map[string]connector.Value{
		`absent`: {},
		`null`:   connector.Null(),
		`"null"`: connector.Text("null"),
		`-12.50`: connector.Number("-12.50"),
		`false`:  connector.Bool(false),
		`0x00ff`: connector.Bytes([]byte{0, 255}),
	} {
		if got := v.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
