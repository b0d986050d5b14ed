package model

import (
	"fmt"
	"time"
)

// maxAddedDays spans all the years that a date can have.
const maxAddedDays = 10_000 * 366

// timeLibrary lists a datetime first where it can. A column is then read as one, which takes a date too.
func timeLibrary() []overload {
	all := []overload{
		converting(TypeDate, TypeDateTime), parsing("date", TypeDate, TypeText), parsing("date", TypeDate, TypeDate),
		parsing("time", TypeTime, TypeText), converting(TypeTime, TypeDateTime), parsing("time", TypeTime, TypeTime),
		parsing("datetime", TypeDateTime, TypeDateTime), parsing("datetime", TypeDateTime, TypeText), parsing("datetime", TypeDateTime, TypeDate),
		addingDays(TypeDate), addingDays(TypeDateTime),
	}
	for _, t := range []Type{TypeDateTime, TypeDate} {
		all = append(all,
			calendarPart("year", t, time.Time.Year),
			calendarPart("month", t, func(at time.Time) int { return int(at.Month()) }),
			calendarPart("day", t, time.Time.Day))
	}
	for _, t := range []Type{TypeDateTime, TypeDate, TypeTime} {
		all = append(all, readingLayout(t), writingLayout(t))
	}
	return all
}

func converting(to, from Type) overload {
	return define(string(to), to, from).unlessEmpty(func(ev *evaluation, a []Value) (Value, error) {
		at, err := ev.moment(from, a[0])
		if err != nil {
			return Value{}, err
		}
		return momentValue(to, at)
	})
}

func calendarPart(name string, t Type, part func(time.Time) int) overload {
	return define(name, TypeDecimal, t).unlessEmpty(func(ev *evaluation, a []Value) (Value, error) {
		at, err := ev.moment(t, a[0])
		return wholeValue(part(at)), err
	})
}

// addingDays keeps the time that the clocks show, also across a change to summer time.
func addingDays(t Type) overload {
	return define("addDays", t, t, TypeDecimal).unlessEmpty(func(ev *evaluation, a []Value) (Value, error) {
		at, err := ev.moment(t, a[0])
		if err != nil {
			return Value{}, err
		}
		days, err := wholeArgument(a[1], "the number of days", -maxAddedDays, maxAddedDays)
		if err != nil {
			return Value{}, err
		}
		if days != 0 { // Otherwise an instant in the hour that repeats could move to its twin.
			_, offset := at.Zone()
			at = atWallTime(at.In(time.FixedZone("", offset)).AddDate(0, 0, days), at.Location())
		}
		return momentValue(t, at)
	})
}

// moment is like momentOf, but puts a datetime in the zone of the evaluation.
func (ev *evaluation) moment(t Type, v Value) (time.Time, error) {
	at, err := momentOf(t, v)
	if t == TypeDateTime {
		at = at.In(ev.Zone)
	}
	return at, err
}

// momentOf reads the canonical form of a date, time or datetime.
func momentOf(t Type, v Value) (time.Time, error) {
	at, ok := parseAny(v.text, canonicalLayout(t))
	if !ok {
		return at, fmt.Errorf("a field still holds a value from before it became a %s", t)
	}
	return at, nil
}

// momentValue undoes momentOf.
func momentValue(t Type, at time.Time) (Value, error) {
	if t == TypeDateTime {
		at = at.UTC()
	}
	return formatYears(at, canonicalLayout(t))
}

func canonicalLayout(t Type) string {
	switch t {
	case TypeDate:
		return time.DateOnly
	case TypeTime:
		return timeLayout
	default:
		return time.RFC3339Nano
	}
}
