CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, first_name TEXT, last_name TEXT, email TEXT, phone TEXT, credit_limit TEXT);
INSERT INTO contact VALUES
  (1, 'Ana', 'de Sousa', 'ana@example.test', '020 7946 0958', '1200.50'),
  (2, 'Mary Ann', 'Lind', 'mary@example.test', NULL, '19.99');
