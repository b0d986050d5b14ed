CREATE TABLE product (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY AUTOINCREMENT, number TEXT);
CREATE TABLE line (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES product, quantity INTEGER);
CREATE INDEX line_by_order ON line (order_id);
INSERT INTO product VALUES (1, 'Tea'), (2, 'Jam'), (3, 'Oil');
INSERT INTO orders VALUES (1, 'A-1');
INSERT INTO line VALUES (1, 1, 1, 10), (2, 1, 2, 5);
