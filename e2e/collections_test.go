package e2e_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

const linesConfig = `
version: 1
limits: {items: 3}
domains:
  order:
    fields:
      number: integer
      note: text
      lines: {type: collection, key: [article], fields: {article: text, price: decimal}}
sources:
  shop:
    connector: sqlite
    dsn: ${DSN1}
    mappings:
      order: {table: orders, key: id, fields: {number: id, note: note, lines: {table: line, parent: order_id}}}
  erp:
    connector: ${CONNECTOR2}
    dsn: ${DSN2}
    mappings:
      order: {table: sale, key: id}
`

const shopLines = "SELECT order_id, article, price FROM line"

// linesPair returns a hub between a shop that has its lines in a child table, and an ERP that has them in a JSON column.
func linesPair(t *testing.T, erp *database) (h *hub, shop *database) {
	shop = newSQLite(t).exec("CREATE TABLE orders (id {serial}, note TEXT)",
		"CREATE TABLE line (id {serial}, order_id INTEGER REFERENCES orders, article TEXT, price TEXT)",
		"INSERT INTO orders VALUES (1, 'a'), (2, 'b'), (3, 'c')",
		"INSERT INTO line VALUES (1, 1, 'tea', '1.10'), (2, 1, 'jam', '2.20'), (3, 2, 'tea', '3.30'), (4, 3, 'tea', '4.40')")
	column := map[string]string{"sqlite": "`lines` TEXT", "postgres": "lines jsonb", "mysql": "`lines` JSON"}[erp.connector]
	erp.exec("CREATE TABLE sale (id {serial}, number INT, note TEXT, " + column + ")")
	return newHub(t, linesConfig, shop, erp), shop
}

func TestLinesTravelBetweenAChildTableAndAJSONColumn(t *testing.T) {
	onEachKind(t, func(t *testing.T, erp *database) {
		h, shop := linesPair(t, erp)
		erp.audit("sale")
		h.sync()
		erp.wantJSONLines("1|tea|1.10", "1|jam|2.20", "2|tea|3.30", "3|tea|4.40")
		erp.wantWrites("INSERT|3")

		t.Log("edits in both at once, and operations on items")
		shop.exec("UPDATE line SET price = '1.15' WHERE id = 1")
		erp.setJSONLines(1, `[{"article": "jam", "price": 12345678901234567.89}, {"price": "1.10", "article": "tea"}]`)
		erp.setJSONLines(2, `[{"op": "upsert", "article": "oil", "price": 5.50}]`)
		erp.setJSONLines(3, `[{"article": "rye", "price": 6.60}]`)
		h.sync()
		want := []string{"1|tea|1.15", "1|jam|12345678901234567.89", "2|tea|3.30", "2|oil|5.50", "3|rye|6.60"}
		shop.want(shopLines, want...)
		erp.wantJSONLines(want...)
		shop.want("SELECT id FROM line WHERE article IN ('tea', 'jam')", "1", "2", "3")
		h.wantNoCases()

		// The database's own spelling of the JSON is no edit.
		erp.exec("DELETE FROM audit")
		h.sync()
		erp.wantWrites()
	})
}

func TestBadItemsAffectOnlyTheirRecord(t *testing.T) {
	t.Parallel()
	erp := newSQLite(t)
	h, shop := linesPair(t, erp)
	h.sync()

	t.Log("order 1 grows past the limit, and order 2 repeats a key")
	shop.exec("INSERT INTO line VALUES (5, 1, 'oil', '5.50'), (6, 1, 'rye', '6.60'), (7, 2, 'tea', '7.70'), (8, 3, 'jam', '8.80')",
		"UPDATE orders SET note = 'new'")
	before := shop.rows(shopLines)
	h.sync()
	erp.wantJSONLines("1|tea|1.10", "1|jam|2.20", "2|tea|3.30", "3|tea|4.40", "3|jam|8.80")
	erp.want("SELECT note FROM sale", "new", "new", "new")
	shop.want(shopLines, before...)
	reasons := map[string]string{}
	for _, c := range list[openCase](h, "cases") {
		reasons[c.Cause+" "+c.Source+":"+c.Key] = c.Reason
	}
	equal(t, "the number of cases", len(reasons), 2)
	wantText(t, reasons["bad_items shop:1"], "lines", "3")
	wantText(t, reasons["bad_items shop:2"], "lines", "same key")

	t.Log("both are mended where they are")
	shop.exec("DELETE FROM line WHERE id = 6", "UPDATE line SET article = 'jam' WHERE id = 7")
	h.sync()
	erp.wantJSONLines("1|tea|1.10", "1|jam|2.20", "1|oil|5.50", "2|tea|3.30", "2|jam|7.70", "3|tea|4.40", "3|jam|8.80")
	h.wantNoCases()
}

func (d *database) setJSONLines(number int, lines string) {
	d.t.Helper()
	column := "`lines`"
	if d.connector == "postgres" {
		column = "lines"
	}
	d.exec(fmt.Sprintf("UPDATE sale SET %s = '%s' WHERE number = %d", column, lines, number))
}

// wantJSONLines checks the items of all orders, in the form of shopLines.
func (d *database) wantJSONLines(want ...string) {
	d.t.Helper()
	var got []string
	for _, number := range d.rows("SELECT number FROM sale") {
		var items []struct {
			Article string
			Price   json.Number
		}
		check(d.t, json.Unmarshal([]byte(d.rows("SELECT sale.lines FROM sale WHERE number = " + number)[0]), &items))
		for _, item := range items {
			got = append(got, fmt.Sprintf("%s|%s|%s", number, item.Article, item.Price))
		}
	}
	slices.Sort(got)
	equal(d.t, d.connector+": the lines", got, slices.Sorted(slices.Values(want)))
}
