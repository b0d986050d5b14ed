# Every scene starts from these, before their first sync.
sqlite3 crm.db "CREATE TABLE contacts (id INTEGER PRIMARY KEY AUTOINCREMENT, full_name TEXT, email TEXT, visits INTEGER, editor TEXT);
  INSERT INTO contacts VALUES (1, 'Bob', 'bob@example.test', 3, NULL), (7, 'Ann', 'ann@example.test', 0, NULL)"
sqlite3 erp.db "CREATE TABLE customer (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, mail TEXT, calls INTEGER, editor TEXT);
  INSERT INTO customer VALUES (101, 'Robert', 'bob@example.test', NULL, NULL), (102, 'Cleo', 'cleo@example.test', NULL, NULL)"

# configure changes the config by a script of sed.
configure() {
  sed "$1" syncline.yaml > changed.yaml && mv changed.yaml syncline.yaml
}
