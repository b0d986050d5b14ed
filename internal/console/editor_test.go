package console

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/api/apitest"
	"github.com/syncline/syncline/internal/hub"
	"github.com/syncline/syncline/internal/query"
)

// A steward has the right to see masked values, so the test narrows the editor's reader itself.
func TestTheEditorTakesNothingForAMaskedField(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{SQL: "CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT)", Config: `
version: 1
domains:
  person:
    fields:
      name: text
      salary: {type: integer, masked: true}
      cards: {type: collection, fields: {kind: text, number: {type: text, masked: true}}}
sources:
  crm: {connector: sqlite, dsn: rows.db, mappings: {person: {table: people, key: id, fields: {name: name}}}}
`})
	s.Sync()
	if err := s.Server.Use(func(h *hub.Hub) error {
		q, err := h.Query(t.Context())
		if err != nil {
			return err
		}
		d, err := q.Domain("person")
		if err != nil {
			return err
		}
		e := newEditor(q.For(query.Viewer{}), d.Own(), nil)
		e.read(url.Values{"f.name": {"Ann"}, "f.salary": {"1"}, "item.cards": {"1"}, "new.cards": {"1"}, "f.cards.1.kind": {"debit"}})
		if got, want := e.assignments(), []hub.Assignment{{Field: "name", Value: "Ann"}}; !slices.Equal(got, want) {
			t.Errorf("the editor assigns %v, want %v", got, want)
		}
		var form strings.Builder
		err = parseViews(assets{})["edit"].ExecuteTemplate(&form, "editor", e)
		if html := form.String(); strings.Count(html, ">masked<") != 2 || strings.Count(html, ` name="f.`) != 1 {
			t.Errorf("want one control and two masked fields:\n%s", html)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}
