CREATE TABLE person (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, city TEXT);

-- This fires only for an update that sets the e-mail address, changed or not.
CREATE TABLE journal (name TEXT, email TEXT);
CREATE TRIGGER journal AFTER UPDATE OF email ON person BEGIN
  INSERT INTO journal VALUES (NEW.name, NEW.email);
END;
