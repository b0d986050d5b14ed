package sqldb

import (
	"fmt"
	"strconv"
	"time"

	"github.com/syncline/syncline/connector"
)

// firstMillis parts the two kinds of unix time. As seconds it lies in the year 5138,
// and as milliseconds in 1973.
const firstMillis int64 = 100_000_000_000

// A window is the stretch of time that a poll reads. It has no end.
type window struct {
	// from is a whole second, so that a column that drops fractions loses no row.
	from time.Time
	now  time.Time
	zone *time.Location
}

// wall returns, as a time in UTC, the lowest reading that a clock in the zone shows from w.from on.
// That is not its reading at w.from if it is about to go back.
func (w window) wall() time.Time {
	local := w.from.In(w.zone)
	lowest := reading(local)
	if _, change := local.ZoneBounds(); !change.IsZero() && reading(change).Before(lowest) {
		return reading(change)
	}
	return lowest
}

func reading(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// typedSince is phrasing.since for a database whose columns hold only their declared type.
func typedSince(d dialect, p *params, c *column, w window) (string, error) {
	var limits []connector.Value
	format := "%[1]s >= %[2]s"
	switch c.Type {
	case connector.TypeInstant:
		limits = append(limits, connector.Text(w.from.UTC().Format(time.RFC3339)))
	case connector.TypeDateTime:
		limits = append(limits, connector.Text(w.wall().Format(time.DateTime)))
	case connector.TypeDate:
		limits = append(limits, connector.Text(w.wall().Format(time.DateOnly)))
	case connector.TypeInteger, connector.TypeDecimal, connector.TypeFloat:
		limits = each([]int64{w.from.Unix(), firstMillis, w.from.UnixMilli()}, integer)
		format = "(%[1]s >= %[2]s AND %[1]s < %[3]s OR %[1]s >= %[4]s)"
	default:
		return "", &connector.Problem{
			Setting: "changed_at",
			What:    fmt.Sprintf("column %q is of type %s, which cannot say when a row changed", c.Name, c.native),
			Remedy:  "name a column that holds a date and time or a unix time, or leave changed_at out",
		}
	}
	operands := []any{c.sql}
	for _, limit := range limits {
		arg, err := d.bind(c, limit)
		if err != nil {
			return "", err
		}
		operands = append(operands, p.compared(c, arg))
	}
	return fmt.Sprintf(format, operands...), nil
}

// readClock returns the time in the only cell of rows, which holds unix seconds.
func readClock(rows [][]connector.Value) (time.Time, error) {
	seconds, err := strconv.ParseInt(rows[0][0].Text(), 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("read the database's clock: %w", err)
	}
	return time.Unix(seconds, 0).UTC(), nil
}
