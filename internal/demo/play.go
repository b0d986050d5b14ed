package demo

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// unplayed is a file that a new demo has until its users have made their edits.
const unplayed = ".syncline-demo-new"

type edit struct {
	in        System
	statement string
}

// rounds returns what the users do between one sync and the next. An edit may be made twice, after an interrupt.
func rounds() [][]edit {
	return [][]edit{{
		// Both change one credit limit, and the ERP wins.
		{CRM, "UPDATE contacts SET credit = 6000 WHERE id = 9"},
		{ERP, "UPDATE debtor SET credit_limit = 5200 WHERE debtor_no = 10009"},
		// This one waits for approval.
		{CRM, "UPDATE contacts SET credit = 50000 WHERE id = 3"},
	}, {
		// The move is taken and the address refused. The spreadsheet keeps the old city.
		{CRM, "UPDATE contacts SET city = 'Antwerp', email = 'ignacio at home' WHERE id = 9"},
		{ERP, "UPDATE order_line SET qty = 12 WHERE order_id = 9 AND article = 'Shelf'"},
	}}
}

// PlayOnce gives a new demo a past: it edits the systems as their users would, and calls sync after each round.
// The systems must have been synced before. In a demo that has its past, it does nothing.
func (d Demo) PlayOnce(ctx context.Context, sync func() error) (played bool, err error) {
	if _, err := os.Stat(d.path(unplayed)); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	for _, round := range rounds() {
		for _, e := range round {
			if _, err := d.Run(ctx, e.in, e.statement); err != nil {
				return false, err
			}
		}
		if err := sync(); err != nil {
			return false, err
		}
	}
	return true, os.Remove(d.path(unplayed))
}
