CREATE TABLE buyer (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, postcode TEXT, city TEXT);
INSERT INTO buyer VALUES (1, ' Ana   Sousa', 'Ana@Example.TEST', '903 25', NULL);
