CREATE TABLE sales_order (doc_no TEXT PRIMARY KEY, customer TEXT, hub_ref TEXT);
CREATE TABLE sales_item (
  doc_no TEXT NOT NULL REFERENCES sales_order, pos INTEGER NOT NULL, product TEXT,
  quantity INTEGER CONSTRAINT in_stock CHECK (quantity < 100), PRIMARY KEY (doc_no, pos)
);
INSERT INTO sales_order VALUES ('SO1', 'Cy', NULL);
INSERT INTO sales_item VALUES ('SO1', 10, 'rye', 7);

-- The ERP numbers new orders by itself, and their items in tens.
CREATE TRIGGER issue AFTER INSERT ON sales_order BEGIN
  UPDATE sales_order SET doc_no = 'SO' || rowid WHERE rowid = new.rowid;
END;
CREATE TRIGGER renumber AFTER INSERT ON sales_item WHEN new.pos < 10 BEGIN
  UPDATE sales_item SET pos = 10 * pos WHERE rowid = new.rowid;
END;
