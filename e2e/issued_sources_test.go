package e2e_test

import (
	"fmt"
	"testing"
)

// issuedConfig takes the app's key, how the ERP's orders and items are correlated, and how the app maps the number.
const issuedConfig = `version: 1
store: ${STORE}
domains:
  order:
    issued_by: erp
    fields:
      number: {type: key, of: erp}
      customer: text
      items: {type: collection, key: [no], fields: {no: integer, product: text, quantity: integer}}
sources:
  app:
    connector: ${CONNECTOR1}
    dsn: ${DSN1}
    mappings:
      order:
        table: orders
        key: %[1]s
        notice_column: notice
        fields:
          number: %[4]s
          customer: customer
          items: {table: items, parent: %[1]s, fields: {no: item_no, product: product, quantity: quantity}}
  erp:
    connector: ${CONNECTOR2}
    dsn: ${DSN2}
    mappings:
      order:
        table: sales_order
        key: doc_no
        correlate: %[2]s
        fields:
          customer: customer
          items: {table: sales_item, parent: doc_no, correlate: %[3]s, fields: {no: pos, product: product, quantity: quantity}}
  depot:
    connector: sqlite
    dsn: ${DSN3}
    mappings:
      order:
        table: shipment
        key: id
        fields:
          number: order_no
          customer: customer
          items: {table: parcel, parent: id, fields: {no: item_no, product: product, quantity: quantity}}
`

// A correlation says how the hub knows the orders and the items that it has created in the ERP.
type correlation struct{ name, orders, items string }

func correlations() []correlation {
	const token = "{by: sync_key, column: hub_ref, cleanup: true}"
	return []correlation{
		{"sync_key", token, token},
		{"fields", "{by: fields, columns: [customer]}", "{by: fields, columns: [product]}"},
		{"order", "{by: order}", "{by: order}"},
	}
}

// A landscape says where the app and the ERP run.
type landscape struct {
	name     string
	app, erp func(*testing.T) *database
	// appKey is order_no or id, and number is how the app maps order_no.
	appKey, number string
	// first and second are the numbers that the ERP gives an order's items.
	first, second int
}

func landscapes() []landscape {
	return []landscape{
		{"sqlite to postgres", newSQLite, newPostgres, "order_no", "order_no", 2, 3},
		{"postgres to sqlite", newPostgres, newSQLite, "order_no", "order_no", 10, 20},
		{"own ids to postgres", newSQLite, newPostgres, "id", "{column: order_no, direction: write}", 2, 3},
		{"mariadb to sqlite", newMariaDB, newSQLite, "order_no", "order_no", 10, 20},
	}
}

// An orderHub is a hub between an app that has made the orders SO1 and SO2, an ERP that has another SO1, and an empty depot.
type orderHub struct {
	*hub
	landscape       landscape
	correlation     correlation
	app, erp, depot *database
}

func newOrderHub(t *testing.T, l landscape, c correlation, store string) *orderHub {
	app, erp, depot := l.app(t), l.erp(t), newSQLite(t)
	fillApp(app, l.appKey)
	fillERP(erp)
	depot.exec(`CREATE TABLE shipment (id {serial}, order_no TEXT, customer TEXT);
		CREATE TABLE parcel (id INT REFERENCES shipment, item_no INT, product TEXT, quantity INT, PRIMARY KEY (id, item_no))`).audit("shipment")
	h := &orderHub{newHub(t, fmt.Sprintf(issuedConfig, l.appKey, c.orders, c.items, l.number), app, erp, depot), l, c, app, erp, depot}
	h.env = append(h.env, "STORE="+store)
	return h
}

// fillApp gives each row a memo, which the hub does not map. No foreign key cascades.
func fillApp(app *database, key string) {
	orders, parent, first, second := "order_no VARCHAR(9) PRIMARY KEY", "order_no VARCHAR(9)", "'SO1'", "'SO2'"
	if key == "id" {
		orders, parent, first, second = "id {serial}, order_no VARCHAR(9) NOT NULL UNIQUE", "id INT", "1", "2"
	}
	app.exec(fmt.Sprintf("CREATE TABLE orders (%s, customer TEXT, notice TEXT, memo TEXT)", orders),
		fmt.Sprintf(`CREATE TABLE items (%s NOT NULL, item_no INT NOT NULL, product TEXT, quantity INT, memo TEXT,
			PRIMARY KEY (%[2]s, item_no), FOREIGN KEY (%[2]s) REFERENCES orders (%[2]s))`, parent, key),
		"INSERT INTO orders (order_no, customer, memo) VALUES ('SO1', 'Ann', 'a'), ('SO2', 'Bob', 'b')",
		fmt.Sprintf("INSERT INTO items VALUES (%[1]s, 1, 'tea', 3, 'a1'), (%[1]s, 2, 'jam', 4, 'a2'), (%[2]s, 1, 'tea', 5, 'b1'), (%[2]s, 2, 'oil', 6, 'b2')", first, second))
}

// fillERP makes a back end that numbers orders and items by itself, and takes no quantity above 99.
func fillERP(erp *database) {
	erp.exec(`CREATE TABLE sales_order (doc_no TEXT PRIMARY KEY, customer TEXT, hub_ref TEXT);
		CREATE TABLE sales_item (doc_no TEXT NOT NULL REFERENCES sales_order, pos INT NOT NULL, product TEXT,
			quantity INT CONSTRAINT in_stock CHECK (quantity < 100), hub_ref TEXT, PRIMARY KEY (doc_no, pos));
		INSERT INTO sales_order VALUES ('SO1', 'Cy', NULL);
		INSERT INTO sales_item VALUES ('SO1', 1, 'rye', 7, NULL)`)
	if erp.connector == "postgres" {
		erp.exec(`CREATE SEQUENCE numbers START 2;
			ALTER TABLE sales_order ALTER doc_no SET DEFAULT 'SO' || nextval('numbers');
			CREATE FUNCTION renumber() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.pos = NEW.pos + 1; RETURN NEW; END';
			CREATE TRIGGER renumber BEFORE INSERT ON sales_item FOR EACH ROW EXECUTE FUNCTION renumber()`)
		return
	}
	erp.exec(`CREATE TRIGGER issue AFTER INSERT ON sales_order BEGIN UPDATE sales_order SET doc_no = 'SO' || rowid WHERE rowid = new.rowid; END;
		CREATE TRIGGER renumber AFTER INSERT ON sales_item BEGIN UPDATE sales_item SET pos = 10 * pos WHERE rowid = new.rowid; END`)
}
