package main

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

//go:embed contacts.yaml
var contactsConfig string

const (
	accountsSchema = `CREATE TABLE account (id INTEGER PRIMARY KEY, name TEXT);
		CREATE TABLE contact (id INTEGER PRIMARY KEY, name TEXT, email TEXT, account INTEGER REFERENCES account, changed DATETIME);
		CREATE INDEX by_change ON contact (changed);
		CREATE TABLE product (id INTEGER PRIMARY KEY, name TEXT);
		INSERT INTO account VALUES (1, 'Large'), (2, 'Small');
		INSERT INTO contact VALUES (0, 'Other', 'other@example.test', 2, NULL);
		INSERT INTO product VALUES (0, 'Other');`
	flatSchema = `CREATE TABLE contact (id INTEGER PRIMARY KEY, name TEXT, email TEXT, company TEXT, changed DATETIME);
		CREATE INDEX by_change ON contact (changed);
		CREATE INDEX by_company ON contact (company);
		CREATE TABLE product (id INTEGER PRIMARY KEY, name TEXT);`
)

func measureAccount(ctx context.Context, p *filePair) error {
	contacts := upTo(p.rows) + "INSERT INTO contact SELECT i, 'Contact ' || i, 'c' || i || '@example.test', 1, NULL FROM n"
	if err := p.open(ctx, contactsConfig, accountsSchema+contacts, flatSchema); err != nil {
		return err
	}
	if err := p.timeSync(ctx, "first sync"); err != nil {
		return err
	}
	if err := p.wantCount(ctx, "contact WHERE company = 'Large'", p.rows); err != nil {
		return err
	}
	u, err := p.whileServing(ctx, func(ctx context.Context, _ *node) error { return p.rename(ctx) })
	if err != nil {
		return err
	}
	p.print("serve", "%s, %d MB", u, u.peakRSS/1e6)
	return p.wantCount(ctx, "contact WHERE company = 'Renamed'", p.rows)
}

// A bystander is a record that has nothing to do with the large account. Its edit takes the new name.
type bystander struct{ name, edit, rows string }

func bystanders() []bystander {
	return []bystander{
		{"another contact", "UPDATE contact SET name = '%d', changed = CURRENT_TIMESTAMP WHERE id = 0", "contact WHERE company = 'Small'"},
		{"a product", "UPDATE product SET name = '%d'", "product"},
	}
}

// rename times a new name for the account on its way to every row, and edits of the bystanders before and meanwhile.
func (p *filePair) rename(ctx context.Context) error {
	// Beside serve, a sync returns once that has caught up.
	if _, err := p.sync(ctx); err != nil {
		return err
	}
	idle, stop := context.WithTimeout(ctx, 3*time.Second)
	defer stop()
	if err := p.editBystanders(ctx, idle.Done(), "idle"); err != nil {
		return err
	}
	var took time.Duration
	renamed := make(chan struct{})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		defer close(renamed)
		took, err = p.delay(ctx, "UPDATE account SET name = 'Renamed' WHERE id = 1", "NOT EXISTS (SELECT 1 FROM contact WHERE company = 'Large')")
		return err
	})
	group.Go(func() error { return p.editBystanders(ctx, renamed, "meanwhile") })
	if err := group.Wait(); err != nil {
		return err
	}
	p.print("the rename reaches all rows", "%.2f s", took.Seconds())
	return nil
}

func (p *filePair) editBystanders(ctx context.Context, done <-chan struct{}, when string) error {
	all := bystanders()
	took := make([][]time.Duration, len(all))
	group, ctx := errgroup.WithContext(ctx)
	for i, b := range all {
		group.Go(func() (err error) {
			took[i], err = p.keepEditing(ctx, done, b)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, d := range took {
		slices.Sort(d)
		p.print("edit of "+all[i].name+", "+when, "median %.2f s, longest %.2f s, of %d", d[len(d)/2].Seconds(), d[len(d)-1].Seconds(), len(d))
	}
	return nil
}

// keepEditing makes each edit as soon as the last has arrived, so no stall can fall between two.
func (p *filePair) keepEditing(ctx context.Context, done <-chan struct{}, b bystander) (took []time.Duration, err error) {
	for {
		name := time.Now().UnixNano()
		d, err := p.delay(ctx, fmt.Sprintf(b.edit, name), fmt.Sprintf("name = '%d' FROM %s", name, b.rows))
		if err != nil {
			return nil, err
		}
		took = append(took, d)
		select {
		case <-done:
			return took, nil
		default:
		}
	}
}
