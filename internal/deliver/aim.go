package deliver

import (
	"context"
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/golden"
	"github.com/syncline/syncline/internal/model"
)

// writeAimed is write for requests of which some may be for the rows of erased people. Those are read first,
// so that nobody else is deleted who has been given their key.
func writeAimed(ctx context.Context, table connector.Table, m *model.Mapping, requests []golden.Request) ([]connector.Receipt, error) {
	held, err := readWarranted(ctx, table, requests)
	if err != nil {
		return receipts(len(requests), connector.Retry), err
	}
	all := make([]connector.Receipt, len(requests))
	reqs, places := make([]connector.Request, 0, len(requests)), make([]int, 0, len(requests))
	for i := range requests {
		r, goes := &requests[i], true
		if r.Warrant != nil {
			all[i], goes = r.Aim(m, held[r.Key])
		}
		if goes {
			reqs, places = append(reqs, r.Request), append(places, i)
		}
	}
	if len(reqs) == 0 {
		return all, nil
	}
	answers, err := write(ctx, table, reqs)
	if len(answers) != len(reqs) {
		return nil, err
	}
	for i, place := range places {
		if all[place] = answers[i]; requests[place].Warrant != nil {
			all[place].Reason = requests[place].Redact(answers[i].Reason)
		}
	}
	return all, err
}

func readWarranted(ctx context.Context, table connector.Table, requests []golden.Request) (map[connector.Key][]connector.Row, error) {
	var keys []connector.Key
	for i := range requests {
		if requests[i].Warrant != nil {
			keys = append(keys, requests[i].Key)
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}
	slices.Sort(keys)
	rows, err := table.Get(ctx, slices.Compact(keys))
	held := map[connector.Key][]connector.Row{}
	for _, row := range rows {
		held[row.Key] = append(held[row.Key], row)
	}
	return held, err
}
