CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, company TEXT, town TEXT, company_no TEXT);

INSERT INTO people VALUES (1, 'Ann', 'Acme', 'Lund', 'A7'), (2, 'Bob', 'Acme', 'Lund', 'A7');
