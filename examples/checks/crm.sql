CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, postcode TEXT, discount INTEGER, credit_limit INTEGER);
INSERT INTO contact VALUES (1, 'Ana Sousa', 'ana@example.test', NULL, 10, 500);
