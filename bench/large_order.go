package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
)

//go:embed orders.yaml
var ordersConfig string

const (
	ordersSchema = `CREATE TABLE orders (id INTEGER PRIMARY KEY, number INTEGER);
		CREATE TABLE line (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL REFERENCES orders, article TEXT, quantity INTEGER);
		CREATE INDEX by_order ON line (order_id);`
	orders, linesEach = 1000, 3
	// defaultItems is the default of limits.items.
	defaultItems = 10_000

	// The large order stands in the middle, so that ordinary ones are read before and after it.
	ordinaryLines = "line JOIN orders ON orders.id = order_id WHERE number <> 500"
	largeLines    = "line JOIN orders ON orders.id = order_id WHERE number = 500"
)

func measureOrderPastLimit(ctx context.Context, p *filePair) error {
	if err := p.loadOrders(ctx, fmt.Sprintf("{items: %d}", min(defaultItems, p.rows-1))); err != nil {
		return err
	}
	return p.wantCount(ctx, largeLines, 0)
}

func measureOrderWithinLimit(ctx context.Context, p *filePair) error {
	if err := p.loadOrders(ctx, fmt.Sprintf("{items: %d, record_size: 2000MB}", p.rows)); err != nil {
		return err
	}
	if err := execute(ctx, p.crm, "UPDATE line SET quantity = 2 WHERE order_id = 500 AND article = 'A1'"); err != nil {
		return err
	}
	if err := p.timeSync(ctx, "sync of one edited line"); err != nil {
		return err
	}
	return errors.Join(p.wantCount(ctx, largeLines, p.rows), p.wantCount(ctx, largeLines+" AND quantity = 2", 1))
}

func (p *filePair) loadOrders(ctx context.Context, limits string) error {
	rows := upTo(orders) + "INSERT INTO orders SELECT i, i FROM n;" +
		upTo(linesEach) + "INSERT INTO line SELECT NULL, id, 'A' || i, 1 FROM orders, n WHERE id <> 500;" +
		upTo(p.rows) + "INSERT INTO line SELECT NULL, 500, 'A' || i, 1 FROM n"
	if err := p.open(ctx, ordersConfig+"limits: "+limits, ordersSchema+rows, ordersSchema); err != nil {
		return err
	}
	if err := errors.Join(p.timeSync(ctx, "first sync"), p.timeSync(ctx, "unchanged sync")); err != nil {
		return err
	}
	return errors.Join(p.wantCount(ctx, "orders", orders), p.wantCount(ctx, ordinaryLines, (orders-1)*linesEach))
}
