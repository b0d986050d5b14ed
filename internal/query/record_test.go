package query

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/sqlite"
)

// The tests of the binary cover what its commands can bring about. These start from stored records.

func TestRecordFollowsAChainOfMerges(t *testing.T) {
	r := readerOf(t,
		&golden.Record{ID: 1, Ended: true, MergedInto: 2},
		&golden.Record{ID: 2, Ended: true, MergedInto: 3},
		&golden.Record{ID: 3},
	)
	got, err := r.Record(t.Context(), "contact", "g0000000000001", Moment{})
	if want := "g0000000000003"; err != nil || got.ID != want {
		t.Errorf("got %q, %v; want %q", got.ID, err, want)
	}

	var survivors []string
	for rec, err := range r.Records(t.Context(), r.view.Model.Domains[0], true) {
		if err != nil {
			t.Fatal(err)
		}
		survivors = append(survivors, rec.MergedInto)
	}
	if want := []string{"g0000000000002", "g0000000000003", ""}; !slices.Equal(survivors, want) {
		t.Errorf("the records were merged into %q, want %q", survivors, want)
	}
}

func TestRecordShowsReferencesAndCollections(t *testing.T) {
	r := readerOf(t, &golden.Record{ID: 1, Fields: []golden.Field{
		{Value: model.RefTo(model.Ref{Record: 2})},
		{Value: model.Items([]model.Item{
			{Key: "mobile", Values: []model.Value{model.Text("mobile"), model.Number("1111")}},
			{Key: "fax", Values: []model.Value{model.Text("fax"), model.Empty()}},
		})},
	}})
	rec, err := r.Record(t.Context(), "contact", "g0000000000001", Moment{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(rec.Fields)
	if want := `{"boss":"g0000000000002","phones":[{"kind":"mobile","number":1111},{"kind":"fax"}]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

// readerOf returns a reader of a store that holds some contacts.
func readerOf(t *testing.T, records ...*golden.Record) *Reader {
	t.Helper()
	backend, err := sqlite.OpenMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := store.New(backend)
	t.Cleanup(func() { _ = s.Close() })

	var v engine.View
	v.Model, v.Catalog = (&model.Model{Domains: []*model.Domain{{Name: "contact", Fields: []*model.Field{
		{Name: "boss", Type: model.TypeRef, To: "contact"},
		{Name: "phones", Type: model.TypeCollection, Items: []*model.Field{
			{Name: "kind", Type: model.TypeText}, {Name: "number", Type: model.TypeInteger},
		}},
	}}}}).Bind(model.Catalog{})

	var d golden.Decision
	for _, rec := range records {
		rec.Domain = v.Model.Domains[0].ID
		d.Records = append(d.Records, golden.Revision{After: rec})
	}
	if err := s.Update(t.Context(), func(ctx context.Context, tx *store.Tx) error { return tx.Save(ctx, d) }); err != nil {
		t.Fatal(err)
	}
	return NewReader(&config.Config{}, s.Reader, v)
}
