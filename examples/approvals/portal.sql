CREATE TABLE supplier (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, account TEXT);
INSERT INTO supplier VALUES (1, 'Birch Joinery', 'birch@example.test', '1111');
