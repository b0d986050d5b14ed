CREATE TABLE buyer (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, postcode TEXT, discount INTEGER, credit_limit INTEGER,
  edited_by TEXT, sync_note TEXT
);
