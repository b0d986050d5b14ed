CREATE TABLE account (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT);
CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, email TEXT, account_id INTEGER REFERENCES account);
INSERT INTO account VALUES (1, 'Acme'), (2, 'Globex');
INSERT INTO contact VALUES (1, 'ana@example.test', 1), (2, 'bo@example.test', 1), (3, 'cy@example.test', 2);
