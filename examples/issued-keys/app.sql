CREATE TABLE orders (order_no TEXT PRIMARY KEY, customer TEXT, notice TEXT);
CREATE TABLE items (
  order_no TEXT NOT NULL REFERENCES orders, item_no INTEGER NOT NULL, product TEXT, quantity INTEGER, memo TEXT,
  PRIMARY KEY (order_no, item_no)
);
INSERT INTO orders VALUES ('SO1', 'Ann', NULL), ('SO2', 'Bob', NULL);
INSERT INTO items VALUES ('SO1', 1, 'tea', 3, 'loose'), ('SO1', 2, 'jam', 4, NULL), ('SO2', 1, 'tea', 5, 'bags'), ('SO2', 2, 'oil', 6, NULL);
