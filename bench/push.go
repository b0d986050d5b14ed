package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

//go:embed channel.yaml
var channelConfig string

const (
	pushPath = "/v1/sources/shop/customer/records"
	pushSize = 1000
	pushers  = 32
	// There are this many times fewer single pushes, and reads, than records in large pushes.
	fewer = 5
)

// customersToPush returns the trial's rows and then those of the single pushes, with room for their golden ids.
func (t trial) customersToPush() (all []customer, ids []string) {
	all = slices.Collect(customers(t.rows + max(t.rows/fewer, 1)))
	return all, make([]string, len(all))
}

// pushBothWays has some clients send the trial's rows in large pushes. The other customers then follow singly.
func (t trial) pushBothWays(ctx context.Context, all []customer, ids []string, clients int) (batches, singles loadResult, err error) {
	if batches, err = t.push(ctx, all[:t.rows], ids, 0, pushSize, clients); err != nil {
		return batches, singles, err
	}
	singles, err = t.push(ctx, all, ids, t.rows, 1, pushers)
	return batches, singles, err
}

// push sends the customers from first on, and notes their golden ids. Each must be created.
func (t trial) push(ctx context.Context, all []customer, ids []string, first, size, clients int) (loadResult, error) {
	var bodies [][]byte
	for from := first; from < len(all); from += size {
		body, err := pushBody(all, from, min(from+size, len(all)))
		if err != nil {
			return loadResult{}, err
		}
		bodies = append(bodies, body)
	}
	l := load{role: shopRole(), clients: clients, calls: len(bodies), records: len(all) - first}
	return t.underLoad(ctx, l, func(ctx context.Context, c caller, n int) error {
		var answer struct {
			Results []struct{ Outcome, ID string }
		}
		if err := c.call(ctx, "POST", pushPath, bytes.NewReader(bodies[n]), &answer); err != nil {
			return err
		}
		from := first + n*size
		if want := min(size, len(all)-from); len(answer.Results) != want {
			return fmt.Errorf("a push of %d records has %d results", want, len(answer.Results))
		}
		for i, r := range answer.Results {
			if ids[from+i] = r.ID; r.Outcome != "created" {
				return fmt.Errorf("customer %d is %s, not created", from+i, r.Outcome)
			}
		}
		return nil
	})
}

func shopRole() []string { return []string{"source", "--source", "shop"} }

// pushBody has the customers from first to before end. The key of each is its index.
func pushBody(all []customer, first, end int) ([]byte, error) {
	var records []any
	for i := first; i < end; i++ {
		records = append(records, map[string]any{"key": strconv.Itoa(i), "fields": all[i].fields()})
	}
	return json.Marshal(map[string]any{"records": records})
}
