sqlite3 erp.db "CREATE TABLE sale (customer_id INTEGER REFERENCES customer); INSERT INTO sale VALUES (101)"
sqlite3 fair.db "CREATE TABLE lead (id INTEGER PRIMARY KEY, email TEXT); INSERT INTO lead VALUES (17, 'bob@example.test')"
echo '  fair:
    connector: sqlite
    dsn: fair.db
    mappings:
      contact: {table: lead, key: id, direction: read, fields: {email: email}}
flows:
  warehouse: {connector: sqlite, dsn: warehouse.db, mode: merge}' >> syncline.yaml
syncline sync
! syncline erase contact crm:1 --yes
