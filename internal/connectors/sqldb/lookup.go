package sqldb

import (
	"context"
	"slices"
	"strings"

	"github.com/syncline/syncline/connector"
)

// keysPerQuery keeps a query within every database's limits on arguments and on nesting.
const keysPerQuery = 500

// get returns the rows that have exactly these keys. It must be called outside a transaction.
func (l *layout) get(ctx context.Context, s *session, keys []connector.Key) ([]connector.Row, error) {
	rows, err := l.fetch(ctx, s, keys)
	if err == nil || l.dialect.blame(err) != faultData {
		return rows, err
	}
	// Only the server knows all that a type rejects, such as a word that is not in an enumeration.
	var possible []connector.Key
	for _, key := range keys {
		ok, err := l.admits(ctx, s, key)
		if err != nil {
			return nil, err
		}
		if ok {
			possible = append(possible, key)
		}
	}
	return l.fetch(ctx, s, possible)
}

// fetch reads rows with their children.
func (l *layout) fetch(ctx context.Context, s *session, keys []connector.Key) (rows []connector.Row, err error) {
	err = l.consistently(ctx, s, func() error {
		if rows, err = l.lookUp(keys, "").run(ctx, s); err != nil {
			return err
		}
		b, err := l.childrenOf(ctx, s, rows, "")
		rows = l.attach(rows, b)
		return err
	})
	return rows, err
}

// admits reports whether the key's columns can be compared with key at all.
// It reads no row, so that an error in a view's data cannot pass for an absent row.
func (l *layout) admits(ctx context.Context, s *session, key connector.Key) (bool, error) {
	_, err := l.lookUp([]connector.Key{key}, " LIMIT 0").run(ctx, s)
	if err != nil && l.dialect.blame(err) == faultData {
		return false, nil
	}
	return true, err
}

// A lookup reads rows by key. The database finds them by its own idea of equality, which can use an
// index but may ignore case or take 007 for 7. The lookup then keeps the exact matches.
type lookup struct {
	layout  *layout
	queries []statement
	// asker says which query asks for a key. Another may return the same row, as a near match.
	asker map[connector.Key]int
}

// lookUp plans to read keys, with suffix at the end of each query.
func (l *layout) lookUp(keys []connector.Key, suffix string) lookup {
	lk := lookup{layout: l, asker: make(map[connector.Key]int, len(keys))}
	var wanted [][][]any
	for _, key := range keys {
		if _, asked := lk.asker[key]; asked {
			continue
		}
		if args, ok := l.keyArgs(key); ok {
			lk.asker[key] = len(wanted) / keysPerQuery
			wanted = append(wanted, args)
		}
	}
	for chunk := range slices.Chunk(wanted, keysPerQuery) {
		p := newParams(l.dialect)
		condition := l.anyOf(p, chunk)
		lk.queries = append(lk.queries, p.query(l.selectRows+" WHERE "+condition+suffix))
	}
	return lk
}

// anyOf returns a condition that a row has one of several keys, each given as by keyArgs.
func (l *layout) anyOf(p *params, keys [][][]any) string {
	if c := l.key[0]; len(l.key) == 1 && c.arrayType != 0 && l.unique != nil {
		a := comparableTo(c)
		for _, key := range keys {
			a.add(key[0][0]) // A typed column has one reading of a key.
		}
		// The coalesce keeps ANY from taking the array for a subquery of its own.
		return c.sql + " = ANY (coalesce(" + p.array(a) + "))"
	}
	if len(l.key) == 1 {
		var args []any
		for _, key := range keys {
			args = append(args, key[0]...)
		}
		return l.key[0].sql + " IN " + p.list(l.key[0], args)
	}
	return strings.Join(each(keys, func(key [][]any) string {
		parts := make([]string, len(l.key))
		for i, c := range l.key {
			parts[i] = c.sql + " IN " + p.list(c, key[i])
		}
		return strings.Join(parts, " AND ")
	}), " OR ")
}

func (lk lookup) run(ctx context.Context, s *session) ([]connector.Row, error) {
	results, err := s.run(ctx, lk.queries...)
	return lk.rows(results), err
}

// rows returns the exact matches among the results of the lookup's queries.
func (lk lookup) rows(results []result) []connector.Row {
	rows := make([]connector.Row, 0, len(lk.asker))
	for i, res := range results {
		for _, cells := range res.rows {
			row := lk.layout.row(cells)
			if asker, ok := lk.asker[row.Key]; ok && asker == i {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func groupByKey(rows []connector.Row) map[connector.Key][]connector.Row {
	groups := make(map[connector.Key][]connector.Row, len(rows))
	for i, row := range rows {
		if twins := groups[row.Key]; twins != nil {
			groups[row.Key] = append(twins, row)
		} else {
			groups[row.Key] = rows[i : i+1 : i+1]
		}
	}
	return groups
}
