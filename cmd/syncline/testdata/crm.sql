CREATE TABLE contacts (id INTEGER PRIMARY KEY AUTOINCREMENT, full_name TEXT, email TEXT, visits INTEGER);
INSERT INTO contacts VALUES (1, 'Bob', 'bob@example.test', 3), (2, 'Ann', 'ann@example.test', NULL);
