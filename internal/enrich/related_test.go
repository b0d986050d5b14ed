package enrich

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// askAboutOrder asks about an order that has an account, a mirror of its name and one line, but no agent.
func askAboutOrder(tr *trial) golden.Answer {
	tr.domain.Name, tr.domain.Fields = "order", []*model.Field{
		{ID: 1, Name: "note", Type: model.TypeText},
		{ID: 2, Name: "account", Type: model.TypeRef},
		{ID: 3, Name: "lines", Type: model.TypeCollection, Items: []*model.Field{
			{ID: 2, Name: "size.kg", Type: model.TypeFloat}, {ID: 1, Name: "sku", Type: model.TypeText},
		}},
		{ID: 4, Name: "account.name", Type: model.TypeText, Follows: &model.Follow{Ref: "account", Field: "name", Mirror: true}},
		{ID: 5, Name: "agent", Type: model.TypeRef},
	}
	lines := model.Items([]model.Item{{Key: "1", Values: []model.Value{model.Text("tea"), model.Number("1.5")}}})
	call := tr.call(model.Text("rush"), model.RefTo(model.Ref{Record: 2}), lines, model.Text("Acme"))
	return tr.Call(tr.t.Context(), []golden.Call{call})[0]
}

func TestAServiceMayEchoReferencesAndCollections(t *testing.T) {
	a := askAboutOrder(newTrial(t, func(_ int, body string, w http.ResponseWriter, _ *http.Request) {
		want := `{"domain":"order","source":"crm","fields":{"note":"rush","account":"g0000000000002","lines":[{"size":{"kg":1.5},"sku":"tea"}]}}` + "\n"
		if body != want {
			t.Errorf("got  %swant %s", body, want)
		}
		fmt.Fprint(w, `{"fields": {"note": "calm", "agent": null, "account": "g0000000000002", "lines": [{"sku": "tea", "size": {"kg": 1.50}}]}}`)
	}))
	if a.Err != nil || len(a.Values) != 1 || a.Values[0].Field != 1 || a.Values[0].Value.Text() != "calm" {
		t.Errorf("got %v, %v; want only the note", a.Values, a.Err)
	}
}

func TestAServiceCannotSetRelatedData(t *testing.T) {
	for member, want := range map[string]string{
		`"account": "g0000000000003"`: "changes account, but a service cannot set a reference or a collection",
		`"account": null`:             "changes account,",
		`"account": {"name": "Bolt"}`: "changes account,",
		`"agent": "g0000000000002"`:   "changes agent,",
		`"lines": []`:                 "changes lines,",
		`"lines": [{"sku": "tea"}]`:   "changes lines,",
		`"account.name": "Bolt"`:      `sets "account.name", which is no field of order`,
	} {
		wantError(t, askAboutOrder(replying(t, http.StatusOK, `{"fields": {`+member+`}}`)), want)
	}
}
