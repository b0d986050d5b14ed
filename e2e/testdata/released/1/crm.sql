CREATE TABLE account (id INTEGER PRIMARY KEY, name TEXT, erp_no TEXT, sites JSON);
CREATE TABLE contact (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, email TEXT, phone TEXT, site TEXT, born DATE, seen DATETIME, calls_at TEXT,
    active BOOLEAN, score REAL, visits INTEGER, credit TEXT, country TEXT, account_id INTEGER, street TEXT, city TEXT, notice TEXT, changed_by TEXT);
CREATE TABLE number (id INTEGER PRIMARY KEY, contact_id INTEGER, kind TEXT, number TEXT);
CREATE TABLE part (id INTEGER PRIMARY KEY, code TEXT, label TEXT, colour TEXT, stock INTEGER, price INTEGER, sizes JSON,
    supplier_no TEXT, supplier TEXT, phone TEXT, master INTEGER, changed DATETIME DEFAULT '2020-01-01 00:00:00');
CREATE TABLE forwarder (id INTEGER PRIMARY KEY, code TEXT, city TEXT, rating INTEGER, since DATE, fleet INTEGER, parent INTEGER, licence TEXT);

INSERT INTO account VALUES (1, 'Fjord Timber', NULL, '[{"city": "Bodø"}]');
INSERT INTO contact VALUES (1, 'Åsa Lindqvist-Berg', 'asa@example.test', '+46 8 555 0100', 'https://example.test/asa', '1980-02-29',
    '2026-03-29 01:30:00.5', '09:30:00', 1, 0.1, 9007199254740993, '1200.50', 'SE', 1, 'Kajen 1', 'Göteborg', NULL, 'sales');
INSERT INTO number VALUES (1, 1, 'mobile', '1111'), (2, 1, 'work', '2222');
INSERT INTO contact (id, name, email, country, account_id) VALUES
    (2, 'Bob', 'bob@example.test', 'DE', 1), (3, 'Robert', 'robert@example.test', 'DE', NULL),
    (4, 'Cleo', 'cleo@example.test', 'SE', NULL), (5, 'Dora', 'dora@example.test', 'DE', 99),
    (6, 'Egon Erased', 'egon@example.test', 'DE', NULL), (7, 'Finn', 'finn@example.test', 'DE', NULL),
    (8, 'Gus', 'not an address', 'DE', NULL), (9, 'Bob again', 'bob@example.test', 'DE', NULL);
INSERT INTO part (id, code, label, colour, stock, price, sizes, supplier_no, supplier, phone) VALUES
    (1, 'P1', 'Hex bolt', 'grey', 5, 10, '[{"size": "M6"}, {"size": "M8"}]', 'S1', 'Nordbolt', '100'),
    (2, 'P2', 'Nut', NULL, NULL, NULL, NULL, 'S1', 'Nordbolt', '100');
INSERT INTO part (id, code, label) VALUES (3, 'P3', 'Washer'), (4, 'P4', 'Hex nut');
INSERT INTO forwarder VALUES (1, 'C1', 'Oslo', 4, '2001-01-01', 10, NULL, 'L1'), (2, 'C2', 'Bergen', NULL, NULL, 3, 1, NULL),
    (3, 'C3', NULL, 9, NULL, 3, NULL, NULL), (4, 'C4', NULL, NULL, NULL, 3, 99, NULL), (5, 'C5', NULL, NULL, NULL, 500, NULL, NULL),
    (6, 'C0', NULL, NULL, NULL, 3, NULL, NULL), (7, 'C7', NULL, NULL, NULL, 0, NULL, NULL);
