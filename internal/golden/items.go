package golden

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// An itemReading is what the edit of a collection means.
type itemReading struct {
	// old is what the source's items stood for before the edit, and now what they do after it.
	// A bad value is none there, so that it is set back.
	old, now model.Value
	// from has, for each item of a list without a key, its key in old, or "" if it is new.
	from []string
	bad  []badCell
}

// A badCell is a bad value in an item.
type badCell struct {
	raw    connector.Value
	reason string
}

// readItems compares the children of an edit with those held before, column by column, so that what the
// source has made of the others stays there. The error is for items that cannot be taken at all.
func (ev *event) readItems(e *model.Entry) (itemReading, error) {
	mem := *ev.link.recall(e)
	children, err := e.Children(mem.Edit.Raw)
	if err != nil {
		return itemReading{}, err
	}
	r := itemReading{old: ev.resolved(e.Field, mem.StandsFor.OrEmpty())}
	was, _ := e.Children(mem.Edit.Was)
	_, errHeld := e.In(mem.Edit.Was)
	holders, owners := e.Holders(r.old, was), make([]model.Item, len(was))
	for i, j := range holders {
		if j >= 0 {
			owners[j] = r.old.Items()[i]
		}
	}

	stated, golden := make([]model.StatedItem, len(children)), ev.resolved(e.Field, ev.rec.value(e.Field)).ItemsByKey()
	for i, j := range e.Predecessors(children, was) {
		item := childReading{event: ev, entry: e, place: i + 1, child: children[i], golden: golden}
		if j >= 0 && owners[j].Key != "" {
			item.was, item.old = was[j], owners[j]
		}
		if stated[i].Item, err = item.read(); err != nil {
			return r, err
		}
		stated[i].Op, r.from, r.bad = children[i].Op, append(r.from, item.old.Key), append(r.bad, item.bad...)
	}
	if r.now, err = e.Field.Apply(r.old, stated); err != nil || len(e.Field.ItemKey) == 0 || errHeld != nil || model.HasOps(children) {
		return r, err
	}
	// An item that the source had dropped by itself is not deleted by this edit.
	items, stating := r.now.Items(), r.now.ItemsByKey()
	for i, it := range r.old.Items() {
		if _, again := stating[it.Key]; holders[i] < 0 && !again {
			items = append(items, it)
		}
	}
	r.now = e.Field.Collect(items)
	// After a refused write, the link also stands for items that its row has lost. To add one of those again is an edit.
	if mem.Void && !mem.Edit.Overwritten {
		r.old = model.Items(slices.DeleteFunc(slices.Clone(r.old.Items()), func(it model.Item) bool {
			return stating[it.Key].Key != "" && !slices.ContainsFunc(owners, func(owner model.Item) bool { return owner.Key == it.Key })
		}))
	}
	return r, nil
}

// A childReading finds what one child means. Was is the child as it was held, and old what that stood for.
type childReading struct {
	*event
	entry      *model.Entry
	place      int
	child, was model.Child
	old        model.Item
	golden     map[string]model.Item
	bad        []badCell
}

func (c *childReading) read() (model.Item, error) {
	f := c.entry.Field
	changed := newDraft(f.ItemDomain(), &Record{})
	var it model.Item
	var faults []fault
	for _, part := range c.entry.Items {
		raw := part.Read(c.child.Values)
		v, err := c.in(part, raw)
		if c.old.Key != "" && (raw.Equal(part.Read(c.was.Values)) || part.SameValue(raw, part.Read(c.was.Values))) {
			v, err = c.old.Value(part.Field), nil
			slot(&changed.base.Fields, int(part.Field.ID)).Value = v
		} else {
			changed.put(part.Field, v)
		}
		it = it.With(part.Field, v)
		if err != nil {
			faults = append(faults, fault{part.Field, err.Error()})
		}
	}
	key := strconv.Itoa(c.place)
	if len(f.ItemKey) > 0 {
		key = f.KeyOf(it)
	}
	golden, known := c.golden[key]
	for _, part := range c.entry.Items {
		if full := golden.Value(part.Field); changed.has(part.Field) && !full.IsNone() && part.Blurs(part.Read(c.child.Values), full, golden.Value) {
			it = it.With(part.Field, full)
			changed.put(part.Field, full)
		}
		if part.Field.Required && changed.has(part.Field) && changed.value(part.Field).IsEmpty() && !c.isFirst() {
			faults = append(faults, fault{part.Field, "required"})
		}
	}
	return c.without(it, changed, faults, known || c.child.Op == model.DeleteItem)
}

// without takes the bad values out of an item. An item that is new to the record needs its required ones.
func (c *childReading) without(it model.Item, changed *draft, faults []fault, known bool) (model.Item, error) {
	for faults = append(faults, c.faults(changed)...); len(faults) > 0; faults = c.faults(changed) {
		for _, b := range faults {
			reason := fmt.Sprintf("%s of %s is %s", b.field.Name, c.entry.Field.Label(it, c.place), b.reason)
			if slices.Contains(c.entry.Field.ItemKey, b.field.Name) || b.field.Required && !known {
				return it, errors.New(reason)
			}
			part := c.entry.Items[slices.IndexFunc(c.entry.Items, func(part *model.Entry) bool { return part.Field == b.field })]
			changed.drop(b.field)
			c.bad, it = append(c.bad, badCell{part.Read(c.child.Values), reason}), it.With(b.field, model.Value{})
			if c.isFirst() {
				it = it.With(b.field, model.Empty()) // A first value is not erased.
			}
		}
	}
	for _, f := range c.entry.Field.Items {
		if f.Required && !known && it.Value(f).IsEmpty() && !it.IsEmpty() {
			return it, fmt.Errorf("%s lacks the required %s", c.entry.Field.Label(it, c.place), f.Name)
		}
	}
	return it, nil
}

func (c *childReading) isFirst() bool { return c.link.recall(c.entry).Edit.First }

func (r itemReading) describeBad() string {
	reasons := make([]string, len(r.bad))
	for i, b := range r.bad {
		reasons[i] = b.reason
	}
	return strings.Join(reasons[:min(len(reasons), 3)], "; ")
}

// refuseCells logs the bad values in the edit of a collection, which has been taken without them.
// Those that a row had when it was linked stay there, with a case, for as long as any of them does.
func (ev *event) refuseCells(e *model.Entry, before *Trouble) {
	mem, r := ev.link.memory(e), ev.items[e]
	for _, b := range r.bad {
		ev.turnDownPart(e, b.raw, Invalid, b.reason)
	}
	switch {
	case mem.Edit.First && len(r.bad) > 0:
		mem.Trouble = &Trouble{Cause: BadValue, Reason: "a value in " + e.Field.Name + " is left out of the record: " + r.describeBad(), Version: ev.rec.Version + 1}
	case before.is(BadValue) && hasBadCell(e, mem.Edit.Raw):
		mem.Trouble = &Trouble{Cause: BadValue, Reason: before.Reason, Version: ev.rec.Version + 1, Dismissed: before.Dismissed}
	}
}

func hasBadCell(e *model.Entry, raw connector.Value) bool {
	children, _ := e.Children(raw)
	return slices.ContainsFunc(children, func(c model.Child) bool {
		return slices.ContainsFunc(e.Items, func(part *model.Entry) bool {
			v, err := part.In(part.Read(c.Values))
			return err != nil || part.Field.Bounds(v) != nil
		})
	})
}

// closeItems finds the edit in a collection whose write has just been closed: the changes in all that was
// set aside, laid over what is stored, and the children that a trigger has added.
func (ev *event) closeItems(e *model.Entry, sent *Sent, stored connector.Value, before Memory) {
	mem := ev.link.memory(e)
	edit := &Edit{Raw: stored, Was: stored, Base: mem.Base}
	for i, a := range sent.Aside {
		if raw := e.Rebase(edit.Raw, stored, sent.heldBefore(i), a.Raw); !e.Same(raw, edit.Raw) {
			edit.Raw, edit.User, edit.Overwritten = raw, a.User, true
			if !a.Follows {
				edit.Base, edit.Prior = before.Base, before.StandsFor
			}
		}
	}
	for i, a := range sent.Aside {
		if !e.Keeps(edit.Raw, stored, sent.heldBefore(i), a.Raw) {
			ev.logRefusal(e.Field.ID, a.Raw, Replaced, "an edited item was deleted, or edited again, before that was judged")
		}
	}
	// Only the hub has such an edit. Were it to wait for the brake, the row's next would take its place.
	edit.Passed = edit.Overwritten
	children, _ := e.Children(stored)
	if edit.Overwritten || len(children) > len(sent.Value.Items()) {
		mem.Edit = edit
		ev.watchFlapping(e, edit.Raw)
	}
}

// giveUpItems closes a write that was refused when it was sent again. Only likeness is left to tell what the
// source made of it from edits, and what the children hold must all be written anew.
func (ev *event) giveUpItems(e *model.Entry) {
	sent, before := ev.link.recall(e).Sent, ev.link.recall(e).StandsFor
	stored := sent.Raw
	for _, a := range sent.Aside {
		stored = e.LikelyStored(stored, a.Raw)
	}
	ev.closeWrite(e, stored)
	mem := ev.link.memory(e)
	mem.Void = true
	if len(e.Field.ItemKey) > 0 {
		// The items that the write was to delete may still be there, and must not be taken for others.
		mem.StandsFor = ev.withItemsOf(e.Field, sent.Value, before)
		// Nor must an item that the edit adds be taken for one that it deletes.
		if mem.Edit != nil {
			ev.amend(e, func(edit *Edit) { edit.Stays = true })
		}
	}
}

// withItemsOf returns a keyed collection with those items of another that it lacks.
func (s *Set) withItemsOf(f *model.Field, v, other model.Value) model.Value {
	has := s.resolved(f, v).ItemsByKey()
	lacked := slices.DeleteFunc(slices.Clone(s.resolved(f, other).Items()), func(it model.Item) bool { return has[it.Key].Key != "" })
	return f.Collect(slices.Concat(v.Items(), lacked))
}

// heldBefore returns what the i'th content that was set aside is an edit of, if the write before it did not land.
// It is absent if one is known to have.
func (s Sent) heldBefore(i int) connector.Value {
	switch {
	case s.Aside[i].Follows:
		return connector.Value{}
	case i > 0:
		return s.Aside[i-1].Raw
	default:
		return s.Before
	}
}
