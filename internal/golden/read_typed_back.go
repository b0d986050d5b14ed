package golden

import (
	"slices"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// A user who types back the value that a link stands for has, to the hub, changed nothing. It is not judged, since
// it may as well be a repeat, and would then bring an old value round. But the hub may be about to overwrite it, and the value
// typed in between would then pass for the user's last word. So it is logged.
//
// The row itself shows nothing of this. There are four signs that it has been away, each known in one place only:
//
//   - an edit was waiting, and is gone: [event.readChange]
//   - a push has passed through other values while a write is open: [event.hearPassed]
//   - a push with another value comes after newer word: [event.stillNews]
//   - a push with another value has crossed the last write: [event.hearUnmoved]

const typedBack = "the row was left with this value, and the record has another"

// logTypedBack logs a value that a row has come back to, if the link is owed another, or it is a default that stands for none.
// An event has it once, after those between.
func (ev *event) logTypedBack(e *model.Entry, raw connector.Value) {
	mem := ev.link.recall(e)
	awaitsJudging := mem.Edit != nil && mem.Edit.Raw.Equal(raw) || mem.Sent != nil && mem.Sent.accountsFor(e, raw)
	isDefault := mem.StandsFor.IsEmpty() && mem.proves(e, raw, IsAltered)
	if raw.IsAbsent() || awaitsJudging || !isDefault && !ev.lacks(ev.rec, ev.link, e) {
		return
	}
	ev.entry.Refusals = slices.DeleteFunc(ev.entry.Refusals, func(r Refusal) bool { return r.Field == e.Field.ID && r.Reason == typedBack })
	ev.logRefusal(e.Field.ID, raw, Replaced, typedBack)
}
