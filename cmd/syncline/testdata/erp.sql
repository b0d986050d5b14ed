CREATE TABLE customer (number INTEGER PRIMARY KEY AUTOINCREMENT, name VARCHAR(12), mail TEXT, calls INTEGER);
INSERT INTO customer VALUES (101, 'Bob', 'bob@example.test', 3), (102, 'Cleo', 'cleo@example.test', 0);
