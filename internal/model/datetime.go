package model

import (
	"errors"
	"strings"
	"time"

	"github.com/syncline/syncline/connector"
)

const (
	timeLayout = "15:04:05.999999999"
	wallLayout = time.DateOnly + " " + timeLayout
)

func parseDate(s string, col connector.Column, zone *time.Location) (Value, error) {
	if isZeroDate(s) {
		return Empty(), nil
	}
	t, zoned, ok := parseStamp(s)
	switch {
	case !ok:
		return Value{}, errors.New("not a date in the form YYYY-MM-DD")
	case zoned && col.Type == connector.TypeInstant:
		// Such a column forgets the zone that it was given, so the date as written means nothing.
		t = t.In(zone)
	case !isMidnight(t):
		return Value{}, errors.New("not a date: it has a time of day")
	}
	return formatYears(t, time.DateOnly)
}

func parseTime(s string) (Value, error) {
	t, ok := parseAny(s, timeLayout, "15:04")
	if !ok {
		return Value{}, errors.New("not a time of day in the form HH:MM:SS")
	}
	return Text(t.Format(timeLayout)), nil
}

func parseDateTime(s string, zone *time.Location) (Value, error) {
	if isZeroDate(s) {
		return Empty(), nil
	}
	t, zoned, ok := parseStamp(s)
	if !ok {
		return Value{}, errors.New("not a date and time in the form YYYY-MM-DD HH:MM:SS")
	}
	if !zoned {
		t = atWallTime(t, zone)
	}
	return formatYears(t.UTC(), time.RFC3339Nano)
}

// parseStamp reads a date, which a time and then a zone may follow. Without a zone it returns UTC.
func parseStamp(s string) (t time.Time, zoned, ok bool) {
	const dateEnd = len(time.DateOnly)
	if len(s) <= dateEnd {
		t, ok = parseAny(s, time.DateOnly)
		return t, false, ok
	}
	if sep := s[dateEnd]; sep != ' ' && sep != 'T' && sep != 't' {
		return t, false, false
	}
	clock, offset := s[dateEnd+1:], ""
	if i := strings.IndexAny(clock, " +-Zz"); i >= 0 {
		clock, offset = clock[:i], strings.ToUpper(strings.TrimSpace(clock[i:]))
	}
	t, ok = parseAny(s[:dateEnd]+" "+clock, wallLayout, "2006-01-02 15:04")
	if !ok || offset == "" {
		return t, false, ok
	}
	if offset == "UTC" {
		return t, true, true
	}
	// The last layout is how Go programs leave times in SQLite. An abbreviation alone is ambiguous.
	at, ok := parseAny(offset, "Z07:00", "Z07", "Z0700", "Z07:00:00", "-0700 MST")
	_, seconds := at.Zone()
	return atWallTime(t, time.FixedZone("", seconds)), true, ok
}

func parseAny(s string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		// Unlike time.Parse, this does not consult the machine's own zone.
		if t, err := time.ParseInLocation(layout, s, time.UTC); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// atWallTime returns the instant at which clocks in zone show what wall shows.
// A time that the clocks skip is moved forward, so that a skipped midnight stays on its date.
func atWallTime(wall time.Time, zone *time.Location) time.Time {
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	t := time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), zone)
	_, offset := t.Zone()
	if behind := wall.Sub(t) - time.Duration(offset)*time.Second; behind > 0 {
		return t.Add(behind)
	}
	return t
}

// formatYears formats t, unless a change of zone has moved it out of the four-digit years.
func formatYears(t time.Time, layout string) (Value, error) {
	if t.Year() < 0 || t.Year() > 9999 {
		return Value{}, errors.New("outside the years 0000 to 9999")
	}
	return Text(t.Format(layout)), nil
}

func isMidnight(t time.Time) bool {
	hour, minute, second := t.Clock()
	return hour == 0 && minute == 0 && second == 0 && t.Nanosecond() == 0
}

// isZeroDate recognises what MySQL stores for no date in a NOT NULL column.
func isZeroDate(s string) bool {
	rest, ok := strings.CutPrefix(s, "0000-00-00")
	return ok && strings.Trim(rest, "0:. TZ") == ""
}
