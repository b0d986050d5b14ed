package config_test

import (
	"strings"
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/model"
)

// orderDomain is the first domain of testdata/related.yaml.
func orderDomain() *model.Domain {
	mirror := func(field string) *model.Follow { return &model.Follow{Ref: "customer", Field: field, Mirror: true} }
	return &model.Domain{
		Name:  "order",
		Match: []*model.MatchRule{model.ExactRule("customer", "town")},
		Fields: []*model.Field{
			{
				Name: "customer", Type: model.TypeRef, To: "account", Required: true, ReviewsUnresolved: true,
				Survive: model.Survival{By: model.ByRank, Rank: []string{"erp"}},
			},
			{Name: "town", Type: model.TypeText, Follows: &model.Follow{Ref: "customer", Field: "address.city"}},
			{
				Name: "lines", Type: model.TypeCollection, ItemKey: []string{"product"}, MaxItems: 500, Authority: map[string]int{"erp": 5},
				Items: []*model.Field{
					{Name: "product", Type: model.TypeRef, To: "product"},
					{Name: "price.net", Type: model.TypeDecimal, Min: model.Number("0")},
					{Name: "price.gross", Type: model.TypeDecimal, Check: expr("value >= price.net")},
				},
			},
			{
				Name: "labels", Type: model.TypeCollection, ItemKey: []string{"kind", "word"}, WholeKey: true, MaxItems: 500,
				Survive: model.Survival{By: model.ByLongest},
				Items:   []*model.Field{{Name: "kind", Type: model.TypeText}, {Name: "word", Type: model.TypeText}},
			},
			{Name: "notes", Type: model.TypeCollection, MaxItems: 500, Items: []*model.Field{{Name: "text", Type: model.TypeText}}},
			{Name: "customer.name", Type: model.TypeText, MaxLength: 40, Follows: mirror("name")},
			{Name: "customer.address.city", Type: model.TypeText, Follows: mirror("address.city")},
			{Name: "customer.tier", Type: model.TypeEnum, Values: []string{"A", "B"}, Follows: mirror("tier")},
		},
	}
}

const linesColumn = "order_lines/order_id(sku, cents, gross)"

func loadRelated(t *testing.T) *config.Config {
	t.Helper()
	return mustLoad(t, readFile(t, "testdata/related.yaml"))
}

func TestLoadReadsReferencesAndCollections(t *testing.T) {
	m := loadRelated(t).Model
	diff(t, orderDomain(), m.Domain("order"))
	diff(t, "erp", m.Domain("account").DefaultSource)
	diff(t, model.HubKeys, m.Source("erp").Mapping("order").Entries[0].KeysOf)
}

func TestMappedCollections(t *testing.T) {
	cfg, d := loadRelated(t), orderDomain()
	lines, labels, notes := d.Field("lines"), d.Field("labels"), d.Field("notes")

	diff(t, []*model.Entry{
		{Field: d.Field("customer"), Column: "cust", Blank: connector.Number("0")},
		{Field: lines, Column: linesColumn, HasChildRows: true, ChildAddress: `{"parent":"order_id","table":"order_lines"}`, SendWhen: expr("town != ''"), Items: []*model.Entry{
			{Field: lines.Items[0], Column: "sku", KeysOf: "erp/items"},
			{Field: lines.Items[1], From: expr("cents / 100"), To: []model.Assignment{{Column: "cents", Value: expr("price.net * 100")}}},
			{Field: lines.Items[2], Column: "gross"},
		}},
		{Field: labels, Column: "tags", Items: []*model.Entry{{Field: labels.Items[0], Column: "kind"}, {Field: labels.Items[1], Column: "word"}}},
		{Field: notes, Column: "remarks", Direction: model.ReadOnly, Items: []*model.Entry{
			{Field: notes.Items[0], Column: "body", Direction: model.ReadOnly},
		}},
	}, cfg.Model.Source("shop").Mapping("order").Entries)

	table := cfg.Tables["shop/order"].(*fakeTable)
	diff(t, []string{"cust", linesColumn, "tags", "remarks"}, table.spec.Columns)
	diff(t, []connector.ChildSpec{{Column: linesColumn, Columns: []string{"sku", "cents", "gross"}, Limit: 500, Unordered: true}}, table.spec.Children)
	diff(t, []fakeChild{{Table: "order_lines", Parent: "order_id"}}, table.children)
}

func TestChildColumnIgnoresTheOrderOfSettings(t *testing.T) {
	const table, parent = "table: order_lines", "parent: order_id"
	swapped := strings.NewReplacer(table, parent, parent, `table: "order_lines"`).Replace(readFile(t, "testdata/related.yaml"))
	diff(t, linesColumn, mustLoad(t, swapped).Model.Source("shop").Mapping("order").Entries[1].Column)
}

func TestLocateColumnsOfItems(t *testing.T) {
	cfg := loadRelated(t)
	for column, line := range map[string]int{
		linesColumn: 36, linesColumn + ".sku": 41, linesColumn + ".cents": 43, "tags.word": 45, "remarks.body": 46, "sku": 32,
	} {
		diff(t, line, cfg.LocateColumn(cfg.Model.Source("shop").Mapping("order"), column).Line)
	}
}

func TestMappingsShareAMirror(t *testing.T) {
	m := loadRelated(t).Model
	sheet, erp := m.Source("sheet").Mapping("order"), m.Source("erp").Mapping("order")

	if name := m.Domain("order").Field("customer.name"); sheet.Entries[0].Field != name || erp.Entries[1].Field != name {
		t.Error("an entry has a field that is not its domain's")
	}
	diff(t, []string{"customer.name", "customer.address.city"}, sheet.Entries[0].To[0].Value.Fields())
	diff(t, []string{"customer.name", "customer.address.city"}, sheet.Approve.Update)
}

func TestMappingWithoutFieldsHasJSONColumnsAndNoMirrors(t *testing.T) {
	text := strings.Replace(readFile(t, "testdata/related.yaml"), "limits: {items: 500}", "", 1)
	m := mustLoad(t, text+"      plain: {domain: order, table: plain, key: id}").Model.Source("erp").Mapping("plain")

	diff(t, []string{"customer", "town", "lines", "labels", "notes"}, m.ColumnNames())
	lines := m.Entries[2]
	diff(t, false, lines.HasChildRows)
	diff(t, []string{"product", "price_net", "price_gross"}, lines.ItemColumns())
	diff(t, 10_000, lines.Field.MaxItems)
}

func TestReferenceThatNeedsNoKeys(t *testing.T) {
	for _, mapping := range []string{
		"direction: write",
		"fields: {account: {column: a, direction: write}}",
		"fields: {account: a, account.name: firm}",
		"fields: {account.name: {column: firm, direction: write}}",
	} {
		m := mustLoad(t, `version: 1
domains: {contact: {fields: {account: {type: ref, to: account}}}, account: {fields: {name: text}}}
sources: {crm: {connector: fake, mappings: {contact: {key: id, `+mapping+`}}}}`).Model.Mappings()[0]
		diff(t, "", m.Entries[0].KeysOf)
	}
}
