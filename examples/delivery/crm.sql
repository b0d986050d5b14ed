CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, city TEXT, consent BOOLEAN);
INSERT INTO contact VALUES
  (1, 'Ana Sousa', 'ana@example.test', 'Porto', 1),
  (2, 'Bo Lind', 'bo@example.test', 'Lund', 0);
