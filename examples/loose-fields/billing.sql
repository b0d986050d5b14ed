CREATE TABLE payer (id INTEGER PRIMARY KEY AUTOINCREMENT, customer_no TEXT, invoice_mail TEXT);
INSERT INTO payer VALUES (1, 'C-1', 'ana@example.test'), (2, 'C-2', 'invoices@example.test');
