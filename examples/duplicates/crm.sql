CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, born DATE, city TEXT, phone TEXT);
INSERT INTO contact VALUES
  (1, 'Katarina Lind', '1980-04-12', 'Lund', NULL),
  (2, 'Erik Berg', '1955-09-30', 'Oslo', NULL),
  (3, 'Erik Berg', '1987-02-01', 'Bergen', '555 0187');
