package e2e_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Children come first everywhere, so that nothing is read or written in a convenient order.
const northwindConfig = `
version: 1
domains:
  order:
    fields:
      number: integer
      customer: {type: ref, to: customer}
      seller: {type: ref, to: employee}
      placed: date
      freight: decimal
      lines:
        type: collection
        key: [product]
        fields: {product: {type: ref, to: product}, price: decimal, quantity: integer, discount: decimal}
  employee:
    fields: {name: text, boss: {type: ref, to: employee}}
  product:
    fields: {name: text, price: decimal}
  customer:
    fields: {code: text, name: text, region: text}
sources:
  shop:
    connector: sqlite
    dsn: ${DSN1}
    mappings:
      order:
        table: orders
        key: id
        fields:
          number: orderID
          customer: customerID
          seller: employeeID
          placed: orderDate
          freight: freight
          lines:
            table: order_details
            parent: parent
            fields: {product: productID, price: unitPrice, quantity: quantity, discount: discount}
      employee: {table: employees, key: employeeID, fields: {name: lastName, boss: reportsTo}}
      product: {table: products, key: productID, fields: {name: productName, price: unitPrice}}
      customer: {table: customers, key: customerID, fields: {code: customerID, name: companyName, region: region}}
  erp:
    connector: postgres
    dsn: ${DSN2}
    mappings:
      order:
        table: sale
        key: id
        fields:
          number: doc_no
          customer: client_id
          seller: staff_id
          placed: booked
          freight: carriage
          lines:
            table: sale_item
            parent: sale_id
            fields: {product: article_id, price: amount, quantity: qty, discount: rebate}
      employee: {table: staff, key: id, fields: {name: surname, boss: chief_id}}
      product: {table: article, key: id, fields: {name: label, price: list_price}}
      customer: {table: client, key: id, fields: {code: short, name: firm, region: area}}
`

// loadNorthwind returns the sample in SQLite. Money is text there, as it is in the files.
func loadNorthwind(t *testing.T) *database {
	data := os.Getenv("SYNCLINE_DATA")
	if data == "" {
		t.Skip("SYNCLINE_DATA does not name the folder that holds northwind/orders.csv")
	}
	db := newSQLite(t).exec(
		"CREATE TABLE customers (customerID TEXT PRIMARY KEY, companyName TEXT, region TEXT)",
		"CREATE TABLE employees (employeeID {serial}, lastName TEXT, reportsTo INTEGER REFERENCES employees)",
		"CREATE TABLE products (productID {serial}, productName TEXT, unitPrice TEXT)",
		`CREATE TABLE orders (id {serial}, orderID INTEGER UNIQUE, customerID TEXT NOT NULL REFERENCES customers,
			employeeID INTEGER NOT NULL REFERENCES employees, orderDate DATETIME, freight TEXT)`,
		`CREATE TABLE order_details (parent INTEGER NOT NULL REFERENCES orders, productID INTEGER NOT NULL REFERENCES products,
			unitPrice TEXT, quantity INTEGER, discount TEXT, PRIMARY KEY (parent, productID))`)
	load := func(table, columns, headers string) {
		db.loadCSV(filepath.Join(data, "northwind", table+".csv"), table+" ("+columns+")", strings.Split(headers, ", "))
	}
	for table, columns := range map[string]string{
		"customers": "customerID, companyName, region",
		"employees": "employeeID, lastName, reportsTo",
		"products":  "productID, productName, unitPrice",
	} {
		load(table, columns, columns)
	}
	const order, line = ", orderID, customerID, employeeID, orderDate, freight", ", productID, unitPrice, quantity, discount"
	load("orders", "id"+order, "orderID"+order)
	load("order_details", "parent"+line, "orderID"+line)
	return db
}

// loadCSV inserts the columns that have those headers. A row with a stray comma ends the test, since its values would be shifted.
func (d *database) loadCSV(path, into string, headers []string) {
	d.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(readFile(d.t, path))).ReadAll()
	check(d.t, err)
	var values []any
	for _, row := range rows[1:] {
		for _, header := range headers {
			values = append(values, row[slices.Index(rows[0], header)])
		}
	}
	tx, err := d.db.BeginTx(d.t.Context(), nil)
	check(d.t, err)
	insert := fmt.Sprintf("INSERT INTO %s VALUES (%s)", into, strings.Repeat(", nullif(?, 'NULL')", len(headers))[2:])
	for row := range slices.Chunk(values, len(headers)) {
		_, err := tx.ExecContext(d.t.Context(), insert, row...)
		check(d.t, err)
	}
	check(d.t, tx.Commit())
}

// newNorthwindERP returns an empty schema, whose keys have nothing in common with the sample's.
func newNorthwindERP(t *testing.T) *database {
	db := newPostgres(t).exec(
		"CREATE TABLE client (id {serial}, short text NOT NULL UNIQUE, firm text NOT NULL, area text)",
		"CREATE TABLE staff (id {serial}, surname text NOT NULL, chief_id int REFERENCES staff)",
		"CREATE TABLE article (id {serial}, label text NOT NULL, list_price numeric(19, 2) NOT NULL)",
		`CREATE TABLE sale (id {serial}, doc_no int NOT NULL UNIQUE, client_id int NOT NULL REFERENCES client,
			staff_id int NOT NULL REFERENCES staff, booked date NOT NULL, carriage numeric(19, 2) NOT NULL)`,
		`CREATE TABLE sale_item (id {serial}, sale_id int NOT NULL REFERENCES sale, article_id int NOT NULL REFERENCES article,
			amount numeric(19, 2) NOT NULL, qty int NOT NULL, rebate numeric NOT NULL, UNIQUE (sale_id, article_id))`)
	for i, table := range []string{"client", "staff", "article", "sale", "sale_item"} {
		db.exec(fmt.Sprintf("ALTER SEQUENCE %s_id_seq RESTART %d", table, (i+1)*100_000))
	}
	return db
}

// auditAll is audit for several tables. It notes a write as in "UPDATE sale".
func (d *database) auditAll(tables ...string) {
	d.t.Helper()
	d.exec("CREATE TABLE audit (op TEXT)")
	if d.connector == "postgres" {
		d.exec("CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO audit VALUES (TG_OP || ' ' || TG_TABLE_NAME); RETURN NULL; END$$")
	}
	for _, table := range tables {
		for _, op := range []string{"INSERT", "UPDATE", "DELETE"} {
			action := fmt.Sprintf("BEGIN INSERT INTO audit VALUES ('%s %s'); END", op, table)
			if d.connector == "postgres" {
				action = "EXECUTE FUNCTION note()"
			}
			d.exec(fmt.Sprintf("CREATE TRIGGER note_%[1]s_%[2]s AFTER %[1]s ON %[2]s FOR EACH ROW %[3]s", op, table, action))
		}
	}
}
