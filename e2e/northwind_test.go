package e2e_test

import (
	"fmt"
	"slices"
	"testing"
)

// northwind is the Northwind sample, an ERP that starts empty, and a hub between them.
type northwind struct {
	*hub
	shop, erp *database
	// model is a second copy that no hub sees. A test makes in it each change that it expects.
	model *database
}

func TestNorthwindIsTheSameUnderOtherKeys(t *testing.T) {
	t.Parallel()
	n := &northwind{shop: loadNorthwind(t), model: loadNorthwind(t), erp: newNorthwindERP(t)}
	n.shop.auditAll("customers", "employees", "products", "orders", "order_details")
	n.erp.auditAll("client", "staff", "article", "sale", "sale_item")
	n.hub = newHub(t, northwindConfig, n.shop, n.erp)

	n.firstSync()
	n.editLines()
	n.editOneOrderInBoth()
	n.createFamilies()
	n.deleteFamilies()
}

func (n *northwind) firstSync() {
	n.t.Log("the first sync fills the empty schema")
	n.syncAndCompare()
	n.shop.wantWrites()
	n.erp.want("SELECT op, count(*) FROM audit WHERE op NOT LIKE '% staff' GROUP BY op",
		"INSERT client|91", "INSERT article|77", "INSERT sale|830", "INSERT sale_item|2155")
	n.erp.want("SELECT e.surname FROM staff e JOIN staff b ON b.id = e.chief_id WHERE b.surname = 'Buchanan'", "Dodsworth", "King", "Suyama")
	n.erp.want("SELECT sum(amount * qty), (SELECT sum(carriage) FROM sale) FROM sale_item", "1354458.59|64942.69")
	n.erp.exec("DELETE FROM audit")
}

func (n *northwind) editLines() {
	const keys = "SELECT i.id, sale_id, article_id FROM sale_item i JOIN sale s ON s.id = sale_id WHERE (doc_no, qty) NOT IN "
	const rowids = "SELECT rowid, parent, productID FROM order_details WHERE parent <> 10251"

	n.t.Log("in the shop, a line is edited, added, deleted, and given another product")
	// No float has these 19 digits.
	n.inShop("UPDATE order_details SET unitPrice = '12345678901234567.89' WHERE parent = 10248 AND productID = 11",
		"INSERT INTO order_details VALUES (10249, 1, '18.00', 777, '0.05')",
		"DELETE FROM order_details WHERE parent = 10250 AND productID = 41",
		"UPDATE order_details SET productID = 2 WHERE parent = 10248 AND productID = 72")
	const others = keys + "((10249, 777), (10250, 10), (10248, 5))"
	before := n.erp.rows(others)
	n.syncAndCompare()
	n.erp.want(others, before...)
	n.shop.wantWrites("UPDATE order_details|2", "INSERT order_details|1", "DELETE order_details|1")
	n.erp.wantWrites("UPDATE sale_item|1", "INSERT sale_item|2", "DELETE sale_item|2")

	n.t.Log("and the same in the ERP")
	n.erp.exec("UPDATE sale_item SET amount = 0.10, qty = 3 WHERE "+item(10249, "Tofu"),
		"INSERT INTO sale_item VALUES (DEFAULT, "+sale(10251)+", "+article("Chai")+", 17.99, 4, 0.125)",
		"DELETE FROM sale_item WHERE "+item(10251, "Gustaf''s Knäckebröd"),
		"UPDATE sale_item SET article_id = "+article("Chang")+" WHERE "+item(10251, "Ravioli Angelo"))
	n.model.exec("UPDATE order_details SET unitPrice = '0.10', quantity = 3 WHERE parent = 10249 AND productID = 14",
		"INSERT INTO order_details VALUES (10251, 1, '17.99', 4, '0.125')",
		"DELETE FROM order_details WHERE parent = 10251 AND productID = 22",
		"UPDATE order_details SET productID = 2 WHERE parent = 10251 AND productID = 57")
	const untouched = rowids + " OR productID = 65"
	before = n.shop.rows(untouched)
	n.syncAndCompare()
	n.shop.want(untouched, before...)
	n.erp.wantWrites("UPDATE sale_item|2", "INSERT sale_item|1", "DELETE sale_item|1")
	n.shop.wantWrites("UPDATE order_details|1", "INSERT order_details|2", "DELETE order_details|2")
}

func (n *northwind) editOneOrderInBoth() {
	n.t.Log("edits in both at once, to different lines of an order and to different fields of a line")
	n.inShop("UPDATE order_details SET quantity = 20 WHERE parent = 10248 AND productID IN (11, 42)")
	n.erp.exec("UPDATE sale_item SET rebate = 0.5 WHERE "+item(10248, "Chang"), "UPDATE sale_item SET rebate = 0.5 WHERE "+item(10248, "Queso Cabrales"))
	n.model.exec("UPDATE order_details SET discount = '0.5' WHERE parent = 10248 AND productID IN (2, 11)")
	n.syncAndCompare()
	n.shop.wantWrites("UPDATE order_details|4")
	n.erp.wantWrites("UPDATE sale_item|4")
}

func (n *northwind) createFamilies() {
	n.t.Log("an order is made in the ERP, together with all that it refers to")
	n.erp.exec("INSERT INTO client VALUES (1, 'NEWCO', 'New Company', NULL)",
		"INSERT INTO staff SELECT 1, 'Noether', id FROM staff WHERE surname = 'King'",
		"INSERT INTO article VALUES (1, 'Rooibos', 4.50)",
		"INSERT INTO sale VALUES (1, 20000, 1, 1, '1998-06-01', 1.05)",
		"INSERT INTO sale_item VALUES (1, 1, 1, 4.50, 2, 0), (2, 1, "+article("Chai")+", 18.00, 1, 0)")
	n.model.exec("INSERT INTO customers VALUES ('NEWCO', 'New Company', NULL)",
		"INSERT INTO employees VALUES (10, 'Noether', 7)",
		"INSERT INTO products VALUES (78, 'Rooibos', '4.50')",
		"INSERT INTO orders VALUES (20000, 20000, 'NEWCO', 10, '1998-06-01', '1.05')",
		"INSERT INTO order_details VALUES (20000, 78, '4.50', 2, '0'), (20000, 1, '18.00', 1, '0')")
	n.syncAndCompare()
	n.shop.wantWrites("INSERT customers|1", "INSERT employees|1", "INSERT products|1", "INSERT orders|1", "INSERT order_details|2")
	n.erp.wantWrites("INSERT client|1", "INSERT staff|1", "INSERT article|1", "INSERT sale|1", "INSERT sale_item|2")
}

func (n *northwind) deleteFamilies() {
	n.t.Log("in each, a customer is deleted with its only order")
	n.inShop("DELETE FROM order_details WHERE parent = 10259", "DELETE FROM orders WHERE id = 10259", "DELETE FROM customers WHERE customerID = 'CENTC'")
	n.erp.exec("DELETE FROM sale_item WHERE sale_id = 1", "DELETE FROM sale WHERE id = 1", "DELETE FROM client WHERE id = 1", "DELETE FROM article WHERE id = 1")
	n.model.exec("DELETE FROM order_details WHERE parent = 20000", "DELETE FROM orders WHERE id = 20000",
		"DELETE FROM customers WHERE customerID = 'NEWCO'", "DELETE FROM products WHERE productID = 78")
	n.syncAndCompare()
	n.shop.wantWrites("DELETE order_details|4", "DELETE orders|2", "DELETE customers|2", "DELETE products|1")
	n.erp.wantWrites("DELETE sale_item|4", "DELETE sale|2", "DELETE client|2", "DELETE article|1")
}

func (n *northwind) inShop(statements ...string) {
	n.t.Helper()
	n.shop.exec(statements...)
	n.model.exec(statements...)
}

func sale(number int) string     { return fmt.Sprintf("(SELECT id FROM sale WHERE doc_no = %d)", number) }
func article(name string) string { return "(SELECT id FROM article WHERE label = '" + name + "')" }

func item(number int, name string) string {
	return "sale_id = " + sale(number) + " AND article_id = " + article(name)
}

// syncAndCompare checks that one sync makes both databases agree with the model, that nothing was refused
// on the way, and that a second one writes nothing. It compares what keys lead to, never the keys.
func (n *northwind) syncAndCompare() {
	n.t.Helper()
	n.sync()
	n.wantNoCases()
	equal(n.t, "the log", list[map[string]any](n.hub, "log"), nil)
	equal(n.t, "what is owed", list[map[string]any](n.hub, "status", "--owed"), nil)
	for shop, erp := range map[string]string{
		"SELECT customerID, companyName, region FROM customers": "SELECT short, firm, area FROM client",
		"SELECT productName, unitPrice FROM products":           "SELECT label, list_price FROM article",

		`SELECT e.lastName, b.lastName FROM employees e LEFT JOIN employees b ON b.employeeID = e.reportsTo`: `
		 SELECT e.surname, b.surname FROM staff e LEFT JOIN staff b ON b.id = e.chief_id`,

		`SELECT orderID, companyName, lastName, date(orderDate), freight FROM orders LEFT JOIN customers USING (customerID) LEFT JOIN employees USING (employeeID)`: `
		 SELECT doc_no, firm, surname, booked::text, carriage FROM sale JOIN client c ON c.id = client_id JOIN staff s ON s.id = staff_id`,

		`SELECT orderID, productName, d.unitPrice, quantity, discount FROM order_details d LEFT JOIN orders ON id = parent LEFT JOIN products USING (productID)`: `
		 SELECT doc_no, label, amount, qty, rebate FROM sale_item JOIN sale s ON s.id = sale_id JOIN article a ON a.id = article_id`,
	} {
		want := n.model.rows(shop)
		n.shop.want(shop, want...)
		n.erp.want(erp, want...)
	}

	writes := func() []string {
		return slices.Concat(n.shop.rows("SELECT op FROM audit"), n.erp.rows("SELECT op FROM audit"))
	}
	before := writes()
	n.sync()
	equal(n.t, "the writes after a second sync", writes(), before)
}
