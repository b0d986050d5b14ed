CREATE TABLE company (id INTEGER PRIMARY KEY AUTOINCREMENT, number TEXT, name TEXT, credit_limit INTEGER, street TEXT, city TEXT);
INSERT INTO company VALUES (1, 'C-1', 'Birch', 9000, NULL, 'Leeds');
