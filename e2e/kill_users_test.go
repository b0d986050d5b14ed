package e2e_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	// Each source starts with a row of its own making for every regular. Nobody deletes those: before
	// the first load has linked the rows, that would rightly make two customers of one.
	regulars = 5
	// The other customers at the start are each in one source.
	firstCustomers = 30
	// Users favour the newest customers, whose creates may still be under way.
	newest = 6
	// meanPause is the time between two acts of a user.
	meanPause = 60 * time.Millisecond
)

// A crowd is the users of all sources.
type crowd struct {
	sources []*site
	// customers and typed count the addresses and the values that have been given out.
	customers, typed atomic.Int64
}

// startUsers fills the sources, and keeps changing them until stop is called.
func startUsers(t *testing.T, seed uint64, sources []*site) (stop func()) {
	c := &crowd{sources: sources}
	for n := range firstCustomers {
		email := c.newAddress()
		for i, s := range sources {
			if n < regulars || n%len(sources) == i {
				check(t, s.writeAsUser(t.Context(), email, c.insert(email)))
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	var users sync.WaitGroup
	for user := range uint64(3) {
		users.Go(func() {
			dice := rand.New(rand.NewPCG(seed, 1+user))
			for ctx.Err() == nil {
				// Cancelling a write could leave it to commit after the users have stopped.
				c.act(context.WithoutCancel(ctx), dice)
				time.Sleep(upTo(dice, 2*meanPause))
			}
		})
	}
	return func() {
		cancel()
		users.Wait()
	}
}

// act does one thing in one source, or things that conflict in several.
func (c *crowd) act(ctx context.Context, dice *rand.Rand) {
	n, field := c.pick(dice), editable[dice.IntN(len(editable))]
	email := addressOf(n)
	var statements []string
	switch roll := dice.IntN(100); {
	case roll < 10:
		email = c.newAddress()
		statements = []string{c.insert(email)}
	case roll < 14 && n > regulars:
		statements = []string{deleteOf(email)}
	case roll < 16 && n > regulars:
		statements = []string{deleteOf(email), c.update(email, field)}
	case roll < 30:
		statements = []string{c.update(email, field), c.update(email, field)}
	case roll < 35:
		statements = []string{c.update(email, field), c.update(email, field), c.update(email, field)}
	default:
		statements = []string{c.update(email, field)}
	}
	order := dice.Perm(len(c.sources))
	for i, statement := range statements {
		// This fails while the server is down. The ledger tells what was committed.
		_ = c.sources[order[i%len(order)]].writeAsUser(ctx, email, statement)
	}
}

func (c *crowd) pick(dice *rand.Rand) int64 {
	last := c.customers.Load()
	if dice.IntN(3) == 0 {
		return last - dice.Int64N(newest)
	}
	return 1 + dice.Int64N(last)
}

func (c *crowd) insert(email string) string {
	return fmt.Sprintf("INSERT INTO contact (email, name, city, note) VALUES ('%s', '%s', '%s', '%s')", email, c.newValue(), c.newValue(), c.newValue())
}

func (c *crowd) update(email, field string) string {
	return fmt.Sprintf("UPDATE contact SET %s = '%s' WHERE email = '%s'", field, c.newValue(), email)
}

func deleteOf(email string) string { return "DELETE FROM contact WHERE email = '" + email + "'" }

// newValue returns a text that cutting and folding both change, but leave unlike any other.
func (c *crowd) newValue() string { return fmt.Sprintf("v%06d-Mixed-Case", c.typed.Add(1)) }

func (c *crowd) newAddress() string { return addressOf(c.customers.Add(1)) }

func addressOf(customer int64) string { return fmt.Sprintf("c%d@example.test", customer) }

func upTo(dice *rand.Rand, limit time.Duration) time.Duration {
	return time.Duration(dice.Int64N(int64(limit)))
}
