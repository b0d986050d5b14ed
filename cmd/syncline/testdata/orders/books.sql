CREATE TABLE debtor (no INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT);
CREATE TABLE article (no INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE invoice (no INTEGER PRIMARY KEY, debtor_no INTEGER NOT NULL REFERENCES debtor);
CREATE TABLE invoice_row (
  id INTEGER PRIMARY KEY,
  invoice_no INTEGER NOT NULL REFERENCES invoice,
  article_no INTEGER NOT NULL REFERENCES article,
  amount INTEGER NOT NULL
);
CREATE INDEX invoice_row_parent ON invoice_row (invoice_no);
