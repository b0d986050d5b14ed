package demo

import (
	"fmt"
	"time"
)

// Only the ERP has orders at first. The first twelve customers have two each.
const (
	orders       = 24
	buyers       = 12
	firstOrderID = 1
)

func deals() table {
	return table{create: `CREATE TABLE deals (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  reference  TEXT NOT NULL,
  contact_id INTEGER,
  closed_on  DATE,
  items      TEXT
)`}
}

func salesOrders() table {
	t := table{
		create: `CREATE TABLE sales_order (
  order_id   INTEGER PRIMARY KEY AUTOINCREMENT,
  order_no   TEXT NOT NULL,
  debtor_no  INTEGER,
  order_date DATE
)`,
		insert: "INSERT INTO sales_order VALUES (?, ?, ?, ?)",
	}
	for n := range orders {
		placed := time.Date(2025, time.January, 6+11*n, 0, 0, 0, 0, time.UTC)
		t.rows = append(t.rows, []any{firstOrderID + n, fmt.Sprintf("SO-%d", 5001+n), firstDebtorNo + n%buyers, placed.Format(time.DateOnly)})
	}
	return t
}

func orderLines() table {
	t := table{
		create: `CREATE TABLE order_line (
  order_id INTEGER NOT NULL,
  article  TEXT NOT NULL,
  qty      INTEGER,
  PRIMARY KEY (order_id, article)
)`,
		insert: "INSERT INTO order_line VALUES (?, ?, ?)",
	}
	articles := [...]string{"Desk", "Chair", "Lamp", "Shelf", "Whiteboard"}
	for n := range orders {
		for line := range 1 + n%3 {
			t.rows = append(t.rows, []any{firstOrderID + n, articles[(n+line)%len(articles)], 1 + (n+3*line)%7})
		}
	}
	return t
}
