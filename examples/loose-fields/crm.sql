CREATE TABLE customer (id INTEGER PRIMARY KEY AUTOINCREMENT, number TEXT, email TEXT);
INSERT INTO customer VALUES (1, 'C-1', 'ana@example.test'), (2, 'C-2', 'bo@example.test');
