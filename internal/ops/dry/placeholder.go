package dry

import (
	"strconv"
	"time"

	"github.com/syncline/syncline/connector"
)

// placeholder returns the nth stand-in for a key that a source would make. It is of the column's type, so that
// fields and references can hold it, and looks like nothing that a source gives out.
func placeholder(c connector.Column, n int) connector.Value {
	longAgo := time.Date(1000, time.January, 1, 0, 0, 0, 0, time.UTC)
	switch c.Type {
	case connector.TypeInteger, connector.TypeDecimal, connector.TypeFloat:
		// Not from -1 on, which some tables hold for "no reference".
		return connector.Number(strconv.Itoa(-1000 - n))
	case connector.TypeDate:
		return connector.Text(longAgo.AddDate(0, 0, n).Format(time.DateOnly))
	case connector.TypeDateTime:
		return connector.Text(longAgo.Add(time.Duration(n) * time.Second).Format(time.DateTime))
	case connector.TypeInstant:
		return connector.Text(longAgo.Add(time.Duration(n) * time.Second).Format(time.RFC3339))
	}
	text := "new-" + strconv.Itoa(n)
	if c.MaxLength > 0 && len(text) > c.MaxLength {
		text = "~" + strconv.FormatInt(int64(n), 36)
	}
	return connector.Text(text)
}
