package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// A warehouse is the database that a flow fills.
type warehouse struct{ server }

// verify fails unless there is exactly one row for each customer, with its id, its values and its link.
func (w *warehouse) verify(ctx context.Context, all []customer, ids []string) error {
	rows, err := w.conn.Query(ctx, `
		SELECT key, record_id, first_name, last_name, email, phone, company, street, city, to_char(born, 'YYYY-MM-DD'),
			to_char(credit_limit, 'FM99990.00'), to_char(last_order AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS')
		FROM customer FULL JOIN customer_links USING (record_id)`)
	if err != nil {
		return err
	}
	var key, id string
	var got customer
	into := []any{&key, &id}
	for i := range got {
		into = append(into, &got[i])
	}
	seen := map[int]bool{}
	_, err = pgx.ForEachRow(rows, into, func() error {
		n, err := strconv.Atoi(key)
		if err != nil || n < 0 || n >= len(all) || seen[n] {
			return fmt.Errorf("the warehouse has a link too many, with the key %q", key)
		}
		if seen[n] = true; id != ids[n] || got != all[n] {
			return fmt.Errorf("customer %d is %s %q in the warehouse, not %s %q", n, id, got, ids[n], all[n])
		}
		return nil
	})
	if err == nil && len(seen) != len(all) {
		return fmt.Errorf("the warehouse has %d customers, not %d", len(seen), len(all))
	}
	return err
}

// listen has PostgreSQL tell of each row that is written, which it does once that is committed.
func (w *warehouse) listen(ctx context.Context) error {
	_, err := w.conn.Exec(ctx, `
		CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			PERFORM pg_notify('written', NEW.record_id || ' ' || (extract(epoch FROM NEW.record_updated_at) * 1e6)::bigint);
			RETURN NULL;
		END $$;
		CREATE TRIGGER tell AFTER INSERT OR UPDATE ON customer FOR EACH ROW EXECUTE FUNCTION tell();
		LISTEN written`)
	return err
}

// awaitRows waits for the rows of some records to be written. It returns how long after its golden change each was heard of.
func (w *warehouse) awaitRows(ctx context.Context, records int) (map[string]time.Duration, error) {
	arrived := make(map[string]time.Duration, records)
	for len(arrived) < records {
		note, err := w.conn.WaitForNotification(ctx)
		if err != nil {
			return nil, fmt.Errorf("%d of %d changes have reached the warehouse: %w", len(arrived), records, err)
		}
		var id string
		var changed int64
		if _, err := fmt.Sscan(note.Payload, &id, &changed); err != nil {
			return nil, err
		}
		arrived[id] = time.Since(time.UnixMicro(changed))
	}
	return arrived, nil
}
