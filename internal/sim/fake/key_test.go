package fake_test

import (
	"slices"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/sim/fake"
)

func TestKeyColumnNamesAndMovesRows(t *testing.T) {
	table := &fake.Table{KeyColumn: "no", OnCreate: func(row fake.Cells) {
		if row.Get("no").Text() == "draft" {
			row["no"] = connector.Text("SO9")
		}
	}}
	table.Put("SO1", nil)
	w := table.Open(connector.TableSpec{Columns: []string{"no"}}).(connector.ConditionalWriter)
	for _, tt := range []struct {
		op   connector.Op
		key  connector.Key
		no   connector.Value
		want connector.Key // Empty if the request is refused.
	}{
		{connector.Create, "", connector.Text("SO1"), ""},
		{connector.Create, "", connector.Text("SO2"), "SO2"},
		{connector.Create, "", connector.Text("draft"), "SO9"},
		{connector.Create, "", connector.Value{}, "1"},
		{connector.Update, "SO1", connector.Text("SO2"), ""},
		{connector.Update, "SO1", connector.Null(), ""},
		{connector.Update, "SO2", connector.Text("SO3"), "SO3"},
	} {
		receipts, err := w.WriteIf(t.Context(), []connector.Request{{Op: tt.op, Key: tt.key, Values: []connector.Value{tt.no}}})
		if err != nil {
			t.Fatal(err)
		}
		if got := receipts[0]; got.Row.Key != tt.want || (got.Status == connector.Refused) != (tt.want == "") {
			t.Errorf("%s %s with no=%v: got %+v, want key %q", tt.op, tt.key, tt.no, got, tt.want)
		}
	}
	if got, want := table.Keys(), []connector.Key{"SO1", "SO3", "SO9", "1"}; !slices.Equal(got, want) {
		t.Errorf("keys are %v, want %v", got, want)
	}
	for _, key := range table.Keys() {
		if got := table.Row(key).Get("no").Text(); got != string(key) {
			t.Errorf("row %s holds no=%q", key, got)
		}
	}
}
