CREATE TABLE accounts (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE orders (id INTEGER PRIMARY KEY, account_id INTEGER, notes TEXT);
CREATE TABLE order_lines (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, product_id INTEGER, qty INTEGER, net TEXT, gross TEXT);
CREATE INDEX order_lines_parent ON order_lines (order_id);

INSERT INTO accounts VALUES (1, 'Acme', 'Lund'), (2, 'Bolt', 'Oslo');
INSERT INTO products VALUES (11, 'Tea'), (12, 'Jam'), (13, 'Rye');
INSERT INTO orders VALUES (100, 1, '[{"text": "rush", "by": "ann"}]');
INSERT INTO order_lines VALUES (1, 100, 11, 2, '4.00', '5.00'), (2, 100, 12, 1, NULL, NULL);
