CREATE TABLE account (id INTEGER PRIMARY KEY AUTOINCREMENT, email TEXT, country TEXT, tier TEXT);
INSERT INTO account VALUES
  (1, 'ana@example.test', 'SE', 'gold'),
  (2, 'bo@example.test', NULL, 'basic');
