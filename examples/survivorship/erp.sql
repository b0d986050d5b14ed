CREATE TABLE debtor (id INTEGER PRIMARY KEY AUTOINCREMENT, number TEXT, name TEXT, credit_limit INTEGER, street TEXT, city TEXT);
INSERT INTO debtor VALUES (1, 'C-1', 'Birch Joinery Ltd', 5000, '4 Mill Lane', 'York');
