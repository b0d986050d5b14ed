package golden

import (
	"fmt"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// judgeEdits judges those of the link's edits that nothing holds back.
func (ev *event) judgeEdits() {
	l := ev.link
	if l.Trouble.is(RequiredCleared) {
		l.Trouble = nil
	}
	if !l.hasEdits(ev.mapping) {
		return
	}
	if names := ev.clearedRequired(); len(names) > 0 && !ev.rec.Ended {
		l.Trouble = &Trouble{Cause: RequiredCleared, Reason: fmt.Sprintf(
			"the required %s was cleared, so none of the row's edits are applied", strings.Join(names, " and "))}
		return
	}
	for _, e := range ev.mapping.Entries {
		mem := l.recall(e)
		if mem.Edit == nil || mem.Trouble.is(Flapping) || ev.rec.Ended && e.Direction.Reads() {
			continue
		}
		if _, waits := hazardOf(ev.mapping, e, mem.Edit); !waits {
			ev.judge(e)
		}
	}
}

func (ev *event) clearedRequired() []string {
	var names []string
	for _, e := range ev.mapping.Entries {
		if edit := ev.link.recall(e).Edit; edit != nil && e.Field.Required && e.Direction.Reads() && clears(e, edit) {
			names = append(names, e.Field.Name)
		}
	}
	return names
}

func clears(e *model.Entry, edit *Edit) bool {
	v, err := e.In(edit.Raw)
	return err == nil && v.IsEmpty()
}

// judge decides whether the edit of one field becomes golden.
func (ev *event) judge(e *model.Entry) {
	mem, field := ev.link.memory(e), ev.rec.Field(e.Field.ID)
	edit := mem.Edit
	v, err := ev.in(e, edit.Raw)
	switch {
	case !e.Direction.Reads():
		ev.setBack(e, WriteOnly, "this source may not change the field")
		return
	case err != nil:
		ev.setBack(e, Invalid, err.Error())
		mem.Refused = !edit.Overwritten
		return
	}
	if edit.User != "" {
		ev.entry.User = edit.User
	}

	ev.chain = edit.Chain
	conflicts, old := ev.conflictTest(e), mem.StandsFor
	mem.Edit = nil
	mem.accept()
	if e.IsCut(v, field.Value) {
		// The column holds what the hub would write there, which is no reason to cut it elsewhere.
		v = field.Value
	} else {
		ev.say(e, v)
	}
	if !edit.Overwritten {
		mem.StandsFor = v
	}

	switch {
	case e.Field.Type == model.TypeCollection:
		ev.mergeItems(e, old, v, true, conflicts)
	case v.Equal(field.Value):
	case !conflicts(field.Origin):
		ev.set(e.Field.ID, withoutKey(v), ev.origin(true), Latest)
	case v.IsEmpty() && edit.Overwritten && edit.Base == 0:
		ev.refuse(e.Field.ID, edit.Raw, AcceptedFirst, "a row that never had the value cannot clear it")
	case ev.prevails(e, field.Origin, edit.Raw):
		ev.set(e.Field.ID, withoutKey(v), ev.origin(true), Authority)
	}
}

// conflictTest returns whether the edit of a field conflicts with a golden value of a given origin.
// It must be made before the edit changes the link's memory.
func (ev *event) conflictTest(e *model.Entry) func(Origin) bool {
	ev.catchUp(e)
	mem := ev.link.recall(e)
	base, onItsWay := mem.Base, e.Direction.Writes() && !heldBack(ev.rec, e, mem)
	if mem.Edit.Overwritten {
		base = mem.Edit.Base
	}
	return func(o Origin) bool { return onItsWay && o.Version > base && o.Link != ev.link.No }
}

// catchUp moves the base of a field that is owed nothing.
func (ev *event) catchUp(e *model.Entry) {
	if _, owed := ev.owed(ev.rec, ev.link, e); !owed {
		ev.link.memory(e).Base = ev.rec.Field(e.Field.ID).Version
	}
}

// prevails decides a conflict between the link's value and the golden one, and logs it if it loses.
func (ev *event) prevails(e *model.Entry, golden Origin, raw connector.Value) bool {
	rival := ev.model.MappingByID(golden.Mapping)
	if rival == nil {
		return true
	}
	switch mine, theirs := e.Field.AuthorityOf(ev.mapping.Source), e.Field.AuthorityOf(rival.Source); {
	case mine > theirs:
		return true
	case mine < theirs:
		ev.refuse(e.Field.ID, raw, Authority, rival.Source.Name+" has the higher authority")
	default:
		ev.refuse(e.Field.ID, raw, AcceptedFirst, "the value from "+rival.Source.Name+" was accepted first")
	}
	return false
}

// setBack refuses the edit of a field, so that its source is owed the golden value.
func (ev *event) setBack(e *model.Entry, rule Rule, reason string) {
	ev.catchUp(e)
	mem := ev.link.memory(e)
	ev.refuse(e.Field.ID, mem.Edit.Raw, rule, reason)
	// A first value that is mended badly is still the source's own, and is not erased either.
	if !mem.Edit.Overwritten && !mem.Trouble.is(BadValue) {
		mem.StandsFor = model.Value{}
	}
	mem.Edit = nil
}

func (ev *event) say(e *model.Entry, v model.Value) {
	mem := ev.link.memory(e)
	if !mem.Said.Identical(v) {
		ev.entry.Unsaid = append(ev.entry.Unsaid, Statement{Field: e.Field.ID, Value: mem.Said})
	}
	mem.Said = v
}
