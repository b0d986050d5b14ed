package golden

import (
	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// Where a write and a push have crossed and no version orders them, the link holds the written value, and the pushed one
// as Maybe. The column is written once more. Until then a push of either may only show which came last, and so is no edit.
// Any third value is one, and ends the doubt.

const pushedUnchanged = "it was pushed, unchanged, while a newer value was on its way there"

// isUnsure reports whether the column may hold Maybe instead of what the link holds.
func (mem *Memory) isUnsure() bool { return !mem.Maybe.IsAbsent() }

// outlasted reports whether a pushed value is the one that a write may not have replaced. It has been judged already.
func (ev *event) outlasted(e *model.Entry, raw connector.Value) bool {
	if mem := ev.link.recall(e); !mem.isUnsure() || !mem.Maybe.Equal(raw) {
		return false
	}
	ev.link.memory(e).Maybe = connector.Value{}
	ev.logRefusal(e.Field.ID, raw, Replaced, "it was pushed before, and a newer value is on its way there")
	return true
}

// hearUnmoved is the other half of outlasted: a push of the held value shows that the write came last, or that a user
// has typed it back since.
func (ev *event) hearUnmoved(e *model.Entry) {
	// The golden value loses nothing by being written again. The doubt stays, since a write for a former link may yet land.
	if mem := ev.link.recall(e); !mem.isUnsure() || mem.StandsFor.Equal(ev.rec.value(e.Field)) {
		return
	}
	ev.link.memory(e).Maybe = connector.Value{}
	ev.logTypedBack(e, ev.link.Content(e))
}
