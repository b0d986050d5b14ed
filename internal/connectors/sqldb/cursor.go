package sqldb

import (
	"encoding/json"
	"time"

	"github.com/syncline/syncline/connector"
)

// A position is what a cursor holds. The hub stores it, so its JSON form must stay readable.
type position struct {
	// Since is when the last complete poll began.
	Since time.Time `json:"since"`
	// The rest is set between the pages of a poll: when it began, and how far it has come.
	Began time.Time `json:"began,omitzero"`
	// Child counts from 1 the child table whose stamps are being read. Those of the table itself come first.
	Child int `json:"child,omitempty"`
	// Size is that of the last page's range, if its children made it small.
	Size  int    `json:"size,omitempty"`
	After []mark `json:"after,omitempty"`
}

// A mark is one value of a bound.
type mark struct {
	// Column holds the name and type that the value is good for.
	Column string         `json:"column"`
	Kind   connector.Kind `json:"kind"`
	// Data is not a string, because JSON would spoil text that is not UTF-8.
	Data []byte `json:"data"`
}

func parseCursor(c connector.Cursor) (position, error) {
	var pos position
	if json.Unmarshal([]byte(c), &pos) != nil || pos.Since.IsZero() {
		return position{}, connector.ErrCursorLost
	}
	return pos, nil
}

func (pos position) cursor() (connector.Cursor, error) {
	text, err := json.Marshal(pos)
	return connector.Cursor(text), err
}

// advance returns the position after a page that ended at upTo.
func (pos position) advance(pg pager, upTo bound) position {
	switch {
	case upTo == nil && pos.Child < len(pg.layout.children):
		return position{Since: pos.Since, Began: pos.Began, Child: pos.Child + 1}
	case upTo == nil:
		return position{Since: pos.Began}
	}
	if pos.Size = 0; pg.size < feedRows {
		pos.Size = pg.size
	}
	pos.After = make([]mark, len(upTo))
	for i, v := range upTo {
		pos.After[i] = mark{Column: signature(pg.order[i]), Kind: v.Kind(), Data: []byte(v.Text())}
	}
	return pos
}

// bound returns where the next page starts. It is lost if the columns have changed in mid-poll.
func (pos position) bound(pg pager) (bound, error) {
	if len(pos.After) == 0 {
		return nil, nil
	}
	b := bound(each(pos.After, mark.value))
	if !pg.usable(b) {
		return nil, connector.ErrCursorLost
	}
	for i, m := range pos.After {
		if m.Column != signature(pg.order[i]) {
			return nil, connector.ErrCursorLost
		}
	}
	return b, nil
}

func signature(c *column) string { return c.Name + " " + c.native }

func (m mark) value() connector.Value {
	switch m.Kind {
	case connector.KindText:
		return connector.Text(string(m.Data))
	case connector.KindNumber:
		return connector.Number(string(m.Data))
	case connector.KindBool:
		return connector.Bool(string(m.Data) == "true")
	case connector.KindBytes:
		return connector.Bytes(m.Data)
	default:
		return connector.Value{}
	}
}
