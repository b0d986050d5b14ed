CREATE TABLE company (id INTEGER PRIMARY KEY, name TEXT CHECK (name <> 'Refused Ltd'), hub_ref TEXT, sites JSON);
CREATE TABLE customer (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, mail TEXT, cents INTEGER, land TEXT, company_id INTEGER, city TEXT, numbers JSON,
    terms TEXT, deleted BOOLEAN NOT NULL DEFAULT 0);
CREATE TABLE vendor (id INTEGER PRIMARY KEY, name TEXT, phone TEXT, vat TEXT);
CREATE TABLE article (id INTEGER PRIMARY KEY, kind TEXT, code TEXT, label TEXT, price INTEGER, sizes JSON, vendor_id INTEGER, hotline TEXT);
CREATE TABLE shipper (id INTEGER PRIMARY KEY, code TEXT, city TEXT, rating INTEGER, parent_no INTEGER, status TEXT, author TEXT, hub_ref TEXT);
CREATE TABLE truck (id INTEGER PRIMARY KEY, code TEXT, city TEXT, rating INTEGER, since DATE, fleet INTEGER);
CREATE TABLE lead (id INTEGER PRIMARY KEY, name TEXT, company TEXT, email TEXT, phone TEXT, street TEXT, given TEXT, surname TEXT, code TEXT, motto TEXT,
    town TEXT, county TEXT);
CREATE TRIGGER shout AFTER INSERT ON shipper WHEN new.code = 'C2' BEGIN UPDATE shipper SET city = upper(city) WHERE id = new.id; END;

INSERT INTO company VALUES (500, 'Fjord Timber', NULL, NULL);
INSERT INTO customer (id, name, mail, land, city) VALUES (100, 'Åsa Lindqvis', 'asa@example.test', 'Sweden', 'Malmö'), (101, 'Bob', 'bob@example.test', 'Deutschland', NULL);
INSERT INTO vendor VALUES (70, 'Nordbolt', '100', 'SE01');
INSERT INTO article (id, kind, code, label, price, vendor_id, hotline) VALUES
    (1, 'part', 'P1', 'Bolt', 10, 70, '100'), (2, 'part', 'P2', 'Nut', NULL, 70, '555'), (3, 'service', 'V1', 'Fitting', NULL, NULL, NULL);
INSERT INTO shipper (id, code, city, status) VALUES (1, 'C1', 'Oslo', 'A');
INSERT INTO truck VALUES (1, 'C1', 'Lund', 2, '1999-01-01', 20);
-- Rows for each match rule.
INSERT INTO lead (id, name) VALUES (1, 'Dr. Anne-Marie O''Neil');
INSERT INTO lead (id, company) VALUES (2, 'The Müller Trading Co., Ltd.');
INSERT INTO lead (id, email) VALUES (3, 'Ann.Lee+shop@example.test');
INSERT INTO lead (id, phone) VALUES (4, '+44 (0)20 7946 0018 x12');
INSERT INTO lead (id, street) VALUES (5, '350 Fifth Avenue, Suite 4');
INSERT INTO lead (id, given, surname) VALUES (6, 'Robert', 'Smith');
INSERT INTO lead (id, code) VALUES (7, 'Ärende 7');
INSERT INTO lead (id, motto, town, county) VALUES (8, 'Always on time', 'Kalmar', 'Småland');
-- Placeholders.
INSERT INTO lead (id, name, email) VALUES (9, 'Not Known', 'none@example.test'), (10, 'Not Known', 'none@example.test'), (11, 'Not Known', 'none@example.test');
